package rocvet.trial;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import rocvet.facts.Hook;
import rocvet.facts.Variables;
import rocvet.host.Host;

/** The variables of a worker that must not depend on the start-up hook, or cannot run it. */
final class WorkerVariables {
  private WorkerVariables() {}

  /** The host with what the hook would set, less the dropped names, and with the hook off. */
  static Host settled(Host host, Variables judged, Set<String> dropped) {
    Map<String, String> variables = new HashMap<>(host.variables());
    if (!judged.hook().entries().isEmpty()) {
      // A hook takes back what a parent's hook marked, even when it is off.
      for (String mark : host.variables().keySet()) {
        if (mark.startsWith(Hook.MARK)) {
          String name = mark.substring(Hook.MARK.length());
          variables.remove(name, variables.remove(mark));
        }
      }
      for (String name : judged.values().keySet()) {
        if (judged.hook().owns(name)) {
          variables.put(name, judged.values().get(name));
        }
      }
    }
    if (!judged.hook().entries().isEmpty() || !dropped.isEmpty()) {
      variables.put("ROCVET_HOOK", "0");
    }
    variables.keySet().removeAll(dropped);
    return host.as(variables, host.workingDirectory());
  }
}
