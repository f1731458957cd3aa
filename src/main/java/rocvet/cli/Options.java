package rocvet.cli;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParseResult;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.facts.Facts;
import rocvet.facts.TargetId;
import rocvet.findings.Finding;
import rocvet.findings.Severity;
import rocvet.findings.Verdict;
import rocvet.survey.Survey;
import rocvet.text.BadInputException;

/** The options that several commands share, and what they mean. */
public final class Options {
  /** Any chip of a family that exists, or of one of the next generations. */
  private static final String POSSIBLE_TARGET =
      "gfx([67]0|8[01]|9[0-6]|10[0-3]|1[1-9][0-9])[0-9a-f]";

  private Options() {}

  public static OptionSpec flag(String description, String... names) {
    return OptionSpec.builder(names).type(boolean.class).description(description).build();
  }

  public static OptionSpec valued(String name, String label, String description) {
    return OptionSpec.builder(name)
        .type(String.class)
        .paramLabel(label)
        .description(description)
        .build();
  }

  /** An option that may be repeated, or given a list with commas. */
  public static OptionSpec listed(String name, String label, String description) {
    return OptionSpec.builder(name)
        .type(String[].class)
        .splitRegex(",")
        .hideParamSyntax(true)
        .paramLabel(label)
        .description(description)
        .build();
  }

  public static PositionalParamSpec parameters(String label, String arity, String description) {
    return PositionalParamSpec.builder()
        .type(String[].class)
        .arity(arity)
        .paramLabel(label)
        .description(description)
        .build();
  }

  public static Optional<String> value(ParseResult arguments, String name) {
    return arguments.hasMatchedOption(name)
        ? Optional.of(arguments.matchedOption(name).<String>getValue())
        : Optional.empty();
  }

  static List<String> values(ParseResult arguments, String name) {
    return List.of(arguments.matchedOptionValue(name, new String[0]));
  }

  public static List<String> parameters(ParseResult arguments) {
    return List.of(arguments.matchedPositionalValue(0, new String[0]));
  }

  public static void addPython(CommandSpec spec) {
    spec.addOption(valued("--python", "PATH", "The interpreter or environment folder to examine."));
  }

  /** --python, --pid and --gfx. */
  public static void addSubject(CommandSpec spec) {
    addPython(spec);
    spec.addOption(
        valued("--pid", "PID", "Take the interpreter and variables of a running program."));
    addGfx(spec);
  }

  public static void addGfx(CommandSpec spec) {
    spec.addOption(
        listed(
            "--gfx", "TARGET", "Assume this GPU, such as gfx90a, in place of the machine's own."));
  }

  public static void addBuild(CommandSpec spec, String description) {
    spec.addOption(flag(description, "--build"));
  }

  public static void addJson(CommandSpec spec) {
    spec.addOption(flag("Print one JSON object.", "--json"));
  }

  /** --json, --strict, --ignore and -v. */
  public static void addReporting(CommandSpec spec) {
    addJson(spec);
    spec.addOption(flag("Exit 1 on a warning too.", "--strict"));
    spec.addOption(listed("--ignore", "ID[:PACKAGE]", "Silence a cause."));
    spec.addOption(flag("Show notes and all the facts.", "-v", "--verbose"));
  }

  public static Survey.Request request(ParseResult arguments) {
    return new Survey.Request(
        value(arguments, "--python").orElse(null),
        value(arguments, "--pid").map(Options::pid).orElse(null),
        values(arguments, "--gfx").stream().map(Options::target).distinct().toList(),
        arguments.hasMatchedOption("--build"),
        arguments.hasMatchedOption("--test") ? Survey.Purpose.TEST : Survey.Purpose.LOOK);
  }

  /** Reads the machine that the options describe. */
  public static Facts survey(ParseResult arguments, Terminal terminal) {
    return survey(arguments, terminal, request(arguments));
  }

  public static Facts survey(ParseResult arguments, Terminal terminal, Survey.Request request) {
    return Survey.take(
        terminal.host(),
        request,
        failure -> {
          if (arguments.hasMatchedOption("--debug")) {
            failure.printStackTrace(terminal.err());
          }
        });
  }

  public static IgnoredCauses ignored(ParseResult arguments) {
    return IgnoredCauses.parse(values(arguments, "--ignore"));
  }

  public static int status(ParseResult arguments, Verdict verdict, List<Finding> findings) {
    boolean warned = findings.stream().anyMatch(finding -> finding.severity() == Severity.WARNING);
    if (verdict == Verdict.BROKEN || (warned && arguments.hasMatchedOption("--strict"))) {
      return Command.FAULT;
    }
    return verdict == Verdict.UNKNOWN ? Command.CANNOT : Command.OK;
  }

  private static long pid(String text) {
    if (!text.matches("[1-9][0-9]{0,9}")) {
      throw new BadInputException("--pid " + text + ": not a process id");
    }
    return Long.parseLong(text);
  }

  private static TargetId target(String text) {
    String name = text.strip().toLowerCase(Locale.ROOT);
    TargetId id = new TargetId(name.startsWith("gfx") ? name : "gfx" + name);
    if (!id.processor().matches(POSSIBLE_TARGET)
        || !id.spelling().matches("\\w+(:sramecc[+-])?(:xnack[+-])?")) {
      throw new BadInputException("--gfx " + text + ": not a GPU target such as gfx90a or gfx1100");
    }
    return id;
  }
}
