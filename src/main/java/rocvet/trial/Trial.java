package rocvet.trial;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import rocvet.causes.CauseContext;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.diagnosis.NotebookRemedies;
import rocvet.facts.Facts;
import rocvet.facts.Gap;
import rocvet.facts.HipLibraries;
import rocvet.facts.PythonSetup;
import rocvet.findings.Evidence;
import rocvet.findings.Finding;
import rocvet.findings.Verdict;
import rocvet.host.Host;
import rocvet.survey.rocm.HipLibrariesReader;

/** Runs the steps on a machine, and says what they come to. */
public final class Trial {
  private final Host host;

  /** For the HIP worker, which runs no start-up hook, and for retries. */
  private final Host settled;

  private final HarmfulOverrides harmful;
  private final Diagnosis check;
  private final Request request;
  private final Listener listener;
  private final ObservedGpus observed;
  private final StepSequence sequence;
  private final Optional<HipLibraries> libraries;

  /**
   * What to run.
   *
   * @param device one GPU, the CPU, or any for every visible GPU
   * @param limit for each step
   * @param keepOverride whether to run kernels under an override that check calls an error
   */
  public record Request(
      StepDevice device, Duration limit, IgnoredCauses ignored, boolean keepOverride) {
    /** Long enough for a first import from a network file system, or MIOpen's first compilation. */
    public static final Duration USUAL_LIMIT = Duration.ofMinutes(2);

    public static final Request DEFAULT =
        new Request(StepDevice.ANY, USUAL_LIMIT, IgnoredCauses.NOTHING, false);
  }

  /** Follows a trial as it runs. A step that is skipped may finish without having started. */
  public interface Listener {
    /** Before any step: the overrides that they run without, which may be none. */
    default void dropped(Map<String, String> overrides) {}

    default void started(PendingStep task) {}

    default void finished(StepResult step) {}
  }

  private Trial(Host host, Facts facts, Request request, Listener listener) {
    this.request = request;
    this.listener = listener;
    harmful =
        onGpus() && !request.keepOverride()
            ? HarmfulOverrides.of(facts)
            : HarmfulOverrides.none(facts);
    settled = WorkerVariables.settled(host, facts.variables(), harmful.values().keySet());
    this.host = harmful.values().isEmpty() ? host : settled;
    check = harmful.without();
    observed = new ObservedGpus(check.prediction());
    sequence = new StepSequence(request, listener, observed, CauseContext.of(check.facts()));
    libraries = onGpus() ? HipLibrariesReader.read(host, facts) : Optional.empty();
  }

  /**
   * The children get the host's variables, so the facts must have been taken with the same ones.
   *
   * @throws BadInputException if the GPU that was asked for is not among the visible ones
   */
  public static TrialResult run(Host host, Facts facts, Request request, Listener listener) {
    return new Trial(host, facts, request, listener).run();
  }

  private TrialResult run() {
    listener.dropped(harmful.values());
    if (onGpus()) {
      throughHip();
    }
    throughTorch();
    List<StepResult> steps = sequence.steps();
    boolean proven = isProven(steps);
    FailureClassifier classifier = new FailureClassifier(check, observed, request.limit());
    List<FailureClassifier.Failure> failures =
        steps.stream()
            // Where torch runs on that very runtime, only rocvet's way of loading it can be at
            // fault.
            .filter(step -> step.failed() && !(proven && step.kind() == StepKind.HIP_RUNTIME))
            .flatMap(step -> classifier.of(step).stream())
            .filter(failure -> !request.ignored().silences(failure.finding()))
            .toList();
    List<OverrideRetry> retries =
        new OverrideRetrier(settled, check, observed, listener).run(failures, this::session);
    List<Finding> findings = new ArrayList<>();
    // The user's programs still get these, whatever the steps did without them.
    harmful.findings().stream()
        .filter(finding -> !request.ignored().silences(finding))
        .map(finding -> withOutcome(finding, proven && failures.isEmpty()))
        .forEach(findings::add);
    findings.addAll(FindingMerger.findings(check, failures, retries));
    CheckFindingsReview review = new CheckFindingsReview(check, observed, steps, request.device());
    findings.addAll(review.unrefuted(findings, request.ignored()));
    Verdict verdict =
        findings.stream().anyMatch(Finding::isError)
            ? Verdict.BROKEN
            : proven ? Verdict.OK : Verdict.UNKNOWN;
    Optional<Rocminfo> rocminfo =
        onGpus() ? Rocminfo.ask(settled, check.facts(), request.limit()) : Optional.empty();
    return new TrialResult(
        verdict,
        harmful.values(),
        steps,
        observed.gpus(),
        findings.stream().map(new NotebookRemedies(CauseContext.of(check.facts()))::adapt).toList(),
        retries,
        onGpus() ? new Disagreements(check, observed, review).all(failures, rocminfo) : List.of(),
        rocminfo.orElse(null),
        unknown(steps, proven, verdict));
  }

