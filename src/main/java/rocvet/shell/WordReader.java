package rocvet.shell;

import java.util.ArrayList;
import java.util.List;
import rocvet.shell.Word.Literal;
import rocvet.shell.Word.Parameter;
import rocvet.shell.Word.Part;

/** Reads one word, with its quotes and expansions. */
final class WordReader {
  private static final String WORD_ENDS = " \t\r\n;&|()<>";
  private static final String SPECIAL_NAMES = "@*#?-$!0123456789";
  private static final List<String> OPERATORS =
      List.of(
          ":-", ":=", ":+", ":?", "##", "%%", "//", "/#", "/%", "^^", ",,", "-", "=", "+", "?", "#",
          "%", "/", ":");

  private final Tokenizer tokens;
  private final Cursor in;
  private final Dialect dialect;
  private final Marks marks;
  private int depth;
  private boolean inBackquotes;

  /** Where the open stretch of double-quoted text starts; -1 outside one. */
  private int stringStart = -1;

  /** The double quotes that a command substitution has interrupted. */
  private int interrupted;

  /** A word's parts so far. Neighbouring characters that are quoted alike become one part. */
  private static final class Parts {
    private final List<Part> done = new ArrayList<>(2);
    private final StringBuilder text = new StringBuilder();
    private boolean quoted;

    void add(char c, boolean inQuotes) {
      if (inQuotes != quoted) {
        flush();
      }
      quoted = inQuotes;
      text.append(c);
    }

    void add(Part part) {
      flush();
      done.add(part);
    }

    List<Part> flush() {
      if (!text.isEmpty()) {
        done.add(new Literal(text.toString(), quoted));
        text.setLength(0);
      }
      return done;
    }
  }

  WordReader(Tokenizer tokens, Cursor in, Dialect dialect, Marks marks) {
    this.tokens = tokens;
    this.in = in;
    this.dialect = dialect;
    this.marks = marks;
  }

  boolean isInQuotes() {
    return interrupted > 0;
  }

  /** Past the limit, what would open a level is read as plain text. */
  boolean mayNest() {
    if (depth >= Tokenizer.DEEPEST) {
      in.complain(Tokenizer.TOO_DEEP, in.line());
    }
    return depth < Tokenizer.DEEPEST;
  }

  /** Whether a process substitution starts here. */
  boolean seesProcess() {
    return dialect == Dialect.SCRIPT && (in.sees("<(") || in.sees(">(")) && mayNest();
  }

  /** It takes at least one character. */
  Word word() {
    int start = in.offset;
    int line = in.line();
    Parts parts = new Parts();
    do {
      if (seesProcess()) {
        in.skip(2);
        nested(')');
        parts.add(new Word.Opaque());
      } else {
        step(parts, true);
      }
      if (in.peek(0) == '(' && dialect == Dialect.SCRIPT) {
        group(parts);
      }
    } while (!endsAt(WORD_ENDS) && !(inBackquotes && in.peek(0) == '`'));
    return new Word(parts.flush(), in.text.substring(start, in.offset), line);
  }

  /** The text between the two pairs of parentheses that start here. */
  Word calculation() {
    in.skip(2);
    int start = in.offset;
    int line = in.line();
    Parts parts = new Parts();
    depth++;
    for (int open = 0; !endsAt("") && (open > 0 || in.peek(0) != ')'); ) {
      open += in.peek(0) == '(' ? 1 : in.peek(0) == ')' ? -1 : 0;
      step(parts, true);
    }
    depth--;
    Word expression = new Word(parts.flush(), in.text.substring(start, in.offset), line);
    in.take("))");
    return expression;
  }

  /** An array's elements, or a pattern such as {@code @(a|b)}. */
  private void group(Parts parts) {
    char before = in.peek(-1);
    if ("=@!+*?".indexOf(before) >= 0 && mayNest()) {
      in.skip(1);
      List<Word> words =
          nested(')').stream().filter(Word.class::isInstance).map(Word.class::cast).toList();
      parts.add(before == '=' ? new Word.Elements(words) : new Word.Opaque());
    }
  }

  private boolean endsAt(String ends) {
    return in.atEnd()
        || ends.indexOf(in.peek(0)) >= 0
        || (dialect != Dialect.SCRIPT && in.peek(0) == '\n');
  }

  /** Takes one character, or all of the quotes or the expansion that it opens. */
  private void step(Parts parts, boolean apostrophesQuote) {
    char c = in.peek(0);
    if (c == '\\') {
      if (in.peek(1) != '\n') {
        parts.add(in.offset + 1 < in.text.length() ? in.peek(1) : c, true);
      }
      in.skip(2);
    } else if (c == '\'' && apostrophesQuote) {
      parts.add(new Literal(singleQuoted(dialect != Dialect.SCRIPT), true));
    } else if (c == '"') {
      doubleQuoted(parts);
    } else if (!expansion(parts, false)) {
      parts.add(c, false);
      in.skip(1);
    }
  }

  private String singleQuoted(boolean escapes) {
    int line = in.line();
    in.skip(1);
    int start = in.offset;
    while (!endsAt("'")) {
      in.skip(escapes && in.peek(0) == '\\' ? 2 : 1);
    }
    if (stringStart < 0) {
      marks.string(start, in.offset);
    }
    String text = in.text.substring(start, in.offset);
    close("'", "a quote", line);
    return text;
  }

