package rocvet.causes;

import java.util.Locale;
import rocvet.findings.Finding;
import rocvet.findings.Severity;

/** One way in which PyTorch fails on an AMD GPU: a pure function of the facts. */
public interface Cause {

  Outcome judge(CauseContext context);

  /** The class's name in lower case with hyphens. It is public and permanent. */
  default String id() {
    return getClass().getSimpleName().replaceAll("(?<=.)([A-Z])", "-$1").toLowerCase(Locale.ROOT);
  }

  default Finding.Builder finding(Severity severity, String summary) {
    return Finding.of(id(), severity, summary);
  }

  /** A finding about these GPUs, whose first evidence is what they are. */
  default Finding.Builder finding(GpuGroup group, Severity severity, String summary) {
    return finding(severity, summary).gpus(group.numbers()).seen(group.identity());
  }

  /** A finding whose summary is the package and then these words. */
  default Finding.Builder about(FailingPackage failing, String predicate) {
    return finding(failing.severity(), failing.pkg().label() + " " + predicate)
        .pkg(failing.pkg().name());
  }

  default Finding.Builder error(String summary) {
    return finding(Severity.ERROR, summary);
  }

  default Finding.Builder warning(String summary) {
    return finding(Severity.WARNING, summary);
  }

  default Finding.Builder note(String summary) {
    return finding(Severity.NOTE, summary);
  }
}
