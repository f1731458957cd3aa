package rocvet.shell;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A word before it is expanded. */
public record Word(List<Part> parts, String written, int line) implements Token {
  private static final Pattern ASSIGNS =
      Pattern.compile("([A-Za-z_]\\w*+)(\\[[^\\]]*+\\])?(\\+?)=");

  /** A stretch of a word. */
  public sealed interface Part {}

  /** Plain text, less its quotes. */
  public record Literal(String text, boolean quoted) implements Part {}

  /**
   * {@code $name} or {@code ${name[index] operator argument/replacement}}.
   *
   * @param operator empty for none, and {@link #LENGTH} for a leading hash
   */
  public record Parameter(
      String name,
      @Nullable Word index,
      String operator,
      Word argument,
      Word replacement,
      boolean quoted)
      implements Part {
    public static final String LENGTH = "length";
  }

  /** A command whose output takes its place. */
  public record Substitution(List<Token> tokens, boolean quoted) implements Part {}

  /** {@code $(( ... ))}. */
  public record Arithmetic(Word expression) implements Part {}

  /** The list in {@code name=( ... )}. */
  public record Elements(List<Word> words) implements Part {}

  /** A form that is skipped and not understood. */
  public record Opaque() implements Part {}

  /**
   * {@code name=value}.
   *
   * @param indexed whether it is {@code name[index]=value}
   */
  public record Assignment(String name, boolean indexed, boolean appends, Word value) {}

  static final Word EMPTY = new Word(List.of(), "", 0);

  static Word plain(String text, int line) {
    return new Word(List.of(new Literal(text, false)), text, line);
  }

  public Optional<Assignment> assignment() {
    if (written.indexOf('=') < 0) {
      return Optional.empty();
    }
    Matcher start = ASSIGNS.matcher(written);
    if (!start.lookingAt() || !(parts.getFirst() instanceof Literal first)) {
      return Optional.empty();
    }
    boolean indexed = start.group(2) != null;
    List<Part> value = new ArrayList<>(indexed ? List.of(new Opaque()) : parts);
    if (!indexed) {
      value.set(0, new Literal(first.text().substring(start.end()), false));
    }
    Word rest = new Word(value, written.substring(start.end()), line);
    return Optional.of(new Assignment(start.group(1), indexed, !start.group(3).isEmpty(), rest));
  }

  /** As it is written, less its quotation marks. */
  public String unquoted() {
    return written.replace("\"", "").replace("'", "");
  }
}
