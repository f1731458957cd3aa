package rocvet.commands;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** A function for zsh's own completion system, which shows each word's description. */
final class ZshCompletion {
  private static final String SCRIPT =
      """
      #compdef rocvet
      # zsh completion for rocvet, generated from its commands.
      local command=%s
      local -a known=(
        %s
      )
      if ((CURRENT == 2)) && [[ $PREFIX != -* ]]; then
        _describe command known
        return
      elif [[ $words[2] != -* ]]; then
        command=$words[2]
        shift words
        ((CURRENT--))
      fi
      case $command in
      %sesac
      """;

  private ZshCompletion() {}

  static String of(List<CommandSpec> commands) {
    return SCRIPT.formatted(
        commands.getFirst().name(),
        commands.stream()
            .map(each -> quote(each.name() + ":" + line(each.usageMessage().description())))
            .collect(Collectors.joining("\n  ")),
        commands.stream().map(ZshCompletion::branch).collect(Collectors.joining()));
  }

  private static String branch(CommandSpec command) {
    List<String> specs = new ArrayList<>();
    for (OptionSpec option : Manual.options(command)) {
      String help = "[" + line(option.description()).replaceAll("[\\[\\]\\\\]", "\\\\$0") + "]";
      for (String name : option.names()) {
        String rest =
            Manual.takesValue(option)
                ? (name.startsWith("--") ? "=" : "+") + help + value(option)
                : help;
        specs.add((option.isMultiValue() ? "*" : "") + name + rest);
      }
    }
    for (PositionalParamSpec parameter : command.positionalParameters()) {
      // The second colon hands the remaining words to the other command's completion.
      String repeat =
          Offer.of(parameter) instanceof Offer.Program
              ? "*:"
              : parameter.arity().max() > 1 ? "*" : "";
      specs.add(repeat + value(parameter));
    }
    return specs.stream()
        .map(ZshCompletion::quote)
        .collect(
            Collectors.joining(
                " \\\n    ", "  " + command.name() + ") _arguments -S \\\n    ", " ;;\n"));
  }

  private static String value(ArgSpec argument) {
    String action =
        switch (Offer.of(argument)) {
          case Offer.Words(List<String> words) ->
              words.isEmpty() ? " " : "(" + String.join(" ", words) + ")";
          case Offer.Paths _ -> "_files";
          case Offer.Program _ -> "_normal";
        };
    return ":" + argument.paramLabel().replace(":", "\\:") + ":" + action;
  }

  private static String line(String[] description) {
    return Manual.text(description).replace('\n', ' ');
  }

  private static String quote(String text) {
    return "'" + text.replace("'", "'\\''") + "'";
  }
}
