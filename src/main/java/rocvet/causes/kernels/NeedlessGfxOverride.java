package rocvet.causes.kernels;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.GpuGroup;
import rocvet.causes.Outcome;
import rocvet.facts.Facts;
import rocvet.findings.Finding;
import rocvet.runtime.Device;
import rocvet.runtime.GfxOverride;

public final class NeedlessGfxOverride implements Cause {
  @Override
  public Outcome judge(CauseContext context) {
    Facts facts = context.facts();
    if (facts.kernels().isEmpty()) {
      return context.ifRocmTorch(Outcome.unknown("PyTorch's GPU code could not be read"));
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
              .allMatch(device -> context.hasKernels(device, device.realTarget()))) {
            findings.add(
                note(name + " is not needed")
                    .effect(
                        "This PyTorch was built for your GPU. If the variable stays set, it can"
                            + " cause crashes on another GPU that you use later.")
                    .gpus(new GpuGroup(devices).numbers())
                    .variable(name)
                    .seen(context.setting(name))
                    .seen(GpuGroup.alike(devices).getFirst().identity())
                    .fix(context.unsetVariable("Remove it.", name)));
          }
        });
    return Outcome.of(findings, "HSA_OVERRIDE_GFX_VERSION is not set, or it is needed");
  }
}
