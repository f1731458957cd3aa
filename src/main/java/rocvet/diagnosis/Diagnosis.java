package rocvet.diagnosis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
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
 * @param outcomes what each cause said, before any finding was hidden or silenced
 */
public record Diagnosis(
    Facts facts,
    Prediction prediction,
    Verdict verdict,
    List<Finding> findings,
    List<Gap> unknown,
    Map<Catalog, Outcome> outcomes) {
  public static Diagnosis of(Facts facts, IgnoredCauses ignored) {
    return of(facts, ignored, Scope.TORCH);
  }

  public static Diagnosis of(Facts facts, IgnoredCauses ignored, Scope asked) {
    CauseContext context = CauseContext.of(facts);
    Scope scope = asked.on(facts);
    return of(context, judge(context, scope), ignored, scope);
  }

  static Diagnosis of(CauseContext context, Map<Catalog, Outcome> outcomes, IgnoredCauses ignored) {
    return of(context, outcomes, ignored, Scope.TORCH);
  }

  static Diagnosis of(
      CauseContext context, Map<Catalog, Outcome> outcomes, IgnoredCauses ignored, Scope scope) {
    Facts facts = context.facts();
    List<Finding> all = scope.select(findingsOf(outcomes), context);
    List<Finding> roots =
        all.stream()
            .filter(finding -> all.stream().noneMatch(root -> RootCauseTable.hides(root, finding)))
            .filter(finding -> !ignored.silences(finding))
            .sorted(Comparator.comparing(Finding::severity).thenComparing(Diagnosis::isOfAnAddOn))
            .toList();
    Optional<ImageRemedies> image = ImageRemedies.of(facts);
    List<Finding> findings =
        SupersededRemedies.reconcile(
                facts, new RemedySimulation(facts, outcomes, ignored).withWorkingRemedies(roots))
            .stream()
            .map(finding -> image.isPresent() ? finding : new FixOffers(context).mark(finding))
            .map(Installer.of(facts.python())::withPip)
            .map(new NotebookRemedies(context)::adapt)
            .map(finding -> image.map(recipe -> recipe.reword(finding)).orElse(finding))
            .toList();
    return showing(findings, context, outcomes, scope);
  }

  /** With the findings that those outcomes have already been worked into. */
  static Diagnosis showing(
      List<Finding> findings, CauseContext context, Map<Catalog, Outcome> outcomes, Scope scope) {
    Facts facts = context.facts();
    List<Gap> unknown = new ArrayList<>(facts.gaps());
    unknownGpus(facts, scope).ifPresent(unknown::add);
    unknown.addAll(scope.unknown(facts));
    outcomes.forEach(
        (cause, outcome) -> {
          if (outcome instanceof Outcome.Unknown failed && failed.crashed()) {
            unknown.add(Gap.decisive("whether there is " + cause, failed.reason(), null));
          }
        });
    Verdict verdict = Verdict.of(findings, unknown);
    return new Diagnosis(
        facts, context.prediction(), verdict, findings, List.copyOf(unknown), outcomes);
  }

  /** With other findings and gaps, and the verdict that those come to. */
  public Diagnosis with(List<Finding> shown, List<Gap> gaps) {
    return new Diagnosis(facts, prediction, Verdict.of(shown, gaps), shown, gaps, outcomes);
  }

  /** The errors and warnings of the cards' health, worst first, be they shown or not. */
  public List<Finding> healthFaults() {
    return findingsOf(outcomes).stream()
        .filter(finding -> finding.severity() != Severity.NOTE)
        .filter(finding -> Catalog.of(finding).has(Trait.HEALTH))
        .sorted(Comparator.comparing(Finding::severity))
        .toList();
  }

  /** The worst that was found in an area. */
  public Optional<Severity> worst(Area area) {
    return findings.stream()
        .filter(finding -> areaOf(finding) == area)
        .map(Finding::severity)
        .min(Comparator.naturalOrder());
  }

  /** The finding as this diagnosis has it, or else the shown findings that explain it. */
  public List<Finding> shownFor(Finding finding) {
    List<Finding> same =
        findings.stream()
            .filter(shown -> shown.withRemedies(finding.remedies()).equals(finding))
            .toList();
    if (!same.isEmpty()) {
      return same;
    }
    if (Catalog.of(finding).has(Trait.HEALTH)) {
      // Only the scope, or the user, can have left it out.
      return finding.severity() == Severity.NOTE ? List.of() : List.of(finding);
    }
    return findingsOf(outcomes).stream()
        .filter(root -> RootCauseTable.hides(root, finding))
        .flatMap(root -> shownFor(root).stream())
        .distinct()
        .toList();
  }

  /** The line of the first screen that it marks. */
  public static Area areaOf(Finding finding) {
    Area area = finding.aboutBuilds() ? Area.BUILD : Catalog.of(finding).area();
    return (area == Area.ADD_ONS && "torch".equals(finding.pkg())) ? Area.TORCH : area;
  }

  static Map<Catalog, Outcome> judge(CauseContext context) {
    return judge(context, Scope.TORCH);
  }

  private static Map<Catalog, Outcome> judge(CauseContext context, Scope scope) {
    Map<Catalog, Outcome> outcomes = new EnumMap<>(Catalog.class);
    for (Catalog cause : Catalog.values()) {
      cause
          .rule()
          .filter(_ -> scope.includes(cause))
          .ifPresent(rule -> outcomes.put(cause, Outcome.judged(rule, context)));
    }
    return outcomes;
  }

  static List<Finding> findingsOf(Map<Catalog, Outcome> outcomes) {
    return outcomes.values().stream().flatMap(outcome -> outcome.findings().stream()).toList();
  }

  private static Optional<Gap> unknownGpus(Facts facts, Scope scope) {
    if (!facts.assumed().isEmpty()
        || facts.build().tools() != null
        || !facts.hardware().gpus().isEmpty()) {
      return Optional.empty();
    }
    if (facts.platform().wsl() != null) {
      return Optional.of(
          scope == Scope.NODE
              ? Gap.decisive(
                  "the GPU's health", "WSL has no file that describes its GPU", "/dev/dxg")
              : Gap.decisive(
                  "the GPU's target",
                  "WSL has no file that describes its GPU; name it with --gfx",
                  "/dev/dxg"));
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
        && Catalog.of(finding).area() == Area.ADD_ONS;
  }
}
