package rocvet.causes.kernels;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.GpuGroup;
import rocvet.causes.KernelCoverage;
import rocvet.causes.Outcome;
import rocvet.facts.Facts;
import rocvet.facts.RocmStack;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.runtime.Device;
import rocvet.runtime.GfxOverride;

public final class NeedlessGfxOverride implements Cause {
  @Override
  public Outcome judge(CauseContext context) {
    Facts facts = context.facts();
    if (facts.stack().map(RocmStack::kernels).isEmpty()) {
      return facts.stack().isEmpty()
          ? context.withoutRocmTorch()
          : Outcome.unknown("torch's kernels could not be read");
    }
    Map<String, List<Device>> byVariable = new TreeMap<>();
    for (Device device : context.prediction().visible()) {
      GfxOverride override = device.override();
      if (override != null && !override.isMalformed()) {
        byVariable.computeIfAbsent(override.variable(), _ -> new ArrayList<>()).add(device);
      }
    }
    List<Finding> findings = new ArrayList<>();
    byVariable.forEach(
        (name, devices) -> {
          if (devices.stream()
              .allMatch(
                  device ->
                      device
                          .realTarget()
                          .filter(real -> new KernelCoverage(facts, device, real).isWhole())
                          .isPresent())) {
            findings.add(
                note(name + " is not needed")
                    .effect(
                        "torch has kernels for the real target, and an override that is left on"
                            + " harms the next GPU that you use.")
                    .gpus(new GpuGroup(devices).numbers())
                    .seen(
                        List.of(
                            context.setting(name), GpuGroup.alike(devices).getFirst().identity()))
                    .fix(Remedy.unsetting("Remove it." + context.whereSet(name), name)));
          }
        });
    return Outcome.of(findings, "there is no override, or it is needed");
  }
}
