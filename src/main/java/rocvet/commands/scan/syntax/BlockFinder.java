package rocvet.commands.scan.syntax;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rocvet.commands.scan.syntax.Block.Kind;

/** Finds the blocks of a file: by indentation, by keyword or by preprocessor directive. */
final class BlockFinder {
  /** Blocks below this depth get no parent, or unbalanced source would make every lookup slow. */
  private static final int DEEPEST = 100;

  private static final Pattern PYTHON =
      Pattern.compile(
          "(?:async +)?(if|elif|else|try|except|finally|def|class|with|for|while"
              + "|case(?= +[\"'\\w(\\[{]))\\b");
  private static final Pattern DIRECTIVE =
      Pattern.compile("#\\s*(ifdef|ifndef|if|elifdef|elifndef|elif|else|endif)\\b");
  private static final Pattern MAKE =
      Pattern.compile("(?:else +)?(ifn?eq|ifn?def)\\b|(else|endif)\\s*$");
  private static final Pattern CMAKE = Pattern.compile("(?i)(if|elseif|else|endif)\\s*\\(");
  private static final Pattern SHELL =
      Pattern.compile(
          "(?m)(?:^|[;&|({]|\\b(?:RUN|then|do)\\b|(?<=\\belse))[ \\t@]*(if|elif|else|fi"
              + "|case|esac)(?![^\\s;)])"
              + "|^[ \\t]*(?:function +)?([\\w-]+) *\\(\\)\\s*\\{[ \\t]*$|^(\\})|(;;)");
  private static final Pattern THEN = Pattern.compile("\\bthen\\b");
  private static final Pattern IN = Pattern.compile("\\bin\\b");
  private static final Pattern CASE_PATTERN =
      Pattern.compile("\\G[\\s\\\\]*(?!esac\\b)[^)\\n]*\\)");

  private final String code;
  private final String bare;
  private final List<Block> blocks = new ArrayList<>();
  private final Deque<Block> open = new ArrayDeque<>();

  private BlockFinder(String code, String bare) {
    this.code = code;
    this.bare = bare;
  }

  /** The blocks, in the order in which they start. */
  static List<Block> of(Language language, String code, String bare, List<Span> statements) {
    BlockFinder outline = new BlockFinder(code, bare);
    switch (language) {
      case PYTHON -> outline.python(statements);
      case C -> statements.forEach(outline::directive);
      case CMAKE -> statements.forEach(outline::cmake);
      case MAKE -> statements.forEach(outline::make);
      case SHELL, DOCKER -> outline.shell(new Span(0, code.length()));
      default -> {}
    }
    outline.open.forEach(block -> block.end = code.length());
    return outline.blocks;
  }

  private void python(List<Span> statements) {
    Matcher keyword = PYTHON.matcher(bare);
    for (Span statement : statements) {
      int indent = column(statement.start());
      Block sibling = null;
      while (!open.isEmpty() && column(open.element().start) >= indent) {
        sibling = close(statement.start());
      }
      if (!keyword.region(statement.start(), statement.end()).lookingAt()) {
        continue;
      }
      String word = keyword.group(1);
      int colon = Brackets.find(bare, ":", keyword.end(), statement.end());
      String head = code.substring(keyword.end(), colon);
      Kind kind =
          switch (word) {
            case "if", "elif", "case" -> Kind.IF;
            case "else" -> Kind.ELSE;
            case "try" -> Kind.TRY;
            case "except" -> Kind.EXCEPT;
            case "def" -> Kind.FUNCTION;
            case "class" -> Kind.CLASS;
            default -> Kind.OTHER;
          };
      if (kind == Kind.FUNCTION || kind == Kind.CLASS) {
        head = head.replaceFirst("(?s)[(\\[].*", "");
      }
      boolean continues = word.startsWith("e") || word.equals("finally") || word.equals("case");
      Span header = new Span(statement.start(), Math.min(colon + 1, statement.end()));
      begin(kind, head, header, continues ? sibling : null);
    }
  }

  private int column(int offset) {
    return offset - code.lastIndexOf('\n', offset - 1);
  }

