package rocvet.trial;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.diagnosis.Catalog;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.diagnosis.Scope;
import rocvet.diagnosis.UnmeasuredSpeed;
import rocvet.facts.Facts;
import rocvet.facts.Gap;
import rocvet.findings.Finding;
import rocvet.findings.Verdict;

/**
 * What a trial came to.
 *
 * @param verdict ok only if torch computed correctly on every device that was asked for
 * @param dropped the overrides that the steps ran without, by variable
 * @param steps in the order in which they ran, without the retries
 * @param findings the causes of the failures, first failure first, and then check's warnings
 * @param disagreements where check or rocminfo said otherwise than the run
 * @param rocminfo null if it is not installed, or only the CPU was tested
 */
public record TrialResult(
    Verdict verdict,
    Map<String, String> dropped,
    List<StepResult> steps,
    List<SeenGpu> gpus,
    List<Finding> findings,
    List<OverrideRetry> retries,
    List<Disagreement> disagreements,
    @Nullable Rocminfo rocminfo,
    List<Gap> unknown) {

  /** With what --speed found, which changes no verdict. */
  public TrialResult withSpeed(Facts measured, IgnoredCauses ignored) {
    Stream<Finding> slow =
        Diagnosis.of(measured, ignored, Scope.NODE).findings().stream()
            .filter(Catalog.GPU_SLOW::is);
    Stream<Gap> failures =
        UnmeasuredSpeed.of(measured.hardware()).stream()
            .map(gap -> Gap.minor(gap.what(), gap.reason(), gap.source()));
    return new TrialResult(
        verdict,
        dropped,
        steps,
        gpus,
        Stream.concat(findings.stream(), slow).toList(),
        retries,
        disagreements,
        rocminfo,
        Stream.concat(unknown.stream(), failures).toList());
  }
}
