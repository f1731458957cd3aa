package rocvet.commands;

import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import rocvet.cli.Command;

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
      %s.SH COMMANDS
      %s.SH EXIT STATUS
      %s.SH SEE ALSO
      The manual is in \\fIshare/doc/rocvet\\fR, below the folder in which rocvet is installed.
      """;

  private ManPage() {}

  static String of(List<CommandSpec> commands, String version) {
    return PAGE.formatted(
        version,
        commands.getFirst().name(),
        Overview.groups().stream().map(ManPage::group).collect(Collectors.joining()),
        commands.stream().map(ManPage::section).collect(Collectors.joining()),
        exitStatuses());
  }

  private static String group(Overview.Group group) {
    List<String> names = group.commands().stream().map(Command::name).toList();
    return ".TP\n" + lines(group.title()) + lines(String.join(", ", names));
  }

  private static String exitStatuses() {
    StringBuilder text = new StringBuilder();
    for (int status = 0; status < Overview.EXIT_STATUSES.size(); status++) {
      text.append(".TP\n.B " + status + "\n").append(lines(Overview.EXIT_STATUSES.get(status)));
    }
    return text + ".PP\n" + lines(Overview.OTHER_STATUSES);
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
  private static String lines(String... help) {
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
