package rocvet.causes.remedies;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import rocvet.facts.Variables;
import rocvet.findings.Action;
import rocvet.runtime.MachineMatch;
import rocvet.tables.KnownBad;

/** The changes of variables that end a known bad combination. */
public final class KnownBadSettings {
  private KnownBadSettings() {}

  public static List<Action> of(Variables variables, KnownBad row) {
    List<Action> actions = new ArrayList<>();
    for (KnownBad.Setting setting : row.settings()) {
      if (setting instanceof KnownBad.SetTo set) {
        actions.add(new Action.SetVariable(set.variable(), set.value()));
        continue;
      }
      for (KnownBad.Condition condition : row.conditions()) {
        if (condition instanceof KnownBad.Has has) {
          has.variables().forEach(name -> takeOut(variables, name, has).ifPresent(actions::add));
        }
      }
    }
    return actions;
  }

  /** Every variable loses the item, since unsetting one lets the next take effect. */
  private static Optional<Action> takeOut(Variables variables, String name, KnownBad.Has has) {
    String rest = MachineMatch.without(variables, name, has);
    if (!variables.has(name) || variables.is(name, rest)) {
      return Optional.empty();
    }
    return Optional.of(
        rest.isBlank() ? new Action.UnsetVariable(name) : new Action.SetVariable(name, rest));
  }
}
