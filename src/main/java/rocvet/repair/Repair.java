package rocvet.repair;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rocvet.causes.CauseContext;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.FixOffers;
import rocvet.diagnosis.Recheck;
import rocvet.facts.DeadPath;
import rocvet.facts.Facts;
import rocvet.facts.Hook;
import rocvet.findings.Action;
import rocvet.findings.Finding;
import rocvet.findings.Severity;

/**
 * One remedy that {@code rocvet fix} can apply.
 *
 * @param finding null for the upkeep of an earlier repair
 * @param links the libraries whose SONAME links are made anew
 */
public record Repair(
    String cause,
    String summary,
    @Nullable Finding finding,
    List<Action> actions,
    List<DeadPath.StandIn> links) {
  Repair(String cause, String summary, @Nullable Finding finding, List<Action> actions) {
    this(cause, summary, finding, actions, List.of());
  }

  /**
   * With no ids, the best remedy of each error and warning. An id also asks for notes, for lesser
   * remedies, and for the removal of that cause's needless settings. An old hook is always brought
   * up to date.
   */
  public static List<Repair> allFor(Diagnosis diagnosis, List<String> ids) {
    List<Repair> repairs = new ArrayList<>();
    for (Finding finding : diagnosis.findings()) {
      if (ids.isEmpty() ? finding.severity() != Severity.NOTE : ids.contains(finding.id())) {
        finding.remedies().stream()
            .limit(ids.isEmpty() ? 1 : Long.MAX_VALUE)
            .filter(remedy -> remedy.fix() != null)
            .findFirst()
            .ifPresent(
                remedy ->
                    repairs.add(
                        new Repair(finding.id(), finding.summary(), finding, remedy.actions())));
      }
    }
    for (Hook.Entry entry : ids.isEmpty() ? List.<Hook.Entry>of() : removable(diagnosis)) {
      Hook.Setting setting = entry.setting();
      if (ids.contains(setting.cause())
          && repairs.stream()
              .noneMatch(
                  repair -> repair.cause().equals(setting.cause()) && repair.finding() != null)) {
        repairs.add(
            new Repair(
                setting.cause(),
                setting.name() + " is no longer needed",
                null,
                List.of(new Action.UnsetVariable(setting.name()))));
      }
    }
    // Any other change to the hook writes it anew too.
    if (repairs.stream().noneMatch(Repair::changesVariables)) {
      Recheck.outdated(diagnosis.facts()).stream()
          .map(entry -> entry.setting().cause())
          .filter(cause -> ids.isEmpty() || ids.contains(cause))
          .findFirst()
          .ifPresent(
              cause ->
                  repairs.add(new Repair(cause, "an earlier fix is out of date", null, List.of())));
    }
    return repairs;
  }

  /** Whether it only brings the hook up to date. */
  public boolean isHookUpdate() {
    return actions.isEmpty() && links.isEmpty();
  }

  /** Its changes that go to the notebook's kernel.json, and not to the hook. */
  public List<Action.VariableChange> forKernel(Facts facts) {
    FixOffers offers = new FixOffers(CauseContext.of(facts));
    return actions.stream()
        .filter(action -> finding != null && offers.editsKernel(finding, action))
        .map(Action.VariableChange.class::cast)
        .toList();
  }

  private boolean changesVariables() {
    return actions.stream()
        .anyMatch(
            action ->
                action instanceof Action.SetVariable || action instanceof Action.UnsetVariable);
  }

  private static List<Hook.Entry> removable(Diagnosis diagnosis) {
    List<Hook.Entry> needless = Recheck.needless(diagnosis);
    return Recheck.changeable(diagnosis.facts()).stream()
        .filter(entry -> entry.state() == Hook.State.LAPSED || needless.contains(entry))
        .toList();
  }

  /** Whether it is the same repair, though planned from another survey. */
  public boolean isLike(Repair other) {
    return cause.equals(other.cause())
        && summary.equals(other.summary())
        && targets().equals(other.targets());
  }

  /** A killed repair may have made a link already, which changes a stand-in but not its path. */
  private List<Object> targets() {
    return actions.stream()
        .<Object>map(
            action ->
                action instanceof Action.RedirectLibraries redirect
                    ? redirect.paths().stream().map(DeadPath::path).toList()
                    : action)
        .toList();
  }
}
