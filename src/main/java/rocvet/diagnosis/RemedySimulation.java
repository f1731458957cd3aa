package rocvet.diagnosis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.facts.Facts;
import rocvet.facts.NoGpuMask;
import rocvet.facts.Variables;
import rocvet.findings.Action;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.runtime.Prediction;

/**
 * Tries actions on variables on a copy of the facts, one finding after another. It keeps the first
 * remedy that clears its finding and leaves no new error or warning, with the further changes that
 * this takes. Failing that, it keeps the first that brings no new error.
 */
final class RemedySimulation {
  /** A GPU that was hidden may be an iGPU, and the card beside it may need an override. */
  private static final int MOST_FOLLOW_UPS = 4;

  private static final Set<Catalog> ERROR_PER_VARIABLE =
      Set.of(Catalog.STALE_PATH_VARIABLE, Catalog.MALFORMED_GFX_OVERRIDE);

  /** These rule out code that torch has, so that another fault may seem to need a new torch. */
  private static final List<String> NARROWING =
      List.of(
          "HIP_FORCE_SPIRV_CODEOBJECT", "ROCM_KPACK_DISABLE", "HSA_XNACK", "HSA_ENABLE_SRAMECC");

  private final Facts start;
  private final List<Finding> original;
  private final Map<Catalog, Outcome> outcomes;
  private final IgnoredCauses ignored;

  /** The first remedies so far, each tried on what those before it left. */
  private final List<Attempt> taken = new ArrayList<>();

  /** The findings that the user will read of, and that no remedy so far has been taken for. */
  private final List<Finding> open = new ArrayList<>();

  /** A remedy, and the facts and findings that it leads to. */
  private record Attempt(Remedy remedy, Facts facts, List<Finding> findings) {}

  /** The outcomes have the hidden findings too: uncovering one of those is no harm. */
  RemedySimulation(Facts facts, Map<Catalog, Outcome> outcomes, IgnoredCauses ignored) {
    start = facts;
    this.outcomes = outcomes;
    this.ignored = ignored;
    original = Diagnosis.findingsOf(outcomes);
  }

  List<Finding> withWorkingRemedies(List<Finding> findings) {
    open.addAll(findings);
    // While a path leads to the wrong kernels, no other remedy can be seen to work.
    Map<Finding, Finding> tried = new HashMap<>();
    findings.stream()
        .sorted(Comparator.comparing(finding -> !Catalog.STALE_PATH_VARIABLE.is(finding)))
        .forEach(finding -> tried.put(finding, withWorkingRemedies(finding)));
    return findings.stream().map(finding -> Objects.requireNonNull(tried.get(finding))).toList();
  }

  private Finding withWorkingRemedies(Finding finding) {
    List<Remedy> remedies = finding.remedies();
    List<Finding> others = open.stream().filter(other -> !other.equals(finding)).toList();
    if (!finding.remedy().automatic() && !finding.gpus().isEmpty()) {
      // What looks like the need for another torch may be the work of two variables.
      Attempt whole = afterEarlierRemedies(finding, others);
      if (whole != null) {
        take(finding, whole);
        return finding.withRemedies(List.of(leftToTheUser(finding, whole.remedy())));
      }
    }
    List<Remedy> kept = new ArrayList<>();
    Choice choice = choose(finding, others).orElse(null);
    for (int place = 0; place < remedies.size(); place++) {
      if (!remedies.get(place).automatic()) {
        kept.add(remedies.get(place));
      } else if (choice != null && choice.place() == place) {
        if (kept.isEmpty()) {
          take(finding, choice.attempt());
        }
        kept.add(leftToTheUser(finding, choice.attempt().remedy()));
      }
    }
    if (kept.isEmpty()) {
      // It is still the first step, but it takes a person to go on from there.
      Remedy first =
          Catalog.VARIABLE_MISSPELLED.is(finding) ? remedies.getLast() : finding.remedy();
      kept.add(
          first
              .withoutActions()
              .withText(first.text() + " Then check again, because you may need another fix too."));
    }
    return finding.withRemedies(kept);
  }

