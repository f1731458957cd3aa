package rocvet.shell;

/** A piece of a script, as {@link Tokenizer} cuts it. */
public sealed interface Token permits Word, Token.Operator, Token.Redirection, Token.Calculation {
  /** The line that it starts on, from 1. */
  int line();

  /** Whether it is that operator, or that word with no quotes. */
  default boolean is(String text) {
    return (this instanceof Operator operator && operator.text().equals(text))
        || (this instanceof Word word && word.written().equals(text));
  }

  /** What parts commands. The end of a line is one. */
  record Operator(String text, int line) implements Token {}

  /** Such as {@code 2>}. The next word is its file. */
  record Redirection(String text, int line) implements Token {
    public boolean writes() {
      return text.contains(">");
    }

    public boolean takesOutput() {
      return text.startsWith(">") || text.startsWith("1>") || text.startsWith("&>");
    }
  }

  /** {@code (( ... ))}. */
  record Calculation(Word expression, int line) implements Token {}
}
