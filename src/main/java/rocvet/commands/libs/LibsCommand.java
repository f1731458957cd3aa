package rocvet.commands.libs;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import rocvet.cli.Command;
import rocvet.cli.Invocation;
import rocvet.cli.Options;
import rocvet.diagnosis.Catalog;
import rocvet.output.Screen;
import rocvet.survey.python.PythonChoice;
import rocvet.text.BadInputException;
import rocvet.text.Words;

public final class LibsCommand extends Command {
  public LibsCommand() {
    super(
        "libs",
        "Show what a library will load, what is missing and why, and the GPUs it was built for.");
  }

  @Override
  public void declare(Options options) {
    options.parameters("FILE", "1..*", "A library, a program, a folder or a .whl.");
    options.python();
    options.json();
    options.flag("Show every tree and every symbol.", "-v", "--verbose");
    options.footer("Example: rocvet libs --python .venv build/ops.so");
  }

  @Override
  public int run(Invocation call) {
    List<LibraryReport> reports = new ArrayList<>();
    List<Path> unread = new ArrayList<>();
    LibraryReader reader =
        new LibraryReader(
            PythonChoice.hostFor(call.host(), call.value("--python").orElse(null)),
            call.value("--python").orElse(null),
            reports::add,
            (file, reason) -> {
              unread.add(file);
              call.terminal().complain(file + ": " + reason);
            });
    List<String> names = call.parameters();
    if (names.contains("")) {
      throw new BadInputException("a file's name is empty");
    }
    List<Path> paths = names.stream().map(call.host()::absolute).toList();
    paths.forEach(reader::read);
    if (call.has("--json")) {
      call.printJson(json -> json.objects("files", reports, LibsJson::file));
    } else {
      print(call.terminal().screen(), reports, paths, call.has("-v"));
      nextStep(call, reports);
    }
    return !reports.stream().allMatch(LibraryReport::loads)
        ? FAULT
        : unread.isEmpty() ? OK : CANNOT;
  }

  private static void nextStep(Invocation call, List<LibraryReport> reports) {
    Screen screen = call.terminal().screen();
    List<Catalog> causes =
        reports.stream()
            .filter(report -> !report.loads())
            .flatMap(report -> Stream.ofNullable(report.cause()))
            .distinct()
            .toList();
    causes.forEach(cause -> screen.next("To see how to fix it:", "rocvet causes " + cause));
    if (causes.isEmpty() && !reports.isEmpty()) {
      screen.next("To check PyTorch and its add-ons:", call.checkCommand());
    }
  }

  /** Of a folder's or a wheel's many files, those that load get one line each. */
  private static void print(
      Screen screen, List<LibraryReport> reports, List<Path> named, boolean verbose) {
    boolean spaced = false;
    for (int i = 0; i < reports.size(); i++) {
      LibraryReport report = reports.get(i);
      boolean tree =
          verbose
              || reports.size() == 1
              || !report.loads()
              || named.contains(report.module().path());
      if (i > 0 && (tree || spaced)) {
        screen.end();
      }
      spaced = tree;
      LibsText.write(screen, report, tree, verbose);
    }
    if (reports.size() > 1) {
      screen.end();
      long failing = reports.stream().filter(report -> !report.loads()).count();
      screen.line(
          Words.count(reports.size(), "file")
              + (failing == 0 ? ", and nothing is missing." : "; " + failing + " will not load."));
    }
  }
}
