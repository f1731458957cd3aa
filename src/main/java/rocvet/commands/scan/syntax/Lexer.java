package rocvet.commands.scan.syntax;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Tells code from comments and strings. It makes two copies of the text, in which every character
 * keeps its place: one without comments, and one without the contents of strings either.
 */
abstract class Lexer {
  final String text;
  final List<Span> strings = new ArrayList<>();
  final List<Span> statements = new ArrayList<>();
  private final char[] code;
  private final char[] bare;
  private int statementStart;

  Lexer(String text) {
    this.text = text;
    code = text.toCharArray();
    bare = text.toCharArray();
  }

  static Lexer of(Language language, String text) {
    Lexer lexer =
        switch (language) {
          case PYTHON, HIPIFY_JSON -> new PythonLexer(text);
          case C -> new CppLexer(text);
          case CMAKE -> new CmakeLexer(text);
          default -> new ShellLexer(text, language);
        };
    lexer.run();
    lexer.endStatement(text.length());
    return lexer;
  }

  abstract void run();

  String code() {
    return new String(code);
  }

  String bare() {
    return new String(bare);
  }

  /** The character there, or NUL outside the text. */
  char at(int offset) {
    return offset >= 0 && offset < code.length ? text.charAt(offset) : 0;
  }

  /** Where the next occurrence starts, or the end of the text. */
  int next(String wanted, int from) {
    int found = text.indexOf(wanted, from);
    return found < 0 ? text.length() : found;
  }

  /** Where a quoted string with backslash escapes closes; at its line's end if it must. */
  int closing(String quote, int from, boolean multiline) {
    int i = from;
    while (i < code.length && !text.startsWith(quote, i) && (multiline || at(i) != '\n')) {
      i += at(i) == '\\' ? 2 : 1;
    }
    return Math.min(i, code.length);
  }

  /** Blanks a comment and returns its end. */
  int comment(int start, int end) {
    int stop = Math.min(end, code.length);
    Arrays.fill(code, start, stop, ' ');
    Arrays.fill(bare, start, stop, ' ');
    return stop;
  }

  /** Records the contents of a string. */
  void string(int start, int end) {
    int stop = Math.min(end, code.length);
    if (start <= stop) {
      Arrays.fill(bare, start, stop, ' ');
      strings.add(new Span(start, stop));
    }
  }

  /** Whether the statement so far has nothing in it. */
  boolean startsStatement(int offset) {
    int i = offset;
    while (i > statementStart && code[i - 1] <= ' ') {
      i--;
    }
    return i <= statementStart;
  }

  void endStatement(int offset) {
    int start = statementStart;
    int end = Math.min(offset, code.length);
    while (start < end && code[start] <= ' ') {
      start++;
    }
    if (start < end) {
      statements.add(new Span(start, end));
    }
    statementStart = end;
  }
}
