package rocvet.causes.remedies;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import rocvet.causes.CauseContext;
import rocvet.causes.KernelCoverage;
import rocvet.facts.Facts;
import rocvet.facts.GfxTarget;
import rocvet.facts.Variables;
import rocvet.findings.Action;
import rocvet.findings.Remedy;
import rocvet.runtime.Device;
import rocvet.runtime.GfxOverride;
import rocvet.tables.KnownVariable;
import rocvet.tables.OverrideRule;

/**
 * Works out the overrides that the GPUs in use should have, and the fewest changes that set them.
 */
public final class Overrides {
  private Overrides() {}

  /** Empty if some GPU has no code either way, or if nothing needs to change. */
  public static Optional<Remedy> remedy(CauseContext context) {
    Map<Device, GfxTarget> overrideTargets = new LinkedHashMap<>();
    for (Device device : context.inUse()) {
      Optional<GfxTarget> best = best(context.facts(), device);
      if (best.isEmpty()) {
        return Optional.empty();
      }
      overrideTargets.put(device, best.get());
    }
    List<Device> overridden =
        overrideTargets.keySet().stream()
            .filter(
                device -> !device.realTarget().orElseThrow().equals(overrideTargets.get(device)))
            .toList();
    Optional<List<Action>> actions =
        values(context, overrideTargets, overridden)
            .map(values -> changes(context.variables(), values));
    String text =
        overridden.isEmpty()
            ? "This PyTorch was built for your GPU, so remove the override."
            : "Your "
                + overridden.getFirst().realTarget().orElseThrow()
                + " GPU can safely run the code for "
                + overrideTargets.get(overridden.getFirst())
                + ". One setting tells PyTorch to use that code.";
    return actions
        .filter(list -> !list.isEmpty())
        .map(list -> Remedy.doing(text + context.whereSet(Variables.OVERRIDE), list));
  }

  private static Optional<GfxTarget> best(Facts facts, Device device) {
    return device.realTarget().stream()
        .flatMap(real -> Stream.concat(Stream.of(real), OverrideRule.sound(real).stream()))
        .filter(target -> new KernelCoverage(facts, device, target).isWhole())
        .findFirst();
  }

  /**
   * The variables to have. The global one hits every GPU, so it must suit each that torch can use.
   */
  private static Optional<Map<String, String>> values(
      CauseContext context, Map<Device, GfxTarget> overrideTargets, List<Device> overridden) {
    if (overridden.isEmpty()) {
      return Optional.of(Map.of());
    }
    GfxTarget common = Objects.requireNonNull(overrideTargets.get(overridden.getFirst()));
    boolean suitsAll =
        Stream.concat(overrideTargets.keySet().stream(), context.prediction().visible().stream())
            .filter(
                device ->
                    overrideTargets.containsKey(device)
                        || device.realTarget().equals(best(context.facts(), device)))
            .allMatch(
                device ->
                    device
                        .realTarget()
                        .filter(real -> OverrideRule.of(real, common).isSound())
                        .isPresent());
    boolean perNode = !context.isAssumed() && GfxOverride.hasPerNodeForm(context.facts().runtime());
    // A card that is hidden now is another job's, and the hook would reach that job too.
    boolean harmsHiddenCard =
        context.prediction().devices().stream()
            .filter(device -> device.nodeNumber() != null && !device.gpu().isIntegrated())
            .flatMap(device -> best(context.facts(), device).stream())
            .anyMatch(own -> OverrideRule.of(own, common).isUnsafe());
    if (suitsAll && !(perNode && harmsHiddenCard)) {
      return Optional.of(Map.of(Variables.OVERRIDE, common.dotted()));
    }
    if (!perNode) {
      return Optional.empty();
    }
    Map<String, String> values = new TreeMap<>();
    for (Device device : overridden) {
      GfxTarget target = Objects.requireNonNull(overrideTargets.get(device));
      values.put(Variables.OVERRIDE + "_" + device.nodeNumber(), target.dotted());
    }
    return Optional.of(values);
  }

  private static List<Action> changes(Variables variables, Map<String, String> wanted) {
    List<Action> actions = new ArrayList<>();
    for (String name : variables.values().keySet()) {
      if ((name.equals(Variables.OVERRIDE) || KnownVariable.isPerNodeOverride(name))
          && !wanted.containsKey(name)) {
        actions.add(new Action.UnsetVariable(name));
      }
    }
    wanted.forEach(
        (name, value) -> {
          if (!variables.is(name, value)) {
            actions.add(new Action.SetVariable(name, value));
          }
        });
    return actions;
  }
}
