package rocvet.commands;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;
import rocvet.cli.Command;
import rocvet.text.Shell;
import rocvet.text.Typos;

/** Guesses what a command line that was refused was meant to be. A guess is never run. */
final class Suggestions {
  /** What other tools call the same job. */
  private static final Map<String, String> OTHER_NAMES =
      Map.of(
          "doctor", "check",
          "diagnose", "check",
          "status", "check",
          "repair", "fix",
          "verify", "test",
          "revert", "undo",
          "nvidia-smi", "smi",
          "rocm-smi", "gpus",
          "version", "--version");

  private Suggestions() {}

  /** Whole command lines, for a word that names no command. */
  static List<String> commands(String typed) {
    String other = OTHER_NAMES.get(typed.toLowerCase(Locale.ROOT));
    List<String> names = Stream.concat(names(), Stream.of("help")).toList();
    List<String> guesses = other != null ? List.of(other) : Typos.nearest(typed, names);
    return guesses.stream().map(name -> "rocvet " + name).toList();
  }

  /** For a file that stands where a command should. */
  static List<String> forFile(String file) {
    return List.of("rocvet check " + Shell.quote(file), "rocvet explain " + Shell.quote(file));
  }

  /** For a command's name after options. Those are not repeated, since a value can be secret. */
  static List<String> commandFirst(List<String> words) {
    return words.stream()
        .filter(word -> names().anyMatch(word::equals))
        .limit(1)
        .map(name -> "rocvet " + name + " [OPTIONS]")
        .toList();
  }

  /** For a word that the parser did not take. Unnamed is for a line that starts with no command. */
  static List<String> arguments(ParameterException refusal, List<String> given, boolean unnamed) {
    if (!(refusal instanceof UnmatchedArgumentException unmatched)
        || unmatched.getUnmatched().isEmpty()) {
      return List.of();
    }
    String typed = whole(unmatched.getUnmatched().getFirst(), given);
    List<String> near = options(refusal.getCommandLine(), typed);
    if (!near.isEmpty() || !unnamed) {
      return near;
    }
    List<String> late = commandFirst(given);
    return late.isEmpty() ? commands(typed) : late;
  }

  static List<String> options(CommandLine parser, String word) {
    String typed = word.split("=", 2)[0];
    return Typos.nearest(
        typed,
        parser.getCommandSpec().options().stream()
            .filter(option -> !option.hidden())
            .flatMap(option -> Stream.of(option.names()))
            .filter(name -> !name.equals(typed))
            .toList());
  }

  /** The parser takes -verbose for -v and an unknown -erbose. */
  private static String whole(String unmatched, List<String> given) {
    return given.contains(unmatched) || unmatched.isEmpty()
        ? unmatched
        : given.stream()
            .filter(word -> word.startsWith("-") && word.endsWith(unmatched.substring(1)))
            .findFirst()
            .orElse(unmatched);
  }

  private static Stream<String> names() {
    return Commands.ALL.stream().map(Command::name);
  }
}
