package rocvet.snapshot;

import java.util.List;
import org.jspecify.annotations.Nullable;
import rocvet.findings.Severity;
import rocvet.findings.Verdict;

/**
 * What {@code rocvet test} came to on the machine. Unlike the facts, it cannot be judged again.
 *
 * @param faults the errors and warnings that it named
 */
public record TestRecord(Verdict verdict, List<Ran> steps, List<Fault> faults) {
  /**
   * One step, in the words of {@code rocvet test --json}.
   *
   * @param device null for a step that is on no one device
   * @param pkg the add-on that it imports; null for other steps
   */
  public record Ran(
      String name, @Nullable String device, @Nullable String pkg, String result, String detail) {
    public boolean failed() {
      return !result.equals("pass") && !result.equals("skipped");
    }

    /** "matmul on cuda:0". */
    public String label() {
      return (pkg == null ? name : "import of " + pkg) + (device == null ? "" : " on " + device);
    }
  }

  /** A finding's first line. */
  public record Fault(String id, Severity severity, String summary) {}
}
