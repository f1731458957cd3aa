package rocvet.trial;

import java.util.List;
import java.util.Set;
import rocvet.causes.Catalog;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.findings.Area;
import rocvet.findings.Finding;
import rocvet.findings.Severity;

/** Which of check's findings a run has refuted, and which still stand. */
final class CheckFindingsReview {
  private static final Set<String> NO_TORCH = Set.of("torch-missing", "no-matching-wheel");

  /** An import shows whether an add-on loads, but not whether its kernels run. */
  private static final Set<String> SHOWN_BY_IMPORT =
      Set.of(
          "glibc-too-old",
          "old-libstdcxx",
          "executable-stack",
          "rocm-library-missing",
          "library-missing",
          "cxx11-abi-mismatch",
          "extension-torch-mismatch",
          "undefined-symbol");

  private final Diagnosis check;
  private final ObservedGpus observed;
  private final List<StepResult> steps;
  private final StepDevice place;

  CheckFindingsReview(
      Diagnosis check, ObservedGpus observed, List<StepResult> steps, StepDevice place) {
    this.check = check;
    this.observed = observed;
    this.steps = steps;
    this.place = place;
  }

  /** The errors whose steps all ran, and passed. */
  List<Finding> refuted() {
    return check.findings().stream().filter(this::isRefuted).toList();
  }

  /** The other errors, and the warnings, which a few small kernels cannot refute. */
  List<Finding> standing(List<Finding> reported, IgnoredCauses ignored) {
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
    return place.equals(StepDevice.CPU)
        ? NO_TORCH.contains(finding.id()) && check.facts().python().torchAbsent()
        : isAbout(finding, place);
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
    return finding.isError() && !tests.isEmpty() && tests.stream().allMatch(StepResult::passed);
  }

  private boolean tests(StepResult step, Finding finding) {
    if (finding.pkg() != null && !finding.pkg().equals("torch")) {
      return SHOWN_BY_IMPORT.contains(finding.id()) && finding.pkg().equals(step.task().pkg());
    }
    if (SHOWN_BY_IMPORT.contains(finding.id())) {
      return step.kind() == StepKind.TORCH_IMPORT;
    }
    boolean torchComputes = !step.kind().isHip() && step.kind().computes();
    Area area = Catalog.require(finding.id()).area();
    // HIP alone can refute what is said of the GPU and its driver, but nothing said of torch.
    boolean bears =
        (area == Area.GPU || area == Area.DRIVER)
            ? step.ending() != StepResult.Ending.SKIPPED
                && (torchComputes || FailureClassifier.predicts(finding, step))
            : torchComputes;
    return bears && isAbout(finding, step.task().place());
  }
}
