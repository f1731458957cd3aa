package rocvet.commands.scan.syntax;

/** CMake's comments and arguments, the bracketed forms included. A statement is a command. */
final class CmakeLexer extends Lexer {
  CmakeLexer(String text) {
    super(text);
  }

  @Override
  void run() {
    int depth = 0;
    int i = 0;
    while (i < text.length()) {
      char c = text.charAt(i);
      if (c == '#') {
        int bracket = bracketEnd(i + 1);
        i = comment(i, bracket < 0 ? next("\n", i) : bracket);
      } else if (c == '"') {
        int close = closing("\"", i + 1, true);
        string(i + 1, close);
        i = close + 1;
      } else if (c == '[' && bracketEnd(i) >= 0) {
        int end = bracketEnd(i);
        string(i + 1, end - 1);
        i = end;
      } else {
        if (c == '(') {
          depth++;
        } else if (c == ')' && depth > 0 && --depth == 0) {
          endStatement(i + 1);
        }
        i += c == '\\' ? 2 : 1;
      }
    }
  }

  /** The end of the [=[ ... ]=] that opens here; -1 if none does. */
  private int bracketEnd(int open) {
    if (at(open) != '[') {
      return -1;
    }
    int i = open + 1;
    while (at(i) == '=') {
      i++;
    }
    String terminator = "]" + "=".repeat(i - open - 1) + "]";
    return at(i) == '[' ? next(terminator, i) + terminator.length() : -1;
  }
}
