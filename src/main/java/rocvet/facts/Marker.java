package rocvet.facts;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The condition of a requirement, judged for the only platform that has ROCm wheels. */
final class Marker {
  private static final Pattern TOKEN =
      Pattern.compile("'[^']*+'|\"[^\"]*+\"|[()]|[=!<>~]++|not\\s++in\\b|[\\w.]++");
  private static final int MOST_TOKENS = 500;

  private final Deque<String> tokens;
  private final @Nullable Version python;
  private final String extra;

  private Marker(List<String> tokens, @Nullable Version python, String extra) {
    this.tokens = new ArrayDeque<>(tokens);
    this.python = python;
    this.extra = extra;
  }

  /** A term that cannot be judged holds: a package too many does less harm than one too few. */
  static boolean holds(String text, @Nullable Version python, String extra) {
    List<String> tokens =
        TOKEN.matcher(text).results().limit(MOST_TOKENS).map(MatchResult::group).toList();
    return new Marker(tokens, python, extra).any();
  }

  private boolean any() {
    boolean result = all();
    while (takes("or")) {
      result |= all();
    }
    return result;
  }

  private boolean all() {
    boolean result = term();
    while (takes("and")) {
      result &= term();
    }
    return result;
  }

  private boolean term() {
    if (takes("(")) {
      boolean inner = any();
      takes(")");
      return inner;
    }
    String first = next();
    String operator = next();
    String second = next();
    String left = value(first);
    String right = value(second);
    if (left == null || right == null) {
      return true;
    }
    if (first.equals("extra") || second.equals("extra")) {
      left = PythonPackage.normalName(left);
      right = PythonPackage.normalName(right);
    }
    if (operator.endsWith("in")) {
      return right.contains(left) == operator.equals("in");
    }
    PackageVersion version = PackageVersion.parse(left).orElse(null);
    return (version != null && (first + second).contains("_version"))
        ? version.meets(operator, right)
        : left.equals(right) != operator.equals("!=");
  }

  private @Nullable String value(String token) {
    if (token.startsWith("'") || token.startsWith("\"")) {
      return token.substring(1, token.length() - 1);
    }
    return switch (token.replace('.', '_')) {
      case "extra" -> extra;
      case "os_name" -> "posix";
      case "sys_platform" -> "linux";
      case "platform_system" -> "Linux";
      case "platform_machine" -> "x86_64";
      case "implementation_name" -> "cpython";
      case "platform_python_implementation" -> "CPython";
      case "python_version" -> python == null ? null : python.series().toString();
      case "python_full_version", "implementation_version" -> Objects.toString(python, null);
      default -> null;
    };
  }

  private String next() {
    return Objects.requireNonNullElse(tokens.poll(), "");
  }

  private boolean takes(String word) {
    return word.equals(tokens.peek()) && tokens.poll() != null;
  }
}
