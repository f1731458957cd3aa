package rocvet.causes.device;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.causes.remedies.Overrides;
import rocvet.facts.GfxTarget;
import rocvet.facts.Variables;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.runtime.Device;
import rocvet.runtime.GfxOverride;
import rocvet.tables.OverrideRule;

public final class MalformedGfxOverride implements Cause {
  @Override
  public Outcome judge(CauseContext context) {
    Set<GfxOverride> overrides = new LinkedHashSet<>();
    List<Device> devices = context.prediction().devices();
    devices.forEach(device -> Optional.ofNullable(device.override()).ifPresent(overrides::add));
    // With no GPU here, as on a login node, the value still travels with the job.
    String value = context.variables().get(Variables.OVERRIDE).orElse(null);
    Set<Device.Fate> absent = Set.of(Device.Fate.NO_NODE, Device.Fate.WITHHELD);
    if (value != null && devices.stream().map(Device::fate).allMatch(absent::contains)) {
      overrides.add(GfxOverride.parse(Variables.OVERRIDE, value));
    }
    return Outcome.of(
        overrides.stream()
            .filter(GfxOverride::isMalformed)
            .map(override -> describe(context, override))
            .toList(),
        "HSA_OVERRIDE_GFX_VERSION is not set, or has the right form");
  }

  private Finding describe(CauseContext context, GfxOverride override) {
    String name = override.variable();
    boolean mayBeIgnored = override.mayBeIgnored(context.facts().runtime());
    List<Remedy> remedies = new ArrayList<>();
    Overrides.remedy(context).ifPresent(remedies::add);
    // Without torch's kernels to go by, the value that was meant is kept only where it is sound.
    GfxTarget meant = override.meant().orElse(null);
    if (meant != null
        && context.facts().kernels().isEmpty()
        && context.wantedTargets().stream()
            .allMatch(real -> OverrideRule.sound(real).equals(Optional.of(meant)))) {
      remedies.add(
          context.setVariable(
              "Write it as three numbers with dots between them.", name, meant.dotted()));
    }
    if (remedies.isEmpty()) {
      remedies.add(context.unsetVariable("Remove it.", name));
    }
    return finding(
            mayBeIgnored ? Severity.WARNING : Severity.ERROR,
            name
                + (override.value().isEmpty()
                    ? " is set but empty"
                    : " must be three numbers, such as 10.3.0"))
        .effect(
            (mayBeIgnored ? "Unless its ROCm is new enough to ignore that, PyTorch" : "PyTorch")
                + " will find no GPU at all, and rocminfo will report"
                + " HSA_STATUS_ERROR_OUT_OF_RESOURCES.")
        .variable(name)
        .seen(context.setting(name))
        .fix(remedies);
  }
}
