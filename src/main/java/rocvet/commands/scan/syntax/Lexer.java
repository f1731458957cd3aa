package rocvet.commands.scan.syntax;

import java.util.ArrayList;
import java.util.List;

/**
 * Tells code from comments and strings. It makes two copies of the text, in which every character
 * keeps its place: one without comments, and one without the contents of strings either.
 */
abstract class Lexer {
  final String text;
  final List<Span> strings = new ArrayList<>();
  final List<Span> statements = new ArrayList<>();
  final char[] chars;
  private final StringBuilder blanked;
  private int statementStart;

  Lexer(String text) {
    this.text = text;
    chars = text.toCharArray();
    blanked = new StringBuilder(text);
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
    return blanked.toString();
  }

  /** To be called after {@link #code}, whose copy it goes on to change. */
  String bare() {
    strings.forEach(string -> blank(string.start(), string.end()));
    return blanked.toString();
  }

  private void blank(int start, int end) {
    for (int i = start; i < end; i++) {
      blanked.setCharAt(i, ' ');
    }
  }

  /** The character there, or NUL outside the text. */
  char at(int offset) {
    return offset >= 0 && offset < chars.length ? chars[offset] : 0;
  }

  /** Where the next occurrence starts, or the end of the text. */
  int next(String wanted, int from) {
    int found = text.indexOf(wanted, from);
    return found < 0 ? text.length() : found;
  }

  /** Where a quoted string with backslash escapes closes; at its line's end if it must. */
  int closing(String quote, int from, boolean multiline) {
    int i = from;
    char first = quote.charAt(0);
    while (i < chars.length
        && (chars[i] != first || !text.startsWith(quote, i))
        && (multiline || chars[i] != '\n')) {
      i += chars[i] == '\\' ? 2 : 1;
    }
    return Math.min(i, chars.length);
  }

  /** Blanks a comment and returns its end. */
  int comment(int start, int end) {
    int stop = Math.min(end, chars.length);
    blank(start, stop);
    return stop;
  }

  /** Records the contents of a string. */
  void string(int start, int end) {
    int stop = Math.min(end, chars.length);
    if (start <= stop) {
      strings.add(new Span(start, stop));
    }
  }

  /** Whether the statement so far has nothing in it. */
  boolean startsStatement(int offset) {
    int i = offset;
    while (i > statementStart && blanked.charAt(i - 1) <= ' ') {
      i--;
    }
    return i <= statementStart;
  }

  void endStatement(int offset) {
    int start = statementStart;
    int end = Math.min(offset, chars.length);
    while (start < end && blanked.charAt(start) <= ' ') {
      start++;
    }
    if (start < end) {
      statements.add(new Span(start, end));
    }
    statementStart = end;
  }
}
