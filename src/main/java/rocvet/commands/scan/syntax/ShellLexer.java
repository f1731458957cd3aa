package rocvet.commands.scan.syntax;

import java.util.regex.Pattern;
import rocvet.shell.Dialect;
import rocvet.shell.Marks;
import rocvet.shell.Token;
import rocvet.shell.Tokenizer;

/**
 * Takes comments, strings and statements from the shell reader. It serves the other formats whose
 * comments start with a hash too.
 */
final class ShellLexer extends Lexer {
  private static final Pattern RUNS_ITS_INPUT =
      Pattern.compile("\\b(?:RUN|(?<![./\\w])(?:ba)?sh|ssh \\S+|sbatch)(?: +-\\S+)? *$");

  private final Dialect dialect;

  ShellLexer(String text, Language language) {
    super(text);
    dialect =
        switch (language) {
          case SHELL -> Dialect.SCRIPT;
          case MAKE -> Dialect.LINES;
          case DOCKER -> Dialect.DOCKERFILE;
          default -> Dialect.DATA;
        };
  }

  @Override
  void run() {
    Tokenizer tokens = new Tokenizer(text, dialect, new Listener());
    Token token;
    do {
      token = tokens.next();
    } while (token != null);
  }

  private final class Listener implements Marks {
    @Override
    public void comment(int start, int end) {
      ShellLexer.this.comment(start, end);
    }

    @Override
    public void string(int start, int end) {
      ShellLexer.this.string(start, end);
    }

    @Override
    public void lineEnd(int offset) {
      boolean continued = at(offset - 1) == '|' || text.startsWith("&&", offset - 2);
      if (dialect != Dialect.SCRIPT || !continued) {
        endStatement(offset);
      }
    }

    @Override
    public boolean isCode(int offset) {
      String before = text.substring(Math.max(0, offset - 200), offset);
      return RUNS_ITS_INPUT.matcher(before.substring(before.lastIndexOf('\n') + 1)).find();
    }
  }
}