  private void directive(Span statement) {
    if (bare.charAt(statement.start()) != '#') {
      return;
    }
    Matcher matcher = DIRECTIVE.matcher(bare).region(statement.start(), statement.end());
    if (matcher.lookingAt()) {
      String word = matcher.group(1);
      String condition = code.substring(matcher.end(), statement.end());
      conditional(word, (word.endsWith("ndef") ? "!" : "") + condition, statement);
    }
  }

  private void cmake(Span statement) {
    Matcher matcher = CMAKE.matcher(bare).region(statement.start(), statement.end());
    if (matcher.lookingAt()) {
      String condition = code.substring(matcher.end() - 1, statement.end());
      conditional(matcher.group(1).toLowerCase(Locale.ROOT), condition, statement);
    }
  }

  private void make(Span statement) {
    Matcher matcher = MAKE.matcher(bare).region(statement.start(), statement.end());
    if (!matcher.lookingAt()) {
      shell(statement);
    } else if (matcher.group(1) == null) {
      conditional(matcher.group(2), "", statement);
    } else {
      String condition = code.substring(matcher.end(), statement.end()).strip();
      boolean withEmpty = condition.matches("\\(\\s*,.*|.*,\\s*\\)");
      boolean negated = matcher.group(1).startsWith("ifn") != withEmpty;
      String word = matcher.group().startsWith("else") ? "elif" : "if";
      conditional(word, (negated ? "!" : "") + condition, statement);
    }
  }

  private void shell(Span range) {
    Matcher matcher = SHELL.matcher(bare).region(range.start(), range.end());
    while (matcher.find()) {
      String word = matcher.group(1);
      Span header = new Span(word == null ? matcher.start() : matcher.start(1), matcher.end());
      if (matcher.group(2) != null) {
        begin(Kind.FUNCTION, matcher.group(2), header, null);
      } else if (matcher.group(3) != null) {
        if (!open.isEmpty() && open.element().kind == Kind.FUNCTION) {
          close(matcher.end());
        }
      } else if (word == null) {
        caseArm(matcher.end(), close(matcher.start()));
      } else if (word.equals("case")) {
        int in = after(IN, matcher.end());
        begin(Kind.OTHER, code.substring(matcher.end(), in), new Span(header.start(), in), null);
        caseArm(in, null);
      } else if (word.equals("esac")) {
        closeCase(matcher.start());
      } else {
        int end = word.endsWith("if") ? after(THEN, matcher.end()) : matcher.end();
        String condition = code.substring(matcher.end(), end).replaceFirst(";?\\s*then$", "");
        conditional(word, condition, new Span(header.start(), end));
      }
    }
  }

  private int after(Pattern word, int from) {
    Matcher matcher = word.matcher(bare).region(from, Math.min(bare.length(), from + 2000));
    return matcher.find() ? matcher.end() : from;
  }

  private void caseArm(int from, @Nullable Block previous) {
    Matcher pattern = CASE_PATTERN.matcher(bare);
    if (pattern.find(from)) {
      String head = code.substring(from, pattern.end() - 1);
      begin(Kind.IF, head, new Span(from, pattern.end()), previous);
    }
  }

  /** The last arm needs no double semicolon, so it may still be open. */
  private void closeCase(int offset) {
    Block closed = close(offset);
    if (closed != null && closed.kind == Kind.IF) {
      close(offset);
    }
  }

  private void conditional(String word, String condition, Span header) {
    switch (word) {
      case "endif", "fi" -> close(header.start());
      case "else" -> begin(Kind.ELSE, "", header, close(header.start()));
      default ->
          begin(Kind.IF, condition, header, word.startsWith("el") ? close(header.start()) : null);
    }
  }

  private void begin(Kind kind, String head, Span header, @Nullable Block previous) {
    List<Block> arms = previous == null ? new ArrayList<>() : previous.arms;
    Block block = new Block(kind, head, header, open.size() < DEEPEST ? open.peek() : null, arms);
    arms.add(block);
    blocks.add(block);
    open.push(block);
  }

  private @Nullable Block close(int offset) {
    Block block = open.poll();
    if (block != null) {
      block.end = Math.max(offset, block.start);
    }
    return block;
  }
}
