package rocvet.causes.remedies;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import rocvet.causes.CauseContext;
import rocvet.facts.GfxTarget;
import rocvet.facts.Variables;
import rocvet.findings.Action;
import rocvet.runtime.BuildMatch;
import rocvet.runtime.Device;
import rocvet.runtime.MachineMatch;
import rocvet.runtime.Prediction;
import rocvet.runtime.WheelChoice;
import rocvet.runtime.WheelFit;
import rocvet.tables.KnownBad;
import rocvet.tables.TorchBuild;

/** The variables that a newly installed build needs, so that it brings no new finding. */
public final class BuildSettings {
  private BuildSettings() {}

  public static List<Action> of(CauseContext context, WheelFit.Build fit) {
    List<Action> actions = new ArrayList<>(overrides(context, fit));
    List<Device> visible = context.prediction().visible();
    List<Device> kept = visible.stream().filter(device -> isServed(context, fit, device)).toList();
    if (kept.size() < visible.size()) {
      HideGpusRemedy.allBut(context, kept, "").ifPresent(hide -> actions.addAll(hide.actions()));
    }
    fit.faults().forEach(row -> actions.addAll(KnownBadSettings.of(context.variables(), row)));
    if (context.facts().platform().wsl() != null
        && !Prediction.detectsDxg(fit.build().rocm())
        && !context.variables().is(Prediction.DXG_DETECTION, "1")) {
      actions.add(new Action.SetVariable(Prediction.DXG_DETECTION, "1"));
    }
    return List.copyOf(actions);
  }

  private static boolean isServed(CauseContext context, WheelFit.Build fit, Device device) {
    GfxTarget target = device.realTarget().orElse(null);
    if (target == null || fit.served().contains(target)) {
      return true;
    }
    // A spare iGPU may stay where the build has it too, and the card comes first.
    return fit.override() == null
        && fit.build().layout() != TorchBuild.Layout.AMD
        && fit.build().targets().contains(target)
        && !Objects.equals(device.index(), 0)
        && new MachineMatch(context.facts(), List.of(target))
            .rows(BuildMatch.of(fit.build())).stream().noneMatch(KnownBad::condemns);
  }

  /** An override in a start-up hook lapses with the torch that it was made for. */
  private static List<Action> overrides(CauseContext context, WheelFit.Build fit) {
    Variables variables = context.variables();
    GfxTarget posed = fit.override();
    // It would reach a card from before Vega too. Once that is hidden, check names the override.
    boolean sets = posed != null && !WheelChoice.hasPreVegaGpu(context.facts());
    List<Action> actions = new ArrayList<>();
    context.inUse().stream()
        .filter(
            device -> device.isOverridden() && !device.target().equals(Optional.ofNullable(posed)))
        .map(device -> Objects.requireNonNull(device.override()).variable())
        .distinct()
        .filter(name -> !variables.hook().owns(name) && !(sets && name.equals(Variables.OVERRIDE)))
        .forEach(name -> actions.add(new Action.UnsetVariable(name)));
    if (posed != null
        && sets
        && (!variables.is(Variables.OVERRIDE, posed.dotted())
            || variables.hook().owns(Variables.OVERRIDE))) {
      actions.add(new Action.SetVariable(Variables.OVERRIDE, posed.dotted()));
    }
    return actions;
  }
}
