package rocvet.commands;

import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** picocli's own script knows no default command, and changes the shell's options when it loads. */
final class BashCompletion {
  private static final String SCRIPT =
      """
      # bash completion for rocvet, generated from its commands.
      _rocvet() {
        local word=$2 previous=$3 command= words= i
        COMPREPLY=()
        for ((i = 1; i < COMP_CWORD; i++)); do
          case ${COMP_WORDS[i]} in
            --) [[ $previous == -- ]] && COMPREPLY=($(compgen -c -- "$word")); compopt -o default 2>/dev/null; return ;;
            %s) command=${command:-${COMP_WORDS[i]}} ;;
          esac
        done
        # bash splits --option=value into three words.
        [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
        case $command in
      %s  esac
        COMPREPLY=($(compgen -W "$words" -- "$word"))
      }
      complete -F _rocvet rocvet
      """;

  private BashCompletion() {}

  static String of(List<CommandSpec> commands) {
    List<String> names = commands.stream().map(CommandSpec::name).toList();
    StringBuilder cases = new StringBuilder();
    cases.append(branch("''", commands.getFirst(), new Offer.Words(names)));
    for (CommandSpec command : commands) {
      Offer operand =
          command.positionalParameters().stream()
              .findFirst()
              .map(Offer::of)
              .orElse(new Offer.Words(List.of()));
      cases.append(branch(command.name(), command, operand));
    }
    return SCRIPT.formatted(String.join("|", names), cases);
  }

  private static String branch(String pattern, CommandSpec command, Offer operand) {
    StringBuilder text = new StringBuilder("    " + pattern + ")\n      case $previous:$word in\n");
    for (OptionSpec option : Manual.options(command)) {
      if (Manual.takesValue(option)) {
        text.append(choice(String.join(":*|", option.names()) + ":*", Offer.of(option)));
      }
    }
    List<String> flags =
        Manual.options(command).stream()
            .flatMap(option -> List.of(option.names()).stream())
            .toList();
    text.append(choice("*:-*", new Offer.Words(flags))).append(choice("*", operand));
    return text + "      esac ;;\n";
  }

  private static String choice(String pattern, Offer offer) {
    String action =
        switch (offer) {
          case Offer.Words(List<String> words) ->
              words.stream().collect(Collectors.joining(" ", "words='", "'"));
          case Offer.Paths _ -> "compopt -o default 2>/dev/null";
          case Offer.Program _ ->
              "words=$(compgen -c -- \"$word\"); compopt -o default 2>/dev/null";
        };
    return "        " + pattern + ") " + action + " ;;\n";
  }
}
