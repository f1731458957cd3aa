package rocvet.commands.scan;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import rocvet.cli.Command;
import rocvet.cli.Invocation;
import rocvet.cli.Options;
import rocvet.commands.scan.tree.Coverage;
import rocvet.commands.scan.tree.Selection;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.facts.Gap;
import rocvet.host.IoErrors;
import rocvet.text.BadInputException;

public final class ScanCommand extends Command {
  private static final List<String> FORMATS = List.of("text", "json", "sarif", "github");

  public ScanCommand() {
    super("scan", "Find what in a source tree will break on an AMD GPU.");
  }

  @Override
  public void declare(Options options) {
    options.parameters(
        "PATH", "0..*", "The folders and files to read; the current folder by default.");
    options.listed("--exclude", "PATTERN", "Leave out these files, written as in .gitignore.");
    options.valued("--baseline", "FILE", "Leave out the findings of this earlier --json output.");
    options.valued(
        "--format", "FORMAT", "text, json, sarif, or github for annotations in a workflow.");
    options.flag("Do not fail if the only file is not one that scan can read.", "--skip-unknown");
    options.reporting();
    options.footer("Example:%n  rocvet scan --strict ~/src/project");
  }

  @Override
  public int run(Invocation call) {
    IgnoredCauses ignored = call.ignored();
    String format = format(call);
    List<String> names = call.parameters().isEmpty() ? List.of(".") : call.parameters();
    Selection selection = new Selection(call.host(), names, call.values("--exclude"));
    ScanResult all = ScanResult.of(call.host(), selection);
    if (names.size() == 1) {
      requireRead(call, names.getFirst(), all);
    }
    ScanResult result = withoutBaseline(call, all.without(ignored::silences));
    switch (format) {
      case "json" -> call.printJson(json -> ScanJson.write(json, result));
      case "sarif" -> ScanSarif.write(call.terminal().out(), result);
      case "github" -> ScanAnnotations.write(call.terminal().screen(), result, call.has("-v"));
      default -> ScanText.write(call.terminal().screen(), result, call.has("-v"));
    }
    return call.status(result.verdict(), result.findings());
  }

  private static String format(Invocation call) {
    String format = call.value("--format").orElse(call.has("--json") ? "json" : "text");
    if (!FORMATS.contains(format)) {
      throw new BadInputException("--format " + format + ": use text, json, sarif or github");
    }
    if (!format.equals("json")) {
      call.refuse(List.of("--json"), "does not go with --format " + format);
    }
    return format;
  }

  /** If the one path that was named could not be read, there is no result to show. */
  private static void requireRead(Invocation call, String name, ScanResult result) {
    boolean needed =
        !call.has("--skip-unknown") && !call.host().isDirectory(call.host().absolute(name));
    for (Gap gap : result.gaps()) {
      if (gap.decisive() || needed) {
        throw new BadInputException(name + ": " + gap.reason());
      }
    }
    for (Coverage.Unread file : result.unread()) {
      if (needed && !List.of(Coverage.EXCLUDED, Coverage.UNUSABLE).contains(file.kind())) {
        throw new BadInputException(name + ": not a kind of file that scan reads");
      }
    }
  }

  private static ScanResult withoutBaseline(Invocation call, ScanResult result) {
    String name = call.value("--baseline").orElse(null);
    if (name == null) {
      return result;
    }
    Path file = call.host().absolute(name);
    try {
      return result.since(Baseline.read(call.host(), file).fresh(call.host(), result.places()));
    } catch (IOException e) {
      String reason = IoErrors.describe(e) + ". With no baseline, every finding is shown.";
      return result.with(Gap.minor(name, reason, file));
    }
  }
}
