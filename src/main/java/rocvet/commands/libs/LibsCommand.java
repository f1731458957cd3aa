package rocvet.commands.libs;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;
import rocvet.causes.LoadFailure;
import rocvet.cli.Command;
import rocvet.cli.Options;
import rocvet.cli.Terminal;
import rocvet.diagnosis.Catalog;
import rocvet.output.Json;
import rocvet.output.Screen;
import rocvet.text.BadInputException;

public final class LibsCommand implements Command {
  @Override
  public String name() {
    return "libs";
  }

  @Override
  public String summary() {
    return "Show what a library will load, what it lacks and why, and its GPU targets.";
  }

  @Override
  public void declare(CommandSpec spec) {
    spec.addPositional(
        Options.parameters("FILE", "1..*", "A library, a program, a folder or a .whl."));
    Options.addPython(spec);
    Options.addJson(spec);
    spec.addOption(Options.flag("Show every tree and every symbol.", "-v", "--verbose"));
    spec.usageMessage().footer("%nExample: rocvet libs --python .venv build/ops.so");
  }

  @Override
  public int run(ParseResult arguments, Terminal terminal) {
    List<LibraryReport> reports = new ArrayList<>();
    List<Path> unread = new ArrayList<>();
    LibraryReader reader =
        new LibraryReader(
            terminal.host(),
            Options.value(arguments, "--python").orElse(null),
            reports::add,
            (file, reason) -> {
              unread.add(file);
              terminal.complain(file + ": " + reason);
            });
    List<String> names = Options.parameters(arguments);
    if (names.contains("")) {
      throw new BadInputException("a file's name is empty");
    }
    List<Path> paths = names.stream().map(terminal.host()::absolute).toList();
    paths.forEach(reader::read);
    if (arguments.hasMatchedOption("--json")) {
      Json.print(
          terminal.out(),
          json ->
              json.objects(
                  "files", reports, (file, report) -> LibsJson.file(file, report, cause(report))));
    } else {
      print(terminal.screen(), reports, paths, arguments.hasMatchedOption("-v"));
    }
    return !reports.stream().allMatch(LibraryReport::loads)
        ? FAULT
        : unread.isEmpty() ? OK : CANNOT;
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
      LibsText.write(screen, report, cause(report), tree, verbose);
    }
    if (reports.size() > 1) {
      screen.end();
      LibsText.tally(
          screen, reports.size(), (int) reports.stream().filter(report -> !report.loads()).count());
    }
  }

  private static @Nullable Catalog cause(LibraryReport report) {
    return LoadFailure.of(report.module(), report.pkg(), report.cudaTorch())
        .map(failure -> Catalog.require(failure.id()))
        .orElse(report.stackRefused() ? Catalog.EXECUTABLE_STACK : null);
  }
}
