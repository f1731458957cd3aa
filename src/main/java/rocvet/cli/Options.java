package rocvet.cli;

import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** Declares a command's options, in the order of its help. {@link Invocation} reads them. */
public record Options(CommandSpec spec) {
  public void flag(String description, String... names) {
    spec.addOption(OptionSpec.builder(names).type(boolean.class).description(description).build());
  }

  public void valued(String name, String label, String description) {
    spec.addOption(text(label, description, name).build());
  }

  public void valued(String brief, String name, String label, String description) {
    spec.addOption(text(label, description, brief, name).build());
  }

  /** An option that may be repeated, and whose values may hold commas. */
  public void repeated(String brief, String name, String label, String description) {
    spec.addOption(text(label, description, brief, name).type(String[].class).arity("1").build());
  }

  /** An option whose value may be left out. */
  public void optionallyValued(String name, String label, String usual, String description) {
    spec.addOption(text(label, description, name).arity("0..1").fallbackValue(usual).build());
  }

  /** An option that may be repeated, or given a list with commas. */
  public void listed(String name, String label, String description) {
    OptionSpec.Builder option = text(label, description, name).type(String[].class);
    spec.addOption(option.splitRegex(",").hideParamSyntax(true).build());
  }

  public void parameters(String label, String arity, String description) {
    spec.addPositional(
        PositionalParamSpec.builder()
            .type(String[].class)
            .arity(arity)
            .paramLabel(label)
            .description(description)
            .build());
  }

  /** The lines that end the help, after a blank one. */
  public void footer(String text) {
    spec.usageMessage().footer("%n" + text);
  }

  public void python() {
    valued(
        "--python",
        "PATH",
        "What to examine: a Python, an environment's or project's folder, or the name of an"
            + " environment or Jupyter kernel.");
  }

  public void pid() {
    valued("--pid", "PID", "Take the interpreter and variables of a running program.");
  }

  public void gfx() {
    listed(
        "--gfx",
        "TARGET",
        "Assume this GPU, such as gfx90a or MI250X, in place of the machine's own.");
  }

  /** What is examined. */
  public void subject() {
    python();
    pid();
    gfx();
  }

  public void json() {
    flag("Print one JSON object.", "--json");
  }

  /** How findings are reported. */
  public void reporting() {
    json();
    flag("Exit 1 on a warning too.", "--strict");
    listed("--ignore", "ID[:PACKAGE]", "Do not report this cause.");
    flag("Show notes, all the facts, and where each was read.", "-v", "--verbose");
  }

  private static OptionSpec.Builder text(String label, String description, String... names) {
    return OptionSpec.builder(names).type(String.class).paramLabel(label).description(description);
  }
}
