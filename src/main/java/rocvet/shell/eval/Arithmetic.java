package rocvet.shell.eval;

import java.util.List;
import java.util.OptionalLong;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Sums and comparisons of decimal numbers. What one of them assigns becomes unknown. */
final class Arithmetic {
  private static final int LONGEST = 200;
  private static final Pattern TOKEN = Pattern.compile("\\w++|[<>=!]=|&&|\\|\\||\\*\\*|<<|>>|\\S");
  private static final Pattern ASSIGNED =
      Pattern.compile(
          "\\b([A-Za-z_]\\w*+) *+(?:\\+\\+|--|(?:[-+*/%&|^]|<<|>>)?=(?!=))"
              + "|(?:\\+\\+|--) *+([A-Za-z_]\\w*+)");
  private static final Pattern NUMBER = Pattern.compile("-?(?:0|[1-9][0-9]{0,17})");
  private static final List<List<String>> LEVELS =
      List.of(
          List.of("||"),
          List.of("&&"),
          List.of("==", "!="),
          List.of("<", ">", "<=", ">="),
          List.of("+", "-"),
          List.of("*", "/", "%"));

  private final State state;
  private final List<String> tokens;
  private int at;
  private boolean failed;

  private Arithmetic(State state, String text) {
    this.state = state;
    tokens = TOKEN.matcher(text).results().map(MatchResult::group).toList();
  }

  static OptionalLong evaluate(State state, String text, Place place) {
    List<MatchResult> assigned = ASSIGNED.matcher(text).results().toList();
    for (MatchResult match : assigned) {
      state.assign(match.group(match.group(1) == null ? 2 : 1), Unknown.TEXT, place);
    }
    if (!assigned.isEmpty() || text.length() > LONGEST) {
      return OptionalLong.empty();
    }
    Arithmetic sum = new Arithmetic(state, text);
    long value = sum.level(0);
    return sum.failed || sum.at < sum.tokens.size() ? OptionalLong.empty() : OptionalLong.of(value);
  }

  /** Only in the form that means the same to every command. */
  static OptionalLong number(String text) {
    return NUMBER.matcher(text).matches()
        ? OptionalLong.of(Long.parseLong(text))
        : OptionalLong.empty();
  }

  private long level(int level) {
    if (level == LEVELS.size()) {
      return operand();
    }
    long value = level(level + 1);
    while (at < tokens.size() && LEVELS.get(level).contains(tokens.get(at))) {
      String operator = tokens.get(at++);
      value = apply(operator, value, level(level + 1));
    }
    return value;
  }

  private long apply(String operator, long left, long right) {
    failed |= right == 0 && "/%".contains(operator);
    return switch (operator) {
      case "+" -> left + right;
      case "-" -> left - right;
      case "*" -> left * right;
      case "/" -> right == 0 ? 0 : left / right;
      case "%" -> right == 0 ? 0 : left % right;
      default -> holds(operator, left, right) ? 1 : 0;
    };
  }

  static boolean holds(String operator, long left, long right) {
    return switch (operator) {
      case "||" -> left != 0 || right != 0;
      case "&&" -> left != 0 && right != 0;
      case "==", "-eq" -> left == right;
      case "!=", "-ne" -> left != right;
      case "<", "-lt" -> left < right;
      case ">", "-gt" -> left > right;
      case "<=", "-le" -> left <= right;
      default -> left >= right;
    };
  }

  private long operand() {
    String token = at < tokens.size() ? tokens.get(at++) : "";
    return switch (token) {
      case "-" -> -operand();
      case "!" -> operand() == 0 ? 1 : 0;
      case "(" -> {
        long value = level(0);
        failed |= at >= tokens.size() || !tokens.get(at++).equals(")");
        yield value;
      }
      default -> {
        OptionalLong value = number(Expander.isName(token) ? state.value(token) : token);
        failed |= value.isEmpty();
        yield value.orElse(0);
      }
    };
  }
}
