package rocvet.shell;

/** Hears of what tokens do not show, by its offsets in the text. */
public interface Marks {
  Marks NONE = new Marks() {};

  /** A comment, or the body of a here-document. */
  default void comment(int start, int end) {}

  /** The contents of quotes. A command substitution is code, and cuts them in two. */
  default void string(int start, int end) {}

  /** The end of a line, outside all quotes. */
  default void lineEnd(int offset) {}

  /** Whether the here-document that is opened there is to be read as more commands. */
  default boolean isCode(int offset) {
    return false;
  }
}