  private void doubleQuoted(Parts parts) {
    int line = in.line();
    in.skip(1);
    boolean outermost = stringStart < 0;
    if (outermost) {
      stringStart = in.offset;
    }
    if (in.peek(0) == '"') {
      parts.add(new Literal("", true));
    }
    while (!endsAt("\"")) {
      if (in.peek(0) == '\\' && "$`\"\\".indexOf(in.peek(1)) >= 0) {
        parts.add(in.peek(1), true);
        in.skip(2);
      } else if (!in.take("\\\n") && !expansion(parts, true)) {
        parts.add(in.peek(0), true);
        in.skip(1);
      }
    }
    if (outermost) {
      marks.string(stringStart, in.offset);
      stringStart = -1;
    }
    close("\"", "a quote", line);
  }

  private void close(String sign, String what, int line) {
    if (!in.take(sign)) {
      in.complain(what + " is never closed", line);
    }
  }

  /** False if none starts here. */
  private boolean expansion(Parts parts, boolean quoted) {
    char c = in.peek(0);
    char next = in.peek(1);
    if ((c != '$' && c != '`') || dialect == Dialect.DATA || !mayNest()) {
      return false;
    }
    if (c == '`' || next == '(') {
      parts.add(substitution(quoted));
    } else if (next == '{') {
      parts.add(braced(quoted));
    } else if (next == '\'' && !quoted) {
      in.skip(1);
      String text = singleQuoted(true).replace("\\n", "\n").replace("\\t", "\t");
      parts.add(text.contains("\\") ? new Word.Opaque() : new Literal(text, true));
    } else if (next == '"' && !quoted) {
      in.skip(1);
    } else if (next == '$' && dialect != Dialect.SCRIPT) {
      // Make doubles the dollars that are the shell's.
      return false;
    } else if (isNameCharacter(next) || SPECIAL_NAMES.indexOf(next) >= 0) {
      in.skip(1);
      parts.add(new Parameter(name(false), null, "", Word.EMPTY, Word.EMPTY, quoted));
    } else {
      return false;
    }
    return true;
  }

  private Part substitution(boolean quoted) {
    int start = in.offset;
    boolean backquote = in.peek(0) == '`';
    in.skip(1);
    if (!backquote && Tokenizer.startsCalculation(in)) {
      return new Word.Arithmetic(calculation());
    }
    in.skip(backquote ? 0 : 1);
    boolean inString = stringStart >= 0;
    if (inString) {
      marks.string(stringStart, start);
      stringStart = -1;
      interrupted++;
    }
    List<Token> inner = nested(backquote ? '`' : ')');
    if (inString) {
      stringStart = in.offset;
      interrupted--;
    }
    // Within backquotes, a backslash is taken away before the command is read.
    boolean escaped = backquote && in.text.indexOf('\\', start, in.offset) >= 0;
    return escaped ? new Word.Opaque() : new Word.Substitution(inner, quoted);
  }

  private List<Token> nested(char close) {
    boolean outer = inBackquotes;
    inBackquotes = close == '`';
    depth++;
    List<Token> inner = tokens.until(close);
    depth--;
    inBackquotes = outer;
    return inner;
  }

  private Part braced(boolean quoted) {
    int line = in.line();
    in.skip(2);
    depth++;
    boolean length = isNameCharacter(in.peek(1)) && in.take("#");
    String name = name(true);
    Word index = null;
    if (in.take("[")) {
      index = until("]}", true);
      in.take("]");
    }
    String operator = OPERATORS.stream().filter(in::sees).findFirst().orElse("");
    in.skip(operator.length());
    boolean apostrophesQuote = stringStart < 0 || !operator.matches(":?[-=+?]");
    Word argument = until(operator.startsWith("/") ? "/}" : "}", apostrophesQuote);
    Word replacement = in.take("/") ? until("}", true) : Word.EMPTY;
    depth--;
    close("}", "a brace", line);
    if (name.isEmpty() || (operator.isEmpty() ? !argument.parts().isEmpty() : length)) {
      return new Word.Opaque();
    }
    return new Parameter(
        name, index, length ? Parameter.LENGTH : operator, argument, replacement, quoted);
  }

  private Word until(String ends, boolean apostrophesQuote) {
    int start = in.offset;
    int line = in.line();
    Parts parts = new Parts();
    while (!endsAt(ends)) {
      step(parts, apostrophesQuote);
    }
    return new Word(parts.flush(), in.text.substring(start, in.offset), line);
  }

  private String name(boolean braced) {
    int start = in.offset;
    char first = in.peek(0);
    if (SPECIAL_NAMES.indexOf(first) >= 0 && !(braced && Character.isDigit(first))) {
      in.skip(1);
    } else {
      while (isNameCharacter(in.peek(0))) {
        in.skip(1);
      }
    }
    return in.text.substring(start, in.offset);
  }

  private static boolean isNameCharacter(char c) {
    return c == '_' || (c < 128 && Character.isLetterOrDigit(c));
  }
}
