package rocvet.diagnosis;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.facts.Facts;
import rocvet.facts.Hook;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.Variables;
import rocvet.findings.Action;
import rocvet.findings.Finding;
import rocvet.findings.Severity;

/** Compares a diagnosis with one that was made after a change. */
public final class Recheck {
  private Recheck() {}

  /** Whether the finding is there, even if another hides it. */
  public static boolean persists(Finding finding, Diagnosis diagnosis) {
    return Diagnosis.findingsOf(diagnosis.outcomes()).stream()
        .anyMatch(
            other -> RemedySimulation.isSame(finding, other) && !namesOtherFiles(finding, other));
  }

  /** Why a repair should not stay; empty if it should. */
  public static Optional<String> objection(Finding repaired, Diagnosis before, Diagnosis after) {
    if (persists(repaired, after)) {
      return Optional.of("the problem is still there");
    }
    if (after.outcomes().get(Catalog.of(repaired)) instanceof Outcome.Unknown unknown) {
      return Optional.of("its effect could not be checked: " + unknown.reason());
    }
    return newcomers(before.outcomes(), after.outcomes())
        .filter(found -> !wasHidden(repaired, found, before))
        .findFirst()
        .map(found -> "it caused " + found.severity() + "[" + found.id() + "]: " + found.summary());
  }

  /** The hook's settings without which nothing would be wrong on this machine. */
  public static List<Hook.Entry> needless(Diagnosis diagnosis) {
    Facts facts = diagnosis.facts();
    return facts.variables().hook().entries().stream()
        .filter(entry -> entry.state() == Hook.State.APPLIED && facts.kernels().isPresent())
        .filter(entry -> isNeedless(diagnosis, entry.setting()))
        .toList();
  }

  private static boolean isNeedless(Diagnosis diagnosis, Hook.Setting setting) {
    Facts facts = diagnosis.facts();
    Map<Catalog, Outcome> without = judgeWithout(facts, facts.variables(), setting);
    return outcomeOf(setting, without) instanceof Outcome.Absent
        && (setting.scope() != Hook.Scope.FOLDER || facts.build().tools() != null)
        && newcomers(diagnosis.outcomes(), without).findAny().isEmpty()
        && !servesHiddenGpu(facts, setting);
  }

  private static Map<Catalog, Outcome> judgeWithout(
      Facts facts, Variables variables, Hook.Setting setting) {
    return Diagnosis.judge(CauseContext.of(facts.with(variables.with(setting.name(), null))));
  }

  /** Whether its cause would be there without it, once the user's masks are lifted. */
  private static boolean servesHiddenGpu(Facts facts, Hook.Setting setting) {
    Variables all = facts.variables();
    for (String name : Hook.VISIBILITY) {
      if (all.has(name) && !all.hook().owns(name)) {
        all = all.with(name, null);
      }
    }
    return !all.equals(facts.variables())
        && outcomeOf(setting, judgeWithout(facts, all, setting)) instanceof Outcome.Present;
  }

  /** Null where another release wrote the hook, for a cause that this one does not judge. */
  private static @Nullable Outcome outcomeOf(Hook.Setting setting, Map<Catalog, Outcome> outcomes) {
    return Catalog.find(setting.cause()).map(outcomes::get).orElse(null);
  }

  /** The settings of the hook that {@code fix} can change: the environment's own. */
  public static List<Hook.Entry> changeable(Facts facts) {
    PythonEnvironment environment = facts.python().environment();
    return facts.variables().hook().entries().stream()
        .filter(
            entry ->
                environment != null
                    && environment.writable()
                    && Objects.equals(entry.file().getParent(), environment.site()))
        .toList();
  }

  /** Those of them that it would write anew. A torch that cannot be read leaves that for later. */
  public static List<Hook.Entry> outdated(Facts facts) {
    boolean known = facts.torch().isPresent() || facts.python().torchAbsent();
    return changeable(facts).stream().filter(entry -> known && entry.outdated()).toList();
  }

  private static Stream<Finding> newcomers(
      Map<Catalog, Outcome> before, Map<Catalog, Outcome> after) {
    List<Finding> known = Diagnosis.findingsOf(before);
    return Diagnosis.findingsOf(after).stream()
        .filter(found -> found.severity() != Severity.NOTE)
        .filter(found -> known.stream().noneMatch(old -> old.includes(found)));
  }

  private static boolean wasHidden(Finding repaired, Finding found, Diagnosis before) {
    return RootCauseTable.hides(repaired, found)
        || before.outcomes().get(Catalog.of(found)) instanceof Outcome.Unknown
        || (!found.gpus().isEmpty() && before.prediction().visible().isEmpty());
  }

  /** One package can have several libraries to mend, each with a finding of its own. */
  private static boolean namesOtherFiles(Finding finding, Finding other) {
    List<Action> mine =
        actions(finding).filter(Action.ClearExecutableStack.class::isInstance).toList();
    return !mine.isEmpty() && actions(other).noneMatch(mine::contains);
  }

  private static Stream<Action> actions(Finding finding) {
    return finding.remedies().stream().flatMap(remedy -> remedy.actions().stream());
  }
}
