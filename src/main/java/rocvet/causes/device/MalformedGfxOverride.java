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
import rocvet.facts.RocmStack;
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
    context
        .prediction()
        .devices()
        .forEach(device -> Optional.ofNullable(device.override()).ifPresent(overrides::add));
    // With no GPU here, as on a login node, the value still travels with the job.
    if (context.prediction().devices().stream()
        .allMatch(
            device ->
                device.fate() == Device.Fate.NO_NODE || device.fate() == Device.Fate.WITHHELD)) {
      context
          .variables()
          .get(Variables.OVERRIDE)
          .ifPresent(value -> overrides.add(GfxOverride.parse(Variables.OVERRIDE, value)));
    }
    return Outcome.of(
        overrides.stream()
            .filter(GfxOverride::isMalformed)
            .map(override -> describe(context, override))
            .toList(),
        "no override is malformed");
  }

  private Finding describe(CauseContext context, GfxOverride override) {
    String name = override.variable();
    boolean mayBeIgnored = override.mayBeIgnored(context.facts().runtime());
    List<Remedy> remedies = new ArrayList<>();
    Overrides.remedy(context).ifPresent(remedies::add);
    // Without torch's kernels to go by, the value that was meant is kept only where it is sound.
    boolean kernelsKnown = context.facts().stack().map(RocmStack::kernels).isPresent();
    override
        .meant()
        .filter(
            meant ->
                !kernelsKnown
                    && context.wantedTargets().stream()
                        .allMatch(real -> OverrideRule.sound(real).equals(Optional.of(meant))))
        .ifPresent(
            meant ->
                remedies.add(
                    Remedy.setting(
                        "Write it as three decimal numbers." + context.whereSet(name),
                        name,
                        meant.dotted())));
    if (remedies.isEmpty()) {
      remedies.add(Remedy.unsetting("Remove it." + context.whereSet(name), name));
    }
    return finding(
            mayBeIgnored ? Severity.WARNING : Severity.ERROR,
            name
                + (override.value().isEmpty()
                    ? " is set but empty"
                    : " is not three decimal numbers, such as 10.3.0"))
        .effect(
            (mayBeIgnored ? "Unless this runtime is new enough to ignore that, it" : "The runtime")
                + " will find no GPU at all, and rocminfo will report"
                + " HSA_STATUS_ERROR_OUT_OF_RESOURCES.")
        .seen(List.of(context.setting(name)))
        .fix(remedies);
  }
}