  private void take(Finding finding, Attempt attempt) {
    if (finding.severity() != Severity.NOTE && isOnVariables(attempt.remedy())) {
      taken.add(attempt);
      open.remove(finding);
    }
  }

  /** The attempt that stands for the finding's remedy at that place. */
  private record Choice(int place, Attempt attempt) {}

  private Optional<Choice> choose(Finding finding, List<Finding> others) {
    Choice tolerable = null;
    for (int place = 0; place < finding.remedies().size(); place++) {
      Remedy remedy = finding.remedies().get(place);
      if (!remedy.automatic()) {
        continue;
      }
      if (!isOnVariables(remedy)) {
        // A change to a file cannot be tried on the facts.
        return Optional.of(
            tolerable != null
                ? tolerable
                : new Choice(place, new Attempt(remedy, facts(), present())));
      }
      Attempt attempt = attempt(remedy);
      Attempt whole = completed(finding, attempt, others);
      if (whole != null) {
        return Optional.of(new Choice(place, whole));
      }
      if (tolerable == null && isTolerable(finding, attempt)) {
        tolerable = new Choice(place, attempt);
      }
    }
    Attempt whole = finding.remedy().automatic() ? afterEarlierRemedies(finding, others) : null;
    return Optional.ofNullable(whole == null ? tolerable : new Choice(0, whole));
  }

  /**
   * A finding's own remedies were worked out before the earlier ones changed the variables. This is
   * the remedy that it needs after them, or the one of them that has cleared it; null if neither.
   */
  private @Nullable Attempt afterEarlierRemedies(Finding finding, List<Finding> others) {
    if (finding.severity() == Severity.NOTE) {
      return null;
    }
    Attempt first = new Attempt(Remedy.of(""), facts(), present());
    if (clears(finding, first)) {
      Attempt earlier =
          taken.stream().filter(one -> clears(finding, one)).findFirst().orElseThrow();
      first = attempt(earlier.remedy());
    }
    Attempt whole = completed(finding, first, others);
    return whole != null && whole.remedy().automatic() ? whole : null;
  }

  /** With the remedies of what it brings to light; null unless that leaves nothing new. */
  private @Nullable Attempt completed(Finding finding, Attempt first, List<Finding> others) {
    Attempt attempt = first;
    for (int step = 0; ; step++) {
      Finding next = newcomer(attempt, finding, others).orElse(null);
      if (next == null) {
        return clears(finding, attempt) ? attempt : null;
      }
      Remedy more = followUp(next, CauseContext.of(attempt.facts()));
      if (step == MOST_FOLLOW_UPS
          || finding.severity() == Severity.NOTE
          || Catalog.VARIABLE_MISSPELLED.is(finding)
          || finding.aboutBuilds()
          || next.aboutBuilds()
          || !isOnVariables(more)) {
        return null;
      }
      attempt = attempt(joined(attempt.remedy(), more));
    }
  }

  private static Remedy followUp(Finding next, CauseContext context) {
    if (Catalog.VARIABLE_MISSPELLED.is(next)) {
      return next.remedies().getLast();
    }
    for (String name : NARROWING) {
      if (!next.remedy().automatic() && !next.gpus().isEmpty() && context.variables().has(name)) {
        return context.unsetVariable(
            name + " stops PyTorch from using the GPU code that it has. Remove it.", name);
      }
    }
    return next.remedy();
  }

  /** The worst error or warning that the next check would print, and this one does not. */
  private Optional<Finding> newcomer(Attempt attempt, Finding finding, List<Finding> others) {
    List<Finding> before = roots(present());
    return roots(attempt.findings()).stream()
        .filter(
            found ->
                others.stream().noneMatch(other -> covers(other, found))
                    && (isSame(finding, found)
                        || before.stream()
                            .noneMatch(old -> !isSame(finding, old) && covers(old, found))))
        .min(Comparator.comparing(Finding::severity));
  }

