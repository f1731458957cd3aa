package rocvet.pastes;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import rocvet.causes.Outcome;
import rocvet.diagnosis.Catalog;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.diagnosis.Trait;
import rocvet.facts.Facts;
import rocvet.facts.Gap;
import rocvet.facts.Torch;
import rocvet.facts.Variables;
import rocvet.findings.Evidence;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.findings.Verdict;
import rocvet.logs.Windows;
import rocvet.tables.KnownBad;
import rocvet.tables.OverrideRule;
import rocvet.tables.TorchBuild;

/**
 * Has the catalog judge a paste. Causes are written for a machine that was surveyed, where what is
 * not seen is not there, so each counts here only if the text holds all that it rests on.
 */
final class PasteDiagnosis {
  private final Paste paste;
  private final Facts facts;

  PasteDiagnosis(Paste paste) {
    this.paste = paste;
    facts = PartialFacts.of(paste);
  }

  Diagnosis of(IgnoredCauses ignored) {
    Diagnosis whole = Diagnosis.of(facts, ignored);
    List<Finding> findings = new ArrayList<>();
    whole.findings().stream()
        .filter(finding -> canShow(Catalog.of(finding)))
        .map(this::retold)
        .forEach(findings::add);
    if (findings.stream().noneMatch(Finding::isError)) {
      noGpu().filter(finding -> !ignored.silences(finding)).ifPresent(findings::add);
    }
    findings.sort(Comparator.comparing(Finding::severity));
    Map<Catalog, Outcome> outcomes = new EnumMap<>(Catalog.class);
    whole
        .outcomes()
        .forEach(
            (cause, outcome) ->
                outcomes.put(
                    cause,
                    (outcome instanceof Outcome.Absent ? canRuleOut(cause) : canShow(cause))
                        ? outcome
                        : Outcome.unknown("the text does not say")));
    List<Gap> gaps = PasteGaps.of(paste, facts);
    boolean sound = facts.stack().isPresent() && gaps.stream().noneMatch(Gap::decisive);
    Verdict verdict =
        findings.stream().anyMatch(Finding::isError)
            ? Verdict.BROKEN
            : sound ? Verdict.OK : Verdict.UNKNOWN;
    return new Diagnosis(
        PartialFacts.asSeen(facts),
        PartialFacts.asSeen(whole.prediction(), paste),
        verdict,
        List.copyOf(findings),
        gaps,
        outcomes);
  }

  private boolean canShow(Catalog cause) {
    boolean rocm = facts.stack().isPresent();
    boolean linux = !paste.system().isWindows();
    return switch (cause) {
      case CUDA_WHEEL, CPU_WHEEL -> needsRocm();
      case TORCH_COMPANION_MISMATCH ->
          rocm && facts.torch().orElseThrow().flavour() == Torch.Flavour.PYTORCH_ORG;
      case TORCH_KERNELS_MISSING, IGPU_SELECTED -> rocm;
      case ROCBLAS_KERNELS_MISSING, BUILD_KNOWN_BAD, WRONG_GFX_OVERRIDE, MALFORMED_GFX_OVERRIDE ->
          rocm && linux;
      // A runtime that drops the GPU would not have shown it to torch.
      case RUNTIME_TOO_OLD -> rocm && linux && !seesGpu();
      case GPU_TOO_OLD -> linux && !seesGpu() && (rocm || needsRocm());
      default -> false;
    };
  }

  /** A nightly may be older than a target that its release has. */
  private boolean canRuleOut(Catalog cause) {
    return switch (cause) {
      case CUDA_WHEEL, CPU_WHEEL -> facts.torch().isPresent();
      case TORCH_KERNELS_MISSING ->
          paste.torchShowsTarget()
              && facts.torch().flatMap(torch -> TorchBuild.of(torch.version())).isPresent();
      default -> false;
    };
  }

  /** ZLUDA runs the CUDA build on a Radeon, and DirectML the CPU build. */
  private boolean needsRocm() {
    return paste.hasAmdGpu()
        && !paste.namesNvidia()
        && !seesGpu()
        && paste.system().kind() != PastedSystem.Kind.MACOS
        && paste.text().mentioning("zluda", "directml", "privateuseone").findAny().isEmpty();
  }

  private boolean seesGpu() {
    return paste.torch().map(PastedTorch::seesGpu).orElse(false)
        || paste.gpus().stream().anyMatch(gpu -> gpu.witness() == GpuSighting.Witness.TORCH);
  }

  private Optional<Finding> noGpu() {
    return paste
        .torch()
        .filter(torch -> Boolean.FALSE.equals(torch.seesGpu()))
        .filter(_ -> facts.stack().isPresent() && paste.hasAmdGpu() && !seesGpu())
        .map(
            torch ->
                Catalog.NO_GPU_VISIBLE
                    .finding(Severity.ERROR, "this PyTorch was built for ROCm, but finds no GPU")
                    .effect("The text does not show why.")
                    .seen("torch.cuda.is_available() is False", "the text")
                    .fix(
                        paste.system().isWindows()
                            ? Windows.remedy(Catalog.NO_GPU_VISIBLE)
                            : Remedy.of("Find the reason on that machine:", "rocvet check")));
  }

  /** With lines of the text for sources, since no file was read. */
  private Finding retold(Finding finding) {
    String torch = paste.torch().map(own -> own.line().source()).orElse("the text");
    List<Evidence> evidence = new ArrayList<>();
    for (Evidence each : finding.evidence()) {
      String source = each.source();
      if (source.equals(PartialFacts.TORCH.resolve("version.py").toString())) {
        source = torch;
      } else if (source.startsWith("/") || source.equals("the environment")) {
        source = "the text";
      }
      evidence.add(new Evidence(each.fact(), source));
    }
    Finding told = finding.withEvidence(evidence).withSeverity(severity(finding));
    return paste.system().isWindows()
        ? told.withRemedies(List.of(Windows.remedy(Catalog.of(finding))))
        : told;
  }

  /** Less grave where a variable that the text need not show would end the fault. */
  private Severity severity(Finding finding) {
    Catalog cause = Catalog.of(finding);
    if (cause == Catalog.IGPU_SELECTED) {
      return paste.gpus().getFirst().isIntegrated() ? finding.severity() : Severity.NOTE;
    }
    if (cause == Catalog.BUILD_KNOWN_BAD) {
      return restsOnAnUnsetVariable(finding) ? Severity.NOTE : finding.severity();
    }
    if (!finding.gpus().isEmpty() && !finding.gpus().contains(0)) {
      // The reporter may well hide a second GPU.
      return Severity.NOTE;
    }
    boolean mayPose =
        cause.has(Trait.LACKS_KERNELS)
            && !paste.showsRunningTarget()
            && !facts.variables().has(Variables.OVERRIDE)
            && (paste.gpus().getFirst().target().flatMap(OverrideRule::sound).isPresent()
                || paste.text().mentioning("hsa_override").findAny().isPresent());
    return mayPose && finding.isError() ? Severity.WARNING : finding.severity();
  }

  private static boolean restsOnAnUnsetVariable(Finding finding) {
    return KnownBad.ALL.stream()
        .filter(row -> row.summary().equals(finding.summary()))
        .flatMap(row -> row.conditions().stream())
        .anyMatch(
            term ->
                term instanceof KnownBad.Unless
                    || (term instanceof KnownBad.IsSet is && !is.set()));
  }
}
