package rocvet.commands.scan.syntax;

/** Python's comments, strings and logical lines. A string alone on its line counts as a comment. */
final class PythonLexer extends Lexer {
  PythonLexer(String text) {
    super(text);
  }

  @Override
  void run() {
    int depth = 0;
    int i = 0;
    while (i < chars.length) {
      char c = chars[i];
      if (c == '#') {
        i = comment(i, next("\n", i));
      } else if (c == '"' || c == '\'') {
        i = literal(i, depth);
      } else {
        if (c == '(' || c == '[' || c == '{') {
          depth++;
        } else if (c == ')' || c == ']' || c == '}') {
          depth = Math.max(0, depth - 1);
        } else if (c == '\n' && depth == 0) {
          endStatement(i);
        }
        i += c == '\\' ? 2 : 1;
      }
    }
  }

  private int literal(int open, int depth) {
    boolean triple = at(open + 1) == at(open) && at(open + 2) == at(open);
    String quote = text.substring(open, open + (triple ? 3 : 1));
    int close = closing(quote, open + quote.length(), triple);
    int end = text.startsWith(quote, close) ? close + quote.length() : close;
    int start = open;
    while (open - start < 2 && "rRbBuUfF".indexOf(at(start - 1)) >= 0) {
      start--;
    }
    int after = end;
    while (at(after) == ' ' || at(after) == '\t') {
      after++;
    }
    if (depth == 0 && "\n#\0".indexOf(at(after)) >= 0 && startsStatement(start)) {
      return comment(start, end);
    }
    string(open + quote.length(), close);
    return end;
  }
}
