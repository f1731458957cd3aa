package rocvet.shell.eval;

import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import rocvet.shell.Word;

/** Answers {@code test}, {@code [ ]} and {@code [[ ]]}. */
final class Condition {
  private static final int LONGEST = 200;
  private static final Set<String> NUMERIC = Set.of("-eq", "-ne", "-lt", "-le", "-gt", "-ge");
  private static final Set<String> OTHER =
      Set.of("=", "==", "!=", "<", ">", "=~", "-nt", "-ot", "-ef");

  private final Interpreter shell;
  private final List<Operand> operands;
  private final boolean doubled;
  private int at;
  private boolean failed;

  /** The sign is its text if that can be an operator. */
  private record Operand(String text, String pattern, String sign) {}

  private Condition(Interpreter shell, List<Operand> operands, boolean doubled) {
    this.shell = shell;
    this.operands = operands;
    this.doubled = doubled;
  }

  static Truth ofArguments(Interpreter shell, List<String> words) {
    if (words.stream().anyMatch(Unknown::mayBeSeveral)) {
      return Truth.UNKNOWN;
    }
    List<Operand> operands =
        words.stream().map(word -> new Operand(word, Wildcards.escape(word), word)).toList();
    return words.isEmpty() ? Truth.FALSE : new Condition(shell, operands, false).answer();
  }

  static Truth ofWords(Interpreter shell, List<Word> words) {
    List<Operand> operands =
        words.stream()
            .map(
                word -> {
                  List<Expander.Piece> pieces = shell.expander().pieces(word, false);
                  return new Operand(
                      Expander.text(pieces), Expander.pattern(pieces), word.written());
                })
            .toList();
    return new Condition(shell, operands, true).answer();
  }

  private Truth answer() {
    Truth answer = operands.size() > LONGEST ? Truth.UNKNOWN : any();
    return failed || at < operands.size() ? Truth.UNKNOWN : answer;
  }

  private Truth any() {
    Truth answer = all();
    while (take(doubled ? "||" : "-o")) {
      answer = answer.or(all());
    }
    return answer;
  }

  private Truth all() {
    Truth answer = one();
    while (take(doubled ? "&&" : "-a")) {
      answer = answer.and(one());
    }
    return answer;
  }

  private Truth one() {
    int left = operands.size() - at;
    if (left == 0) {
      failed = true;
      return Truth.UNKNOWN;
    }
    Operand first = operands.get(at);
    String second = left > 2 ? operands.get(at + 1).sign() : "";
    if (NUMERIC.contains(second) || OTHER.contains(second)) {
      at += 3;
      return binary(first.text(), second, operands.get(at - 1));
    }
    if (left > 1 && take("!")) {
      return one().not();
    }
    if (left > 1 && take("(")) {
      Truth inner = any();
      failed |= !take(")");
      return inner;
    }
    at++;
    return left > 1 && first.sign().matches("-[A-Za-z]")
        ? unary(first.sign().charAt(1), operands.get(at++).text())
        : unary('n', first.text());
  }

  private Truth unary(char kind, String text) {
    return switch (kind) {
      case 'n' -> Expander.isEmpty(text).not();
      case 'z' -> Expander.isEmpty(text);
      case 'v' -> Expander.isName(text) ? Expander.isSet(shell.lookUp(text)) : Truth.UNKNOWN;
      case 't', 'o', 'R' -> Truth.UNKNOWN;
      default ->
          FileView.resolve(shell.state(), text)
              .map(path -> shell.files().test(kind, path))
              .orElse(text.isEmpty() ? Truth.FALSE : Truth.UNKNOWN);
    };
  }

  private Truth binary(String left, String operator, Operand right) {
    if (NUMERIC.contains(operator)) {
      OptionalLong one = Arithmetic.number(left);
      OptionalLong other = Arithmetic.number(right.text());
      return one.isPresent() && other.isPresent()
          ? Truth.of(Arithmetic.holds(operator, one.getAsLong(), other.getAsLong()))
          : Truth.UNKNOWN;
    }
    return switch (operator) {
      case "=", "==" -> new Wildcards(right.pattern(), shell.budget()).test(left);
      case "!=" -> new Wildcards(right.pattern(), shell.budget()).test(left).not();
      default -> Truth.UNKNOWN;
    };
  }

  private boolean take(String sign) {
    boolean there = at < operands.size() && operands.get(at).sign().equals(sign);
    at += there ? 1 : 0;
    return there;
  }
}
