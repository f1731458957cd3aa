package rocvet.pastes;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import rocvet.causes.Outcome;
import rocvet.diagnosis.Catalog;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.diagnosis.Trait;
import rocvet.facts.Gap;
import rocvet.findings.Evidence;
import rocvet.findings.Finding;
import rocvet.findings.Severity;
import rocvet.findings.Verdict;
import rocvet.logs.Explainer;
import rocvet.logs.Explanation;
import rocvet.logs.Explanation.Explained;
import rocvet.logs.Explanation.RuledOut;
import rocvet.logs.Explanation.Status;
import rocvet.logs.LogReading;
import rocvet.logs.LogReading.Candidate;
import rocvet.logs.LogReading.Quote;

/** Holds a log's causes against the machine that the text describes, and against no other. */
public final class PasteExplainer {
  private static final int SHOWN = 5;
  private static final String OWN_FAULT = "This was found in the set-up that the text describes.";
  private static final Set<Catalog> SYMPTOMS =
      Set.of(
          Catalog.NO_GPU_VISIBLE,
          Catalog.VLLM_PLATFORM_UNDETECTED,
          Catalog.GPU_HANG,
          Catalog.GPU_MEMORY_FAULT);
  private static final Set<Catalog> OF_ANOTHER_BUILD =
      Set.of(
          Catalog.VLLM_PLATFORM_UNDETECTED,
          Catalog.TRITON_INSTALL_BROKEN,
          Catalog.CUDA_TOOLKIT_EXPECTED,
          Catalog.CUDA_ONLY_EXTENSION,
          Catalog.NVIDIA_SMI_MISSING,
          Catalog.ROCM_LIBRARY_MISSING,
          Catalog.BITSANDBYTES_NO_ROCM_BINARY);

  private final Paste paste;
  private final Diagnosis diagnosis;
  private final LogReading reading;

  private PasteExplainer(Paste paste, LogReading reading, IgnoredCauses ignored) {
    this.paste = paste;
    diagnosis = paste.diagnose(ignored);
    boolean amd =
        diagnosis.facts().stack().isPresent() || (paste.hasAmdGpu() && !paste.namesNvidia());
    LogReading there = paste.system().isWindows() ? reading.fromWindows() : reading;
    this.reading = asMeant(paste, amd ? there.fromAmd() : there);
  }

  /** collect_env says whether there is a GPU in every report, whatever the report is about. */
  private static LogReading asMeant(Paste paste, LogReading reading) {
    LogReading rest = reading.without(line -> line.text().startsWith("Is CUDA available"));
    if (paste.isBesideRocm()) {
      return rest.excusing(_ -> true);
    }
    return paste.usesOtherBackend() ? rest : reading;
  }

  public static Explanation explain(Paste paste, LogReading reading, IgnoredCauses ignored) {
    PasteExplainer explainer = new PasteExplainer(paste, reading, ignored);
    return explainer.joined(Explainer.explain(explainer.reading, Optional.empty(), ignored));
  }

  /**
   * Adds the errors of a report's own snapshot where its log names no fault, since a report may
   * come with no log at all.
   */
  public static Explanation withErrorsOf(Diagnosis snapshot, long line, Explanation byLog) {
    Quote start = new Quote(line, "(a rocvet snapshot)");
    List<Explained> errors =
        snapshot.findings().stream()
            .filter(Finding::isError)
            .limit(SHOWN)
            .map(finding -> under(start, OWN_FAULT, finding, true))
            .toList();
    if (errors.isEmpty() || byLog.verdict() == Verdict.BROKEN) {
      return byLog;
    }
    List<Gap> minor = byLog.unknown().stream().filter(gap -> !gap.decisive()).toList();
    return new Explanation(byLog.reading(), Verdict.BROKEN, errors, byLog.ruledOut(), minor);
  }

  private Explanation joined(Explanation byLog) {
    List<Explained> shown =
        diagnosis.findings().stream()
            // The log reader has that symptom too, with the causes that may lie behind it.
            .filter(finding -> !Catalog.NO_GPU_VISIBLE.is(finding))
            .map(this::placed)
            .toList();
    List<Explained> all = new ArrayList<>(shown);
    List<RuledOut> ruledOut = new ArrayList<>();
    for (Explained guess : byLog.findings()) {
      Catalog cause = Catalog.of(guess.finding());
      List<Explained> faults = shown.stream().filter(Explained::isFault).toList();
      if (faults.stream()
          .anyMatch(
              sure ->
                  cause.is(sure.finding())
                      || (SYMPTOMS.contains(cause) && sure.quote().equals(guess.quote())))) {
        continue;
      }
      if (diagnosis.outcomes().get(cause) instanceof Outcome.Absent(String reason)
          && mayRuleOut(guess, byLog, faults)) {
        ruledOut.add(new RuledOut(cause, guess.quote(), guess.meaning(), reason));
      } else if (faults.stream().noneMatch(sure -> settles(sure, guess))) {
        all.removeIf(note -> cause.is(note.finding()));
        all.add(guess);
      }
    }
    List<Explained> findings = all.stream().sorted(order()).limit(SHOWN).toList();
    boolean broken = findings.stream().anyMatch(Explained::isFault);
    Verdict verdict =
        broken ? Verdict.BROKEN : byLog.verdict() == Verdict.OK ? Verdict.OK : Verdict.UNKNOWN;
    return new Explanation(reading, verdict, findings, ruledOut, unknown(byLog, verdict));
  }

  /** A build that is not for ROCm never gets as far as the driver or the device files. */
  private static boolean settles(Explained sure, Explained guess) {
    return Catalog.of(sure.finding()).has(Trait.NOT_ROCM) && sure.quote().equals(guess.quote());
  }

