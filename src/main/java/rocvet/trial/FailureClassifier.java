package rocvet.trial;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.causes.CauseContext;
import rocvet.causes.FailingPackage;
import rocvet.diagnosis.Catalog;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.diagnosis.Trait;
import rocvet.facts.PythonPackage;
import rocvet.facts.Variables;
import rocvet.findings.Area;
import rocvet.findings.Finding;
import rocvet.findings.Severity;
import rocvet.logs.Explainer;
import rocvet.logs.Explanation;
import rocvet.logs.LogReader;
import rocvet.logs.LogReading;
import rocvet.runtime.Device;

/** Names the causes of a step's failure, from what it printed and from what check found. */
final class FailureClassifier {
  private final Diagnosis check;
  private final ObservedGpus observed;
  private final Duration limit;

  /**
   * A cause of one step's failure.
   *
   * @param lacksKernels whether the failure is for want of code for the GPU
   */
  record Failure(StepResult step, Finding finding, @Nullable Integer gpu, boolean lacksKernels) {}

  FailureClassifier(Diagnosis check, ObservedGpus observed, Duration limit) {
    this.check = check;
    this.observed = observed;
    this.limit = limit;
  }

  /** At least one, root first. */
  List<Failure> of(StepResult step) {
    Integer gpu = observed.identify(step.task().device()).map(Device::number).orElse(null);
    LogReading reading = read(step.output());
    List<Finding> findings = causes(step, gpu, reading);
    boolean lacksKernels =
        Stream.concat(
                findings.stream().map(Catalog::of),
                reading.candidates().stream()
                    .filter(each -> each.severity() == Severity.ERROR)
                    .map(LogReading.Candidate::cause))
            .anyMatch(FailureClassifier::isShownByTheRun);
    return findings.stream().map(finding -> new Failure(step, finding, gpu, lacksKernels)).toList();
  }

  private List<Finding> causes(StepResult step, @Nullable Integer gpu, LogReading reading) {
    List<Finding> concerning =
        check.findings().stream().filter(finding -> concerns(finding, step, gpu)).toList();
    if (step.ending() == StepResult.Ending.WRONG) {
      boolean onGpu = step.task().device() instanceof StepDevice.OnGpu;
      Stream<Finding> roots =
          step.kind().joinsGpus()
              ? Stream.of(FallbackFindings.betweenGpus(step))
              : concerning.stream().filter(each -> onGpu && Catalog.WRONG_GFX_OVERRIDE.is(each));
      return Stream.concat(roots, Stream.of(FallbackFindings.wrongNumbers(step, check.facts())))
          .toList();
    }
    List<Finding> predicted =
        concerning.stream()
            .filter(each -> predicts(each, step) && !failedOtherwise(each, step, reading))
            .toList();
    Explanation explanation = Explainer.explain(reading, Optional.of(check), IgnoredCauses.NOTHING);
    List<Finding> confirmed =
        explanation.findings().stream()
            .filter(Explanation.Explained::isConfirmed)
            .map(Explanation.Explained::finding)
            .filter(finding -> finding.isError() && concerns(finding, step, gpu))
            .toList();
    if (!confirmed.isEmpty()) {
      return confirmed;
    }
    // A message that names its own cause outranks a prediction; one of having no GPU names none.
    Optional<Finding> namedInOutput = namedInOutput(reading, explanation);
    boolean exact =
        namedInOutput.isPresent()
            && step.kind().computes()
            && !isShownByTheRun(Catalog.of(namedInOutput.get()));
    if (!predicted.isEmpty() && !exact) {
      return predicted;
    }
    return List.of(
        namedInOutput.orElseGet(
            () -> FallbackFindings.of(step, CauseContext.of(check.facts()), limit)));
  }

  /** An import can stop at an error of its own before it reaches what check says will not load. */
  private boolean failedOtherwise(Finding finding, StepResult step, LogReading reading) {
    Catalog cause = Catalog.of(finding);
    if (!cause.has(Trait.SHOWN_BY_IMPORT)
        || step.ending() != StepResult.Ending.FAIL
        || (step.kind() != StepKind.TORCH_IMPORT && step.kind() != StepKind.ADD_ON)) {
      return false;
    }
    List<String> named = reading.facts().missingLibraries();
    if (!named.isEmpty()) {
      return FailingPackage.where(check.facts(), (found, _) -> found.name().equals(finding.pkg()))
          .stream()
          .allMatch(failing -> failing.missing(named::contains).isEmpty());
    }
    return !step.output().contains(".so")
        && reading.candidates().stream().noneMatch(each -> each.cause().has(Trait.LOAD_FAILURE));
  }

