package rocvet.commands.check;

import java.util.List;
import java.util.Objects;
import rocvet.causes.CauseContext;
import rocvet.diagnosis.Diagnosis;
import rocvet.facts.Facts;
import rocvet.facts.Gap;
import rocvet.findings.Verdict;
import rocvet.output.Screen;
import rocvet.runtime.Device;
import rocvet.text.Words;

/**
 * How a check with no error and no warning ends: what that means, and what to type next.
 *
 * @param lead the words before the command
 */
public record NoFault(String verdict, String lead, String command) {
  /** What was judged, which decides where a test would have to run. */
  public enum Subject {
    SHELL,
    SCRIPT,
    SNAPSHOT
  }

  public static NoFault of(Diagnosis diagnosis, Subject subject) {
    Facts facts = diagnosis.facts();
    CauseContext context = new CauseContext(facts, diagnosis.prediction());
    String where = where(facts, subject);
    String test = "rocvet test" + (facts.origin().image() == null ? context.pythonOption() : "");
    if (diagnosis.verdict() != Verdict.UNKNOWN) {
      String gpus = hasIgnoredError(diagnosis) ? "" : gpus(context);
      return gpus.isEmpty()
          ? new NoFault("No fault found.", "To test PyTorch" + where + ":", test)
          : new NoFault("PyTorch should work on " + gpus + ".", "To prove it" + where + ":", test);
    }
    String verdict = "No fault found, but too much is unknown to say that PyTorch will work.";
    String next = subject == Subject.SNAPSHOT ? "Next, on that machine:" : "Next:";
    return diagnosis.unknown().stream()
        .filter(Gap::decisive)
        .map(Gap::command)
        .filter(Objects::nonNull)
        .findFirst()
        .map(command -> new NoFault(verdict, next, command))
        .orElse(
            facts.python().environment() == null
                ? new NoFault(verdict, "To find a Python with PyTorch" + where + ":", "rocvet envs")
                : new NoFault(verdict, "To find out" + where + ":", test));
  }

  void write(Screen screen) {
    screen.paragraph("", verdict);
    screen.next(lead, command);
  }

  private static String where(Facts facts, Subject subject) {
    if (facts.origin().image() != null) {
      return ", inside the container";
    }
    if (subject == Subject.SCRIPT) {
      return ", add this to the script";
    }
    if (!facts.assumed().isEmpty()) {
      return ", on a machine with that GPU";
    }
    return subject == Subject.SNAPSHOT || facts.origin().nodeFile() != null
        ? ", on that machine"
        : "";
  }

  /** An error that --ignore silenced still keeps PyTorch from working. */
  private static boolean hasIgnoredError(Diagnosis diagnosis) {
    return diagnosis.outcomes().values().stream()
        .flatMap(outcome -> outcome.findings().stream())
        .anyMatch(finding -> finding.isError() && !finding.aboutBuilds());
  }

  /** Empty where PyTorch would use none. */
  private static String gpus(CauseContext context) {
    List<Device> used =
        context.inUse().stream().filter(device -> device.fate() == Device.Fate.VISIBLE).toList();
    if (used.isEmpty() || context.facts().stack().isEmpty()) {
      return "";
    }
    if (context.isAssumed()) {
      return Words.and(context.facts().assumed());
    }
    return "your "
        + (used.size() == 1
            ? used.getFirst().gpu().shortName().orElse("GPU")
            : used.size() + " GPUs");
  }
}
