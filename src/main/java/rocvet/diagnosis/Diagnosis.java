package rocvet.diagnosis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import rocvet.causes.Catalog;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.Entry;
import rocvet.causes.Outcome;
import rocvet.causes.build.BuildCauses;
import rocvet.causes.remedies.Installer;
import rocvet.facts.Facts;
import rocvet.facts.Gap;
import rocvet.findings.Area;
import rocvet.findings.Finding;
import rocvet.findings.Severity;
import rocvet.findings.Verdict;
import rocvet.runtime.Prediction;

/**
 * What the facts come to.
 *
 * @param findings most likely root cause first
 * @param unknown what could not be read or judged
 * @param outcomes what each cause said, by id, before any finding was hidden or silenced
 */
public record Diagnosis(
    Facts facts,
    Prediction prediction,
    Verdict verdict,
    List<Finding> findings,
    List<Gap> unknown,
    Map<String, Outcome> outcomes) {

  public static Diagnosis of(Facts facts, IgnoredCauses ignored) {
    CauseContext context = CauseContext.of(facts);
    return of(context, judge(context), ignored);
  }

  static Diagnosis of(CauseContext context, Map<String, Outcome> outcomes, IgnoredCauses ignored) {
    Facts facts = context.facts();
    List<Finding> all = findingsOf(outcomes);
    List<Finding> roots =
        all.stream()
            .filter(finding -> all.stream().noneMatch(root -> RootCauseTable.hides(root, finding)))
            .filter(finding -> !ignored.silences(finding))
            .sorted(Comparator.comparing(Finding::severity).thenComparing(Diagnosis::isOfAnAddOn))
            .toList();
    List<Finding> findings =
        SupersededRemedies.reconcile(
                facts, new RemedySimulation(facts, outcomes, ignored).sift(roots))
            .stream()
            .map(new FixOffers(context)::mark)
            .map(finding -> withPip(facts, finding))
            .toList();
    List<Gap> unknown = new ArrayList<>(facts.gaps());
    unknownGpus(facts).ifPresent(unknown::add);
    outcomes.forEach(
        (id, outcome) -> {
          if (outcome instanceof Outcome.Unknown failed && failed.crashed()) {
            unknown.add(Gap.decisive("whether there is " + id, failed.reason(), null));
          }
        });
    Verdict verdict =
        findings.stream().anyMatch(Finding::isError)
            ? Verdict.BROKEN
            : unknown.stream().anyMatch(Gap::decisive) ? Verdict.UNKNOWN : Verdict.OK;
    return new Diagnosis(
        facts, context.prediction(), verdict, findings, List.copyOf(unknown), outcomes);
  }

  /** The worst that was found in an area. */
  public Optional<Severity> worst(Area area) {
    return findings.stream()
        .filter(finding -> areaOf(finding) == area)
        .map(Finding::severity)
        .min(Comparator.naturalOrder());
  }

  private static Finding withPip(Facts facts, Finding finding) {
    Installer installer = Installer.of(facts.python());
    return finding.withRemedies(finding.remedies().stream().map(installer::withPip).toList());
  }

  private static Area areaOf(Finding finding) {
    Area area =
        BuildCauses.isAboutBuilds(finding) ? Area.BUILD : Catalog.require(finding.id()).area();
    return (area == Area.ADD_ONS && "torch".equals(finding.pkg())) ? Area.TORCH : area;
  }

  static Map<String, Outcome> judge(CauseContext context) {
    Map<String, Outcome> outcomes = new LinkedHashMap<>();
    for (Entry entry : Catalog.ALL) {
      Cause cause = entry.cause();
      if (cause != null) {
        outcomes.put(entry.id(), judge(cause, context));
      }
    }
    if (context.isAboutBuilds()) {
      outcomes.merge(BuildCauses.MIXED.id(), judge(BuildCauses.MIXED, context), Diagnosis::merge);
    }
    return outcomes;
  }

  /** A cause that throws costs only its own answer. */
  static Outcome judge(Cause cause, CauseContext context) {
    try {
      return cause.judge(context);
    } catch (RuntimeException e) {
      return new Outcome.Unknown(
          "rocvet's own check failed with " + e + "; please report that", true);
    }
  }

  /** A cause with two halves is absent only if both are. */
  private static Outcome merge(Outcome one, Outcome other) {
    List<Finding> findings =
        Stream.concat(one.findings().stream(), other.findings().stream()).toList();
    if (!findings.isEmpty()) {
      return new Outcome.Present(findings);
    }
    return other instanceof Outcome.Unknown ? other : one;
  }

  static List<Finding> findingsOf(Map<String, Outcome> outcomes) {
    return outcomes.values().stream().flatMap(outcome -> outcome.findings().stream()).toList();
  }

  private static Optional<Gap> unknownGpus(Facts facts) {
    if (!facts.assumed().isEmpty()
        || facts.build().tools() != null
        || !facts.hardware().gpus().isEmpty()) {
      return Optional.empty();
    }
    if (facts.platform().wsl() != null) {
      return Optional.of(
          Gap.decisive(
              "the GPU's target", "WSL shows its GPU in no file; name it with --gfx", "/dev/dxg"));
    }
    return facts.hardware().cardsKnown()
        ? Optional.empty()
        : Optional.of(
            Gap.decisive(
                "whether there is an AMD GPU",
                "the PCI devices could not all be read",
                "/sys/bus/pci/devices"));
  }

  /** What stops torch itself comes before what stops a package on top of it. */
  private static boolean isOfAnAddOn(Finding finding) {
    return finding.pkg() != null
        && !finding.pkg().equals("torch")
        && Catalog.require(finding.id()).area() == Area.ADD_ONS;
  }
}