  /** The likeliest cause that the output names, and that the facts do not rule out. */
  private Optional<Finding> namedInOutput(LogReading reading, Explanation checked) {
    Set<Catalog> out =
        checked.ruledOut().stream().map(Explanation.RuledOut::cause).collect(Collectors.toSet());
    // Unlike a log's, a trial's variables are known.
    boolean overridden =
        check.facts().variables().values().keySet().stream()
            .anyMatch(name -> name.startsWith(Variables.OVERRIDE));
    return Explainer.explain(reading, Optional.empty(), IgnoredCauses.NOTHING).findings().stream()
        .map(Explanation.Explained::finding)
        .filter(
            finding ->
                finding.isError()
                    && (overridden || !Catalog.of(finding).has(Trait.ABOUT_THE_OVERRIDE)))
        .filter(
            finding -> isShownByTheRun(Catalog.of(finding)) || !out.contains(Catalog.of(finding)))
        .findFirst()
        // The advice for a log is to run check, which has been done.
        .filter(finding -> !Catalog.NO_GPU_VISIBLE.is(finding));
  }

  /** An iGPU without kernels can break the card beside it too. */
  private static boolean concerns(Finding finding, StepResult step, @Nullable Integer gpu) {
    String pkg = step.task().pkg();
    return (gpu == null
            || finding.gpus().isEmpty()
            || finding.gpus().contains(gpu)
            || Catalog.IGPU_SELECTED.is(finding))
        && (pkg == null
            || finding.pkg() == null
            || finding.pkg().equals("torch")
            || PythonPackage.normalName(finding.pkg()).equals(PythonPackage.normalName(pkg)));
  }

  /** Whether check's finding would make this step fail. */
  static boolean predicts(Finding finding, StepResult step) {
    Catalog cause = Catalog.of(finding);
    StepKind kind = step.kind();
    Area area = cause.area();
    boolean onGpu = step.task().device() instanceof StepDevice.OnGpu;
    if (!finding.isError()) {
      return onGpu
          && finding.severity() == Severity.WARNING
          && Set.of(Catalog.IGPU_SELECTED, Catalog.WRONG_GFX_OVERRIDE, Catalog.FIRMWARE_KNOWN_BAD)
              .contains(cause);
    }
    if (kind.countsGpus()) {
      return area == Area.DRIVER
          || (area == Area.GPU
              && (!cause.has(Trait.HEALTH) || cause.has(Trait.HIDES_THE_GPU))
              && !Set.of(Catalog.IGPU_SELECTED, Catalog.APU_MEMORY_LIMIT).contains(cause))
          || cause.has(Trait.STOPS_THE_RUNTIME)
          || (kind == StepKind.TORCH_DEVICES && cause.has(Trait.NOT_ROCM));
    }
    if (kind == StepKind.ADD_ON) {
      return Objects.equals(finding.pkg(), step.task().pkg());
    }
    if (kind == StepKind.HIP_RUNTIME || kind == StepKind.TORCH_IMPORT) {
      return cause == Catalog.ROCM_SDK_WHEEL_MISMATCH
          || ("torch".equals(finding.pkg()) && area != Area.KERNELS && !cause.has(Trait.NOT_ROCM));
    }
    return onGpu
        && (cause.has(Trait.FAILS_ANY_KERNEL)
            || (cause.has(Trait.FAILS_TORCH_KERNELS)
                && (!kind.isHip() || kind == StepKind.HIP_SGEMM))
            || (cause == Catalog.ROCBLAS_KERNELS_MISSING
                && (kind == StepKind.HIP_SGEMM
                    || StepKind.MATMUL.through(StepKind.BACKWARD).contains(kind))));
  }

  /** The run shows a want of kernels for itself, whatever the files say. It runs no add-on's. */
  static boolean isShownByTheRun(Catalog cause) {
    return cause.has(Trait.LACKS_KERNELS) && cause != Catalog.EXTENSION_KERNELS_MISSING;
  }

  private static LogReading read(String output) {
    try {
      // The first line keeps stray bytes from being taken for an archive or another encoding.
      return LogReader.read(
          new ByteArrayInputStream(
              ("output:\n" + output.replace('\0', ' ')).getBytes(StandardCharsets.UTF_8)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
