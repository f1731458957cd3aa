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
import rocvet.causes.Catalog;
import rocvet.causes.CauseContext;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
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
  /** The run shows these for itself, whatever the files say. */
  static final Set<String> KERNELS_MISSING =
      ids(
          "torch-kernels-missing rocblas-kernels-missing hipblaslt-kernels-missing"
              + " fused-attention-unavailable");

  private static final Set<String> OF_THE_RUNTIME =
      ids(
          "runtime-too-old malformed-gfx-override visible-devices-conflict"
              + " rocm-sdk-wheel-mismatch");
  private static final Set<String> OF_THE_BUILD = ids("cpu-wheel cuda-wheel");

  /** These can fail any kernel, and in any way: with a message, a bare signal or a hang. */
  private static final Set<String> OF_ANY_KERNEL =
      ids(
          "wrong-gfx-override igpu-selected gpu-too-old firmware-known-bad kernel-too-old"
              + " no-pcie-atomics mixed-rocm-libraries");

  private static final Set<String> OF_TORCHS_KERNELS =
      ids("torch-kernels-missing rocm-sdk-wheel-mismatch space-in-path");

  private final Diagnosis check;
  private final ObservedGpus observed;
  private final Duration limit;

  /**
   * A cause of one step's failure.
   *
   * @param lacksKernels whether the failure is for want of code for the GPU
   */
  record Charge(StepResult step, Finding finding, @Nullable Integer gpu, boolean lacksKernels) {}

  FailureClassifier(Diagnosis check, ObservedGpus observed, Duration limit) {
    this.check = check;
    this.observed = observed;
    this.limit = limit;
  }

  /** At least one, root first. */
  List<Charge> of(StepResult step) {
    Integer gpu = observed.identify(step.task().place()).map(Device::number).orElse(null);
    LogReading reading = read(step.output());
    List<Finding> findings = causes(step, gpu, reading);
    boolean lacksKernels =
        Stream.concat(
                findings.stream().map(Finding::id),
                reading.candidates().stream()
                    .filter(each -> each.severity() == Severity.ERROR)
                    .map(LogReading.Candidate::id))
            .anyMatch(KERNELS_MISSING::contains);
    return findings.stream().map(finding -> new Charge(step, finding, gpu, lacksKernels)).toList();
  }

  private List<Finding> causes(StepResult step, @Nullable Integer gpu, LogReading reading) {
    List<Finding> predicted =
        check.findings().stream()
            .filter(finding -> concerns(finding, step, gpu) && predicts(finding, step))
            .toList();
    if (step.ending() == StepResult.Ending.WRONG) {
      Stream<Finding> roots =
          step.kind().joinsGpus()
              ? Stream.of(FallbackFindings.betweenGpus(step))
              : check.findings().stream()
                  .filter(
                      finding ->
                          finding.id().equals("wrong-gfx-override")
                              && step.task().place() instanceof StepDevice.OnGpu
                              && concerns(finding, step, gpu));
      return Stream.concat(roots, Stream.of(FallbackFindings.wrongNumbers(step, check.facts())))
          .toList();
    }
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
    Optional<Finding> told = told(reading, explanation);
    boolean exact =
        told.isPresent() && step.kind().computes() && !KERNELS_MISSING.contains(told.get().id());
    if (!predicted.isEmpty() && !exact) {
      return predicted;
    }
    return List.of(
        told.orElseGet(() -> FallbackFindings.of(step, CauseContext.of(check.facts()), limit)));
  }

  /** The likeliest cause that the output names, and that the facts do not rule out. */
  private Optional<Finding> told(LogReading reading, Explanation checked) {
    Set<String> out =
        checked.ruledOut().stream().map(Explanation.RuledOut::id).collect(Collectors.toSet());
    // Unlike a log's, a trial's variables are known.
    boolean overridden =
        check.facts().variables().values().keySet().stream()
            .anyMatch(name -> name.startsWith(Variables.OVERRIDE));
    return Explainer.explain(reading, Optional.empty(), IgnoredCauses.NOTHING).findings().stream()
        .map(Explanation.Explained::finding)
        .filter(
            finding -> finding.isError() && (overridden || !finding.id().endsWith("-gfx-override")))
        .filter(finding -> KERNELS_MISSING.contains(finding.id()) || !out.contains(finding.id()))
        .findFirst()
        // The advice for a log is to run check, which has been done.
        .filter(finding -> !finding.id().equals("no-gpu-visible"));
  }

  /** An iGPU without kernels can break the card beside it too. */
  private static boolean concerns(Finding finding, StepResult step, @Nullable Integer gpu) {
    String pkg = step.task().pkg();
    return (gpu == null
            || finding.gpus().isEmpty()
            || finding.gpus().contains(gpu)
            || finding.id().equals("igpu-selected"))
        && (pkg == null
            || finding.pkg() == null
            || finding.pkg().equals("torch")
            || PythonPackage.normalName(finding.pkg()).equals(PythonPackage.normalName(pkg)));
  }

  /** Whether check's finding would make this step fail. */
  static boolean predicts(Finding finding, StepResult step) {
    String id = finding.id();
    StepKind kind = step.kind();
    Area area = Catalog.require(id).area();
    boolean onGpu = step.task().place() instanceof StepDevice.OnGpu;
    if (!finding.isError()) {
      return onGpu
          && finding.severity() == Severity.WARNING
          && Set.of("igpu-selected", "wrong-gfx-override", "firmware-known-bad").contains(id);
    }
    if (kind.countsGpus()) {
      return area == Area.DRIVER
          || (area == Area.GPU && !Set.of("igpu-selected", "apu-memory-limit").contains(id))
          || OF_THE_RUNTIME.contains(id)
          || (kind == StepKind.TORCH_DEVICES && OF_THE_BUILD.contains(id));
    }
    if (kind == StepKind.ADD_ON) {
      return Objects.equals(finding.pkg(), step.task().pkg());
    }
    if (kind == StepKind.HIP_RUNTIME || kind == StepKind.TORCH_IMPORT) {
      return id.equals("rocm-sdk-wheel-mismatch")
          || ("torch".equals(finding.pkg()) && area != Area.KERNELS && !OF_THE_BUILD.contains(id));
    }
    return onGpu
        && (OF_ANY_KERNEL.contains(id)
            || (OF_TORCHS_KERNELS.contains(id) && (!kind.isHip() || kind == StepKind.HIP_SGEMM))
            || (id.equals("rocblas-kernels-missing")
                && (kind == StepKind.HIP_SGEMM
                    || StepKind.MATMUL.through(StepKind.BACKWARD).contains(kind))));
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

  private static Set<String> ids(String words) {
    return Set.of(words.split(" ", -1));
  }
}
