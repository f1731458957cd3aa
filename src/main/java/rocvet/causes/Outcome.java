package rocvet.causes;

import java.util.List;
import java.util.stream.Stream;
import rocvet.findings.Finding;

/** What a cause makes of the facts. */
public sealed interface Outcome {

  /** The fault is there. */
  record Present(List<Finding> findings) implements Outcome {}

  /** It is not, for this reason. */
  record Absent(String reason) implements Outcome {}

  /**
   * The facts do not say, for this reason.
   *
   * @param crashed whether the reason is a fault of rocvet's own
   */
  record Unknown(String reason, boolean crashed) implements Outcome {}

  static Outcome present(Finding finding) {
    return new Present(List.of(finding));
  }

  static Outcome absent(String reason) {
    return new Absent(reason);
  }

  static Outcome unknown(String reason) {
    return new Unknown(reason, false);
  }

  /** Present with these findings or, if there are none, absent for that reason. */
  static Outcome of(List<Finding> findings, String otherwise) {
    return findings.isEmpty() ? absent(otherwise) : new Present(List.copyOf(findings));
  }

  default List<Finding> findings() {
    return List.of();
  }

  /** What that cause makes of the facts. One that throws costs only its own answer. */
  static Outcome judged(Cause cause, CauseContext context) {
    try {
      return cause.judge(context);
    } catch (RuntimeException e) {
      return new Unknown("rocvet's own check failed with " + e + "; please report that", true);
    }
  }

  /** For a cause with two halves, which is absent only if both are. */
  default Outcome and(Outcome other) {
    List<Finding> both = Stream.concat(findings().stream(), other.findings().stream()).toList();
    if (!both.isEmpty()) {
      return new Present(both);
    }
    return other instanceof Unknown ? other : this;
  }
}
