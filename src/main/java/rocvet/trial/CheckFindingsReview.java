package rocvet.trial;

import java.util.List;
import java.util.Set;
import rocvet.diagnosis.Catalog;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.diagnosis.Trait;
import rocvet.findings.Area;
import rocvet.findings.Finding;
import rocvet.findings.Severity;

/** Which of check's findings a run has refuted, and which still stand. */
final class CheckFindingsReview {
  private static final Set<Catalog> NO_TORCH =
      Set.of(Catalog.TORCH_MISSING, Catalog.NO_MATCHING_WHEEL);

  private final Diagnosis check;
  private final ObservedGpus observed;
  private final List<StepResult> steps;
  private final StepDevice device;

  CheckFindingsReview(
      Diagnosis check, ObservedGpus observed, List<StepResult> steps, StepDevice device) {
    this.check = check;
    this.observed = observed;
    this.steps = steps;
    this.device = device;
  }

  /** The errors whose steps all ran, and passed. */
  List<Finding> refuted() {
    return check.findings().stream().filter(this::isRefuted).toList();
  }

  /** The other errors, and the warnings, which a few small kernels cannot refute. */
  List<Finding> unrefuted(List<Finding> reported, IgnoredCauses ignored) {
    return check.findings().stream()
        .filter(finding -> finding.severity() != Severity.NOTE && wasAskedAbout(finding))
        .filter(finding -> !isRefuted(finding) && !ignored.silences(finding))
        .filter(finding -> reported.stream().noneMatch(other -> repeats(finding, other)))
        .toList();
  }

  private static boolean repeats(Finding finding, Finding reported) {
    return finding.id().equals(reported.id())
        && (finding.pkg() == null || finding.pkg().equals(reported.pkg()))
        && reported.gpus().containsAll(finding.gpus());
  }

  private boolean wasAskedAbout(Finding finding) {
    return device.equals(StepDevice.CPU)
        ? (NO_TORCH.contains(Catalog.of(finding)) && check.facts().python().torchAbsent())
            || awaitsFailedImport(finding)
        : isAbout(finding, device);
  }

  /** An import that stopped at another error will meet this one next. */
  private boolean awaitsFailedImport(Finding finding) {
    return Catalog.of(finding).has(Trait.SHOWN_BY_IMPORT)
        && steps.stream().anyMatch(step -> step.failed() && tests(step, finding));
  }

  private boolean isAbout(Finding finding, StepDevice where) {
    return finding.gpus().isEmpty()
        || observed
            .identify(where)
            .map(device -> finding.gpus().contains(device.number()))
            .orElse(true);
  }

  private boolean isRefuted(Finding finding) {
    List<StepResult> tests = steps.stream().filter(step -> tests(step, finding)).toList();
    return finding.isError()
        && !Catalog.of(finding).has(Trait.HEALTH)
        && !tests.isEmpty()
        && tests.stream().allMatch(StepResult::passed);
  }

  private boolean tests(StepResult step, Finding finding) {
    if (finding.pkg() != null && !finding.pkg().equals("torch")) {
      return Catalog.of(finding).has(Trait.SHOWN_BY_IMPORT)
          && finding.pkg().equals(step.task().pkg());
    }
    if (Catalog.of(finding).has(Trait.SHOWN_BY_IMPORT)) {
      return step.kind() == StepKind.TORCH_IMPORT;
    }
    boolean torchComputes = !step.kind().isHip() && step.kind().computes();
    Area area = Catalog.of(finding).area();
    // HIP alone can refute what is said of the GPU and its driver, but nothing said of torch.
    boolean bears =
        (area == Area.GPU || area == Area.DRIVER)
            ? step.ending() != StepResult.Ending.SKIPPED
                && (torchComputes || FailureClassifier.predicts(finding, step))
            : torchComputes;
    return bears && isAbout(finding, step.task().device());
  }
}
