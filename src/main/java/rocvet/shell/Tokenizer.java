package rocvet.shell;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts a script into words and operators. It gets to the end of any text, however damaged. */
public final class Tokenizer {
  /** How deep commands and expansions may stand in each other. */
  public static final int DEEPEST = 40;

  static final String TOO_DEEP = "it is nested more than " + DEEPEST + " deep, which is the limit";

  private static final int LONGEST_CALCULATION = 500;
  private static final List<String> OPERATORS =
      List.of(";;&", ";;", ";&", "&&", "||", "|&", ";", "&", "|", "(", ")");
  private static final List<String> REDIRECTIONS =
      List.of("&>>", "<<<", "<<-", "&>", "<<", ">>", ">&", "<&", ">|", "<>", "<", ">");

  private final Cursor in;
  private final Dialect dialect;
  private final Marks marks;
  private final WordReader words;

  /** The words that end the here-documents which start after this line. */
  private final List<String> hereWords = new ArrayList<>();

  private boolean wantsHereWord;

  public Tokenizer(String text, Dialect dialect, Marks marks) {
    this(text, dialect, marks, 1);
  }

  Tokenizer(String text, Dialect dialect, Marks marks, int firstLine) {
    in = new Cursor(text, firstLine);
    this.dialect = dialect;
    this.marks = marks;
    words = new WordReader(this, in, dialect, marks);
  }

  /** The tokens of one line that stands by itself. */
  public static List<Token> ofLine(String line) {
    Tokenizer tokenizer = new Tokenizer(line, Dialect.LINES, Marks.NONE);
    List<Token> tokens = new ArrayList<>();
    for (Token token = tokenizer.next(); token != null; token = tokenizer.next()) {
      tokens.add(token);
    }
    return tokens;
  }

  /** Null at the end. */
  public @Nullable Token next() {
    skipBlanks();
    if (in.atEnd()) {
      return null;
    }
    int line = in.line();
    boolean hereWord = wantsHereWord;
    wantsHereWord = false;
    if (in.peek(0) == '\n') {
      endLine();
      return new Token.Operator("\n", line);
    }
    if (dialect != Dialect.DATA && startsCalculation(in) && words.mayNest()) {
      return new Token.Calculation(words.calculation(), line);
    }
    Token sign = sign(line);
    if (sign != null) {
      return sign;
    }
    Word word = words.word();
    String end = hereWord ? word.unquoted().replace("\\", "") : "";
    // Elsewhere than in a script, << is as likely to be a shift.
    if (!end.isEmpty() && (dialect == Dialect.SCRIPT || Character.isLetter(end.charAt(0)))) {
      hereWords.add(end);
    }
    return word;
  }

  Node.@Nullable Broken problem() {
    return in.problem();
  }

  /** The tokens up to the parenthesis or backquote that closes what has just been opened. */
  List<Token> until(char close) {
    int line = in.line();
    List<Token> tokens = new ArrayList<>();
    int parentheses = 0;
    int cases = 0;
    for (skipBlanks(); !in.atEnd(); skipBlanks()) {
      if (in.peek(0) == close && (close == '`' || (parentheses == 0 && cases == 0))) {
        in.skip(1);
        return tokens;
      }
      Token token = in.peek(0) == '\n' && dialect != Dialect.SCRIPT ? null : next();
      if (token == null) {
        break;
      }
      // The patterns of a case end in a parenthesis that closes nothing.
      if (token.is("in") && tokens.size() >= 2 && tokens.get(tokens.size() - 2).is("case")) {
        cases++;
      } else if (token.is("esac") && cases > 0) {
        cases--;
      } else if (cases == 0) {
        parentheses += token.is("(") ? 1 : token.is(")") && parentheses > 0 ? -1 : 0;
      }
      tokens.add(token);
    }
    in.complain("a " + (close == '`' ? "backquote" : "parenthesis") + " is never closed", line);
    return tokens;
  }

  /** Whether two parentheses open there that close together, and so are not two subshells. */
  static boolean startsCalculation(Cursor in) {
    if (!in.sees("((")) {
      return false;
    }
    int depth = 0;
    for (int ahead = 2; ahead < LONGEST_CALCULATION && depth < DEEPEST; ahead++) {
      char c = in.peek(ahead);
      if (c == ')' && depth == 0) {
        return in.peek(ahead + 1) == ')';
      }
      depth += c == '(' ? 1 : c == ')' ? -1 : 0;
    }
    return false;
  }

  private @Nullable Token sign(int line) {
    int start = in.offset;
    int digits = Character.isDigit(in.peek(0)) ? Character.isDigit(in.peek(1)) ? 2 : 1 : 0;
    if ("<>&|;()".indexOf(in.peek(digits)) < 0 || words.seesProcess()) {
      return null;
    }
    for (String sign : REDIRECTIONS) {
      if (in.text.startsWith(sign, start + digits) && (digits == 0 || sign.charAt(0) != '&')) {
        in.skip(digits + sign.length());
        boolean here = sign.equals("<<") || sign.equals("<<-");
        wantsHereWord = here && dialect != Dialect.DATA && !marks.isCode(start + digits);
        return new Token.Redirection(in.text.substring(start, in.offset), line);
      }
    }
    for (String sign : OPERATORS) {
      if (in.take(sign)) {
        return new Token.Operator(sign, line);
      }
    }
    return null;
  }

  private void skipBlanks() {
    while (!in.atEnd()) {
      char c = in.peek(0);
      if (c == ' ' || c == '\t' || c == '\r') {
        in.skip(1);
      } else if (c == '#' && (in.peek(-1) <= ' ' || in.peek(-1) == ';')) {
        skipComment();
      } else if (!in.take("\\\n")) {
        return;
      }
    }
  }

  private void skipComment() {
    int start = in.offset;
    boolean withItsLine =
        dialect == Dialect.DOCKERFILE
            && in.text.substring(in.text.lastIndexOf('\n', start) + 1, start).isBlank();
    in.skip(in.lineEnd() - start + (withItsLine ? 1 : 0));
    marks.comment(start, in.offset);
  }

  private void endLine() {
    int end = in.offset;
    in.skip(1);
    for (String last : hereWords) {
      int start = in.offset;
      boolean ended = false;
      while (!ended && !in.atEnd()) {
        String line = in.text.substring(in.offset, in.lineEnd());
        ended = line.strip().equals(last) && !line.startsWith(" ");
        in.skip(line.length() + 1);
      }
      marks.comment(start, in.peek(-1) == '\n' ? Math.max(start, in.offset - 1) : in.offset);
    }
    hereWords.clear();
    if (!words.isInQuotes()) {
      marks.lineEnd(end);
    }
  }
}