  /** A report's parts may be from different days, so a paste never leaves a line with no cause. */
  private static boolean mayRuleOut(Explained guess, Explanation byLog, List<Explained> faults) {
    List<Explained> rivals =
        byLog.findings().stream().filter(each -> each.quote().equals(guess.quote())).toList();
    return faults.stream().anyMatch(sure -> sure.quote().equals(guess.quote()))
        || (rivals.size() > 1
            && !(rivals.getFirst().equals(guess)
                && Catalog.of(guess.finding()).has(Trait.NOT_ROCM)));
  }

  /** The finding, under the line that it accounts for, or else under the line that shows it. */
  private Explained placed(Finding finding) {
    Catalog cause = Catalog.of(finding);
    boolean sure =
        paste.showsRunningTarget()
            || !(cause.has(Trait.NEEDS_THE_TARGET) || cause.has(Trait.NEEDS_THE_GPU));
    boolean fault = finding.severity() != Severity.NOTE;
    Optional<Candidate> effect =
        reading.all().stream()
            .filter(each -> fault && accountsFor(cause, each.cause()))
            .findFirst();
    if (effect.isPresent()) {
      Candidate candidate = effect.get();
      Severity severity =
          finding.isError() && isBeyondDoubt(cause) ? Severity.ERROR : candidate.severity();
      return under(candidate.quote(), candidate.meaning(), finding.withSeverity(severity), sure);
    }
    Optional<Quote> crash = fault && cause.failsKernels() ? crash() : Optional.empty();
    if (crash.isPresent()) {
      return under(crash.get(), LogReading.CRASHED, finding.withSeverity(Severity.ERROR), sure);
    }
    // A report of some other error is most likely from a set-up that works as far as that.
    boolean quiet = reading.lastError().isEmpty() && reading.all().isEmpty();
    boolean stands = finding.isError() && (isBeyondDoubt(cause) || (quiet && sure));
    Line line =
        paste
            .torch()
            .map(PastedTorch::line)
            .orElseGet(
                () -> paste.gpus().isEmpty() ? new Line(1, "") : paste.gpus().getFirst().line());
    return under(
        line.quote(), OWN_FAULT, stands ? finding : finding.withSeverity(Severity.NOTE), sure);
  }

  private boolean isBeyondDoubt(Catalog cause) {
    return cause.has(Trait.NOT_ROCM) || (cause.failsKernels() && paste.torchShowsTarget());
  }

  private static boolean accountsFor(Catalog cause, Catalog guess) {
    if (cause == guess) {
      return true;
    }
    if (cause.has(Trait.NOT_ROCM)) {
      return guess == Catalog.NO_GPU_VISIBLE
          || guess.has(Trait.NOT_ROCM)
          || OF_ANOTHER_BUILD.contains(guess);
    }
    return switch (guess) {
      case NO_GPU_VISIBLE, VLLM_PLATFORM_UNDETECTED -> cause.has(Trait.HIDES_THE_GPU);
      case GPU_HANG, GPU_MEMORY_FAULT -> cause.has(Trait.CRASHES_THE_GPU);
      case TORCH_KERNELS_MISSING -> cause.failsKernels() || cause == Catalog.RUNTIME_TOO_OLD;
      case ROCBLAS_KERNELS_MISSING -> cause.failsKernels();
      default -> false;
    };
  }

  /** The shell's words for a crash, or else the reporter's. */
  private Optional<Quote> crash() {
    return reading
        .crash()
        .or(
            () ->
                paste
                    .text()
                    .mentioning("seg", "sig", "core d", "exit", "violation")
                    .filter(line -> line.has(LogReading.CRASH))
                    .map(Line::quote)
                    .findFirst());
  }

  private static Explained under(Quote quote, String meaning, Finding finding, boolean sure) {
    Evidence line = new Evidence(quote.text(), "line " + quote.line() + " of the log");
    return new Explained(
        finding.withEvidence(Stream.concat(Stream.of(line), finding.evidence().stream()).toList()),
        sure ? Status.CONFIRMED : Status.POSSIBLE,
        quote,
        meaning,
        sure
            ? Optional.empty()
            : Optional.of("the text names the GPU, but does not show how PyTorch sees it"));
  }

  /** The log's lines keep their rank. A fault that accounts for none of them comes after them. */
  private Comparator<Explained> order() {
    List<Quote> lines = reading.all().stream().map(Candidate::quote).distinct().toList();
    return Comparator.comparing((Explained each) -> each.finding().severity())
        .thenComparingInt(
            each -> lines.contains(each.quote()) ? lines.indexOf(each.quote()) : lines.size());
  }

  private List<Gap> unknown(Explanation byLog, Verdict verdict) {
    List<Gap> gaps = new ArrayList<>();
    for (Gap gap : byLog.unknown()) {
      if (!gap.decisive() || (verdict == Verdict.UNKNOWN && gap.command() == null)) {
        gaps.add(gap);
      }
    }
    if (verdict == Verdict.UNKNOWN && gaps.stream().noneMatch(Gap::decisive)) {
      // The log reader would send the reader to check their own machine.
      String why =
          reading.lastError().isPresent()
              ? "the error is not a known fault of an AMD set-up"
              : "the text has no known error";
      gaps.addFirst(
          Gap.decisive(
              Explanation.THE_CAUSE,
              why
                  + ", and its set-up shows none. Ask for the whole log, and the output of `rocvet"
                  + " report`",
              null));
    }
    if (verdict != Verdict.OK) {
      gaps.addAll(diagnosis.unknown());
    }
    return List.copyOf(gaps);
  }
}
