package rocvet.shell.eval;

import java.util.List;
import rocvet.shell.Word;

/**
 * A command whose words have been expanded.
 *
 * @param words the program, then its arguments
 * @param written the words of its line, before they were
 */
public record Call(Interpreter shell, List<String> words, Place place, List<Word> written) {
  /** The program's name, less its folder. */
  public String program() {
    return words.getFirst().substring(words.getFirst().lastIndexOf('/') + 1);
  }

  public List<String> arguments() {
    return words.subList(1, words.size());
  }

  /** Empty past the last. The first is 1. */
  public String argument(int number) {
    return number < words.size() ? words.get(number) : "";
  }

  /** The arguments that are not options. */
  public List<String> operands() {
    return arguments().stream().filter(word -> !word.startsWith("-")).toList();
  }

  public State state() {
    return shell.state();
  }

  public Call with(List<String> others) {
    return new Call(shell, others, place, written);
  }

  /** Where the command, which may go on for many lines, has that text. */
  public Place placeOf(String text) {
    return written.stream()
        .filter(word -> word.written().contains(text))
        .findFirst()
        .map(word -> new Place(place.file(), word.line()))
        .orElse(place);
  }

  /** Why the command, which is named by its first words, could not be followed. */
  public Doubt doubt(int count, String why) {
    String start = String.join(" ", words.subList(0, Math.min(count, words.size())));
    return new Doubt("what `" + start.replaceAll("\0+", "...") + "` does", why, place);
  }
}
