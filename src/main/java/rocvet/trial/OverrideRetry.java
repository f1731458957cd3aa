package rocvet.trial;

import rocvet.findings.Remedy;
import rocvet.text.Words;

/** A step that lacked kernels, run again after these changes to the override. */
public record OverrideRetry(StepResult step, Remedy remedy) {
  public boolean cured() {
    return step.passed();
  }

  /** "with HSA_OVERRIDE_GFX_VERSION=10.3.0". */
  public String change() {
    return Words.and(
        remedy.actions().stream()
            .map(
                action ->
                    action
                        .command()
                        .replaceFirst("^export", "with")
                        .replaceFirst("^unset", "without"))
            .toList());
  }
}
