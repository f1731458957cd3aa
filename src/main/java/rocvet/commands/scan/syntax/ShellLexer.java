package rocvet.commands.scan.syntax;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The shell's comments, quotes and here-documents. It serves the other formats whose comments start
 * with a hash too, in which a quote never outlasts its line.
 */
final class ShellLexer extends Lexer {
  private static final Pattern HERE = Pattern.compile("<<-?[ \\t]*['\"\\\\]?([A-Za-z_]\\w*)");
  private static final Pattern RUNS_ITS_INPUT =
      Pattern.compile("\\b(?:RUN|(?<![./\\w])(?:ba)?sh|ssh \\S+|sbatch)(?: +-\\S+)? *$");

  private final Language language;

  /** What is open: a double quote, or a parenthesis or backquote inside one. */
  private final Deque<Character> open = new ArrayDeque<>();

  private @Nullable String hereWord;
  private int lineStart;

  ShellLexer(String text, Language language) {
    super(text);
    this.language = language;
  }

  @Override
  void run() {
    int i = 0;
    while (i < text.length()) {
      i = isOpen('"') ? quoted(i) : unquoted(i);
    }
  }

  private boolean isOpen(char c) {
    Character innermost = open.peek();
    return innermost != null && innermost == c;
  }

  private int unquoted(int i) {
    char c = at(i);
    if (c == '\\') {
      return i + 2;
    } else if (c == '#' && (at(i - 1) <= ' ' || at(i - 1) == ';')) {
      int end = next("\n", i);
      // A Dockerfile may have whole lines of comment within a continued instruction.
      boolean wholeLine = text.substring(text.lastIndexOf('\n', i) + 1, i).isBlank();
      return comment(i, language == Language.DOCKER && wholeLine ? end + 1 : end);
    } else if (c == '\'') {
      boolean shell = language == Language.SHELL;
      int close = shell && at(i - 1) != '$' ? next("'", i + 1) : closing("'", i + 1, shell);
      string(i + 1, close);
      return at(close) == '\n' ? close : close + 1;
    } else if (c == '"' || (c == '(' && !open.isEmpty())) {
      open.push(c);
    } else if ((c == ')' && isOpen('(')) || (c == '`' && isOpen('`'))) {
      open.pop();
    } else if (c == '<' && at(i + 1) == '<' && at(i - 1) != '<') {
      noteHereDocument(i);
    } else if (c == '\n') {
      return endLine(i);
    }
    return i + 1;
  }

  /** Reads on in double quotes, up to their end or to a command substitution, which is code. */
  private int quoted(int start) {
    int i = start;
    while (i < text.length()) {
      char c = at(i);
      boolean substitution = c == '`' || (c == '$' && at(i + 1) == '(');
      if (substitution && language.runsCommands()) {
        string(start, i);
        open.push(c == '`' ? '`' : '(');
        return i + (c == '`' ? 1 : 2);
      }
      if (c == '"' || (c == '\n' && language != Language.SHELL)) {
        break;
      }
      i += c == '\\' ? 2 : 1;
    }
    string(start, i);
    open.pop();
    return at(i) == '\n' ? i : i + 1;
  }

  private void noteHereDocument(int i) {
    Matcher here = HERE.matcher(text).region(i, text.length());
    if (language.runsCommands() && here.lookingAt()) {
      String command = text.substring(Math.max(lineStart, i - 200), i);
      boolean arithmetic = command.contains("((");
      hereWord = arithmetic || RUNS_ITS_INPUT.matcher(command).find() ? null : here.group(1);
    }
  }

  private int endLine(int i) {
    int end = i;
    if (hereWord != null) {
      Matcher last = Pattern.compile("(?m)^\\t*" + hereWord + "$").matcher(text);
      end = last.find(i) ? last.end() : text.length();
      comment(i + 1, end);
      hereWord = null;
    }
    if (language != Language.SHELL) {
      open.clear();
    }
    boolean continued =
        language == Language.SHELL && (at(i - 1) == '|' || text.startsWith("&&", i - 2));
    if (open.isEmpty() && !continued) {
      endStatement(i);
    }
    lineStart = end;
    return end + 1;
  }
}
