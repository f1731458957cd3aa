package rocvet.commands.scan.syntax;

/** The comments and literals of C, C++ and CUDA. A statement is a line and its continuations. */
final class CppLexer extends Lexer {
  private static final int LONGEST_DELIMITER = 16;

  CppLexer(String text) {
    super(text);
  }

  @Override
  void run() {
    int i = 0;
    while (i < chars.length) {
      char c = chars[i];
      if (c == ' ' || (c > '/' && c != '\\')) {
        i++;
      } else if (c == '/' && at(i + 1) == '/') {
        i = comment(i, closing("\n", i, false));
      } else if (c == '/' && at(i + 1) == '*') {
        i = comment(i, next("*/", i + 2) + 2);
      } else if (c == '"' && at(i - 1) == 'R') {
        i = raw(i);
      } else if (c == '"' || (c == '\'' && !Character.isLetterOrDigit(at(i - 1)))) {
        i = quoted(i);
      } else {
        if (c == '\n') {
          endStatement(i);
        }
        i += c == '\\' ? 2 : 1;
      }
    }
  }

  private int quoted(int open) {
    int close = closing(String.valueOf(at(open)), open + 1, false);
    string(open + 1, close);
    return at(close) == '\n' ? close : close + 1;
  }

  private int raw(int open) {
    for (int i = open + 1; i <= open + 1 + LONGEST_DELIMITER && at(i) != '"'; i++) {
      if (at(i) == '(') {
        String terminator = ")" + text.substring(open + 1, i) + "\"";
        int close = next(terminator, i);
        string(open + 1, close + terminator.length() - 1);
        return close + terminator.length();
      }
    }
    return quoted(open);
  }
}