  private static Finding withOutcome(Finding finding, boolean passed) {
    Evidence outcome =
        new Evidence(
            passed ? "without it, every step passed" : "no step was run with it",
            FallbackFindings.SOURCE);
    return finding.withEvidence(
        Stream.concat(finding.evidence().stream(), Stream.of(outcome)).toList());
  }

  private void throughHip() {
    if (libraries.isEmpty()) {
      sequence.skip(
          StepKind.HIP_RUNTIME.through(StepKind.HIP_SGEMM),
          check.facts().stack().isPresent()
              ? "PyTorch's HIP runtime was not found"
              : "no HIP runtime is installed");
      return;
    }
    try (WorkerSession session = session(settled, StepKind.HIP_RUNTIME)) {
      sequence.hip(session);
    }
  }

  private void throughTorch() {
    PythonSetup python = check.facts().python();
    if (python.environment() == null || python.torchAbsent()) {
      sequence.skip(
          StepKind.TORCH_IMPORT.through(StepKind.BACKWARD),
          python.torchAbsent() ? "PyTorch is not installed" : "no Python is known");
      return;
    }
    try (WorkerSession session = session(host, StepKind.TORCH_IMPORT)) {
      sequence.torch(session, AddOnImports.of(check.facts()));
    }
  }

  private WorkerSession session(Host where, StepKind kind) {
    return kind.isHip()
        ? WorkerSession.hip(where, libraries.orElseThrow(), request.limit())
        : WorkerSession.torch(
            where,
            Objects.requireNonNull(check.facts().python().environment()).interpreter(),
            request.limit());
  }

  private boolean onGpus() {
    return !request.device().equals(StepDevice.CPU);
  }

  /** Whether torch computed on every device that was asked for: a skipped step proves nothing. */
  private static boolean isProven(List<StepResult> steps) {
    return steps.stream()
        .filter(step -> !step.kind().isHip() && step.kind().computes())
        .allMatch(StepResult::passed);
  }

  private List<Gap> unknown(List<StepResult> steps, boolean proven, Verdict verdict) {
    if (verdict == Verdict.UNKNOWN) {
      StepResult first =
          steps.stream()
              .filter(step -> !step.kind().isHip() && !step.passed())
              .findFirst()
              .orElseThrow();
      Stream<Gap> noPython =
          check.facts().gaps().stream()
              .filter(gap -> gap.decisive() && check.facts().python().environment() == null);
      Gap torch =
          Gap.decisive(
              "whether PyTorch computes correctly", first.headline() + ": " + first.detail(), null);
      return Stream.concat(Stream.of(torch), noPython).toList();
    }
    return steps.stream()
        .filter(step -> proven && step.failed() && step.kind() == StepKind.HIP_RUNTIME)
        .map(
            step ->
                Gap.minor(
                    "HIP outside PyTorch",
                    "PyTorch works, but its runtime did not load alone: " + step.detail(),
                    null))
        .toList();
  }
}
