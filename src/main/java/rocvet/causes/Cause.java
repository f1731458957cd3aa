package rocvet.causes;

import rocvet.findings.Finding;
import rocvet.findings.Severity;

/** One way in which PyTorch fails on an AMD GPU: a pure function of the facts. */
public interface Cause {

  Outcome judge(CauseContext context);

  /** The class's name in lower case with hyphens. It is public and permanent. */
  default String id() {
    StringBuilder id = new StringBuilder();
    for (char letter : getClass().getSimpleName().toCharArray()) {
      id.append(Character.isUpperCase(letter) && !id.isEmpty() ? "-" : "")
          .append(Character.toLowerCase(letter));
    }
    return id.toString();
  }

  default Finding.Builder finding(Severity severity, String summary) {
    return Finding.of(id(), severity, summary);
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