  private List<Finding> roots(List<Finding> all) {
    return all.stream()
        .filter(found -> found.severity() != Severity.NOTE && !ignored.silences(found))
        .filter(found -> all.stream().noneMatch(root -> RootCauseTable.hides(root, found)))
        .toList();
  }

  private static boolean covers(Finding known, Finding found) {
    return isSame(found, known) || (!found.gpus().isEmpty() && known.includes(found));
  }

  /** One remedy that does both, with one action for each variable that it changes. */
  private Remedy joined(Remedy one, Remedy next) {
    Map<String, Action> actions = new LinkedHashMap<>();
    Stream.concat(one.actions().stream(), next.actions().stream())
        .forEach(action -> actions.put(variable(action), action));
    boolean replaced = one.actions().stream().noneMatch(actions::containsValue);
    return Remedy.doing(
        replaced || one.text().endsWith(next.text()) ? next.text() : one.text() + " " + next.text(),
        actions.values().stream()
            .filter(
                action ->
                    action instanceof Action.SetVariable
                        || start.variables().has(variable(action))
                        || facts().variables().has(variable(action)))
            .toList());
  }

  private Remedy leftToTheUser(Finding finding, Remedy remedy) {
    boolean deliberate =
        isOnVariables(remedy)
            && remedy.actions().stream()
                .anyMatch(action -> NoGpuMask.is(start.variables(), variable(action)));
    return deliberate || Catalog.VARIABLE_MISSPELLED.is(finding) ? remedy.withoutActions() : remedy;
  }

  private Attempt attempt(Remedy remedy) {
    Variables variables = facts().variables();
    for (Action action : remedy.actions()) {
      variables =
          variables.with(
              variable(action), action instanceof Action.SetVariable set ? set.value() : null);
    }
    Facts changed = facts().with(variables);
    return new Attempt(
        remedy, changed, Diagnosis.findingsOf(Diagnosis.judge(CauseContext.of(changed))));
  }

  private Facts facts() {
    return taken.isEmpty() ? start : taken.getLast().facts();
  }

  private List<Finding> present() {
    return taken.isEmpty() ? original : taken.getLast().findings();
  }

  private static boolean isOnVariables(Remedy remedy) {
    return remedy.automatic()
        && remedy.actions().stream().allMatch(Action.VariableChange.class::isInstance);
  }

  private static String variable(Action action) {
    return ((Action.VariableChange) action).name();
  }

  private static boolean clears(Finding finding, Attempt attempt) {
    return attempt.findings().stream().noneMatch(other -> isSame(finding, other));
  }

  private boolean isTolerable(Finding finding, Attempt attempt) {
    return clears(finding, attempt)
        && attempt.findings().stream()
            .filter(Finding::isError)
            .allMatch(error -> wasThere(error) || isUncovered(finding, error));
  }

  private boolean wasThere(Finding error) {
    return Stream.concat(original.stream(), present().stream())
        .anyMatch(old -> old.includes(error));
  }

  /**
   * With every GPU hidden, nothing could be said of their kernels, and with no SDK, nothing of its
   * parts: what shows now was there before.
   */
  private boolean isUncovered(Finding finding, Finding error) {
    if (error.aboutBuilds()) {
      return outcomes.get(Catalog.of(error)) instanceof Outcome.Unknown;
    }
    return !error.id().equals(finding.id())
        && !error.gpus().isEmpty()
        && Prediction.of(facts()).visible().isEmpty();
  }

  /** Causes that speak of several variables tell them apart by the summary. */
  static boolean isSame(Finding finding, Finding other) {
    boolean perVariable =
        finding.gpus().isEmpty()
            && finding.pkg() == null
            && (!other.isError()
                || ERROR_PER_VARIABLE.contains(Catalog.of(other))
                || other.aboutBuilds());
    return other.id().equals(finding.id())
        && (perVariable
            ? other.summary().equals(finding.summary())
            : Objects.equals(other.pkg(), finding.pkg()) && other.gpus().equals(finding.gpus()))
        && other.severity().compareTo(finding.severity()) <= 0;
  }
}
