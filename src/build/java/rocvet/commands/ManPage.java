package rocvet.commands;

import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** rocvet(1), in roff. picocli's generator writes AsciiDoc, which would take Ruby to convert. */
final class ManPage {
  private static final String PAGE =
      """
      .TH ROCVET 1 "" "rocvet %s" "User Commands"
      .nh
      .ad l
      .SH NAME
      rocvet \\- make PyTorch work on an AMD GPU
      .SH SYNOPSIS
      .B rocvet
      [\\fICOMMAND\\fR] [\\fIOPTION\\fR]...
      .SH DESCRIPTION
      rocvet says whether PyTorch will work on an AMD GPU, and if not, why.
      With no command, it runs \\fBrocvet %s\\fR.
      .SH COMMANDS
      %s.SH EXIT STATUS
      A command that runs another program, or stands in for one, exits as that program does. Otherwise:
      .TP
      .B 0
      No error was found.
      .TP
      .B 1
      An error was found or, with \\fB\\-\\-strict\\fR, a warning.
      .TP
      .B 2
      rocvet could not do the job.
      .SH SEE ALSO
      The manual is in \\fIshare/doc/rocvet\\fR, below the folder in which rocvet is installed.
      """;

  private ManPage() {}

  static String of(List<CommandSpec> commands, String version) {
    return PAGE.formatted(
        version,
        commands.getFirst().name(),
        commands.stream().map(ManPage::section).collect(Collectors.joining()));
  }

  private static String section(CommandSpec command) {
    StringBuilder text = new StringBuilder(".SS rocvet " + command.name() + " [OPTION]...");
    for (PositionalParamSpec parameter : command.positionalParameters()) {
      String label = escape(parameter.paramLabel());
      text.append(' ').append(parameter.arity().min() == 0 ? "[" + label + "]" : label);
      text.append(parameter.arity().max() > 1 ? "..." : "");
    }
    text.append('\n').append(lines(command.usageMessage().description()));
    for (PositionalParamSpec parameter : command.positionalParameters()) {
      text.append(item(label(parameter), parameter));
    }
    for (OptionSpec option : Manual.options(command)) {
      String names = "\\fB" + escape(String.join(", ", option.names())) + "\\fR";
      text.append(item(Manual.takesValue(option) ? names + " " + label(option) : names, option));
    }
    if (command.usageMessage().footer().length > 0) {
      text.append(".PP\n.nf\n").append(lines(command.usageMessage().footer())).append(".fi\n");
    }
    return text.toString();
  }

  private static String item(String heading, ArgSpec argument) {
    return ".TP\n" + heading + "\n" + lines(argument.description());
  }

  private static String label(ArgSpec argument) {
    return "\\fI" + escape(argument.paramLabel()) + "\\fR";
  }

  /** The mark at the start of each line keeps a leading dot from being a request. */
  private static String lines(String[] help) {
    return Manual.text(help)
        .lines()
        .map(line -> "\\&" + escape(line) + "\n")
        .collect(Collectors.joining());
  }

  /** roff would set these as typographic marks, which cannot be pasted into a shell. */
  private static String escape(String text) {
    return text.replace("\\", "\\e")
        .replace("-", "\\-")
        .replace("'", "\\(aq")
        .replace("`", "\\(ga")
        .replace("~", "\\(ti")
        .codePoints()
        .mapToObj(c -> c < 128 ? Character.toString(c) : "\\[u%04X]".formatted(c))
        .collect(Collectors.joining());
  }
}
