package rocvet.trial;

import java.time.Duration;
import java.util.Locale;
import rocvet.facts.Secrets;

/**
 * How a step ended.
 *
 * @param detail one line: what was seen, what went wrong, or why it was skipped
 * @param output the start and the end of what was printed during a step that failed
 */
public record StepResult(
    PendingStep task, Ending ending, Duration time, String detail, String output) {
  /** A child may print a credential, as pip's index URL. */
  public StepResult {
    detail = Secrets.cut(detail);
    output = Secrets.cut(output);
  }

  /** Wrong numbers are a failure that needs no error. */
  public enum Ending {
    PASS,
    FAIL,
    WRONG,
    CRASH,
    TIMEOUT,
    SKIPPED;

    @Override
    public String toString() {
      return this == WRONG ? "fail" : name().toLowerCase(Locale.ROOT);
    }
  }

  static StepResult skipped(PendingStep task, String reason) {
    return new StepResult(task, Ending.SKIPPED, Duration.ZERO, reason, "");
  }

  public StepKind kind() {
    return task.kind();
  }

  public boolean passed() {
    return ending == Ending.PASS;
  }

  public boolean failed() {
    return ending != Ending.PASS && ending != Ending.SKIPPED;
  }

  /** "matmul on cuda:0 crashed". */
  public String headline() {
    return task
        + switch (ending) {
          case PASS -> " passed";
          case FAIL -> " failed";
          case WRONG -> " gave wrong numbers";
          case CRASH -> " crashed";
          case TIMEOUT -> " did not finish";
          case SKIPPED -> " was skipped";
        };
  }
}
