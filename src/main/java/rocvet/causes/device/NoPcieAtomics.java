package rocvet.causes.device;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.GpuGroup;
import rocvet.causes.Outcome;
import rocvet.facts.Gpu;
import rocvet.facts.Hardware;
import rocvet.facts.Sourced;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.runtime.Device;
import rocvet.runtime.MissingNodeReason;

public final class NoPcieAtomics implements Cause {
  private static final String MOVE =
      "Put the card in a slot that is wired to the CPU, with no riser or chipset between. In a"
          + " virtual machine, the host must pass atomics through. No override helps. This shows"
          + " each port's support:";

  @Override
  public Outcome judge(CauseContext context) {
    Remedy remedy = Remedy.of(MOVE, "sudo lspci -vv | grep -E '^[0-9a-f]|AtomicOpsCap'");
    List<Finding> findings = new ArrayList<>();
    for (GpuGroup group : context.lost(MissingNodeReason.NO_ATOMICS)) {
      findings.add(
          finding(
                  group,
                  context.weightOfLosing(group),
                  "the compute driver skipped " + group + ", which needs PCIe atomics")
              .effect(
                  "torch will not see it. The kernel's log says \"PCI rejects atomics\" if that was"
                      + " the reason.")
              .seen("amdgpu drives it, but it has no compute node", Hardware.NODES)
              .fix(remedy));
    }
    List<Device> without =
        context.inUse().stream()
            .filter(device -> link(device).isPresent() && !device.gpu().isIntegrated())
            .toList();
    for (GpuGroup group : GpuGroup.alike(without)) {
      findings.add(
          warning("the link to " + group + " has no PCIe atomics")
              .effect(
                  "Kernels that print or assert, which RCCL and some of torch's do, fail with \"the"
                      + " operation cannot be performed in the present state\".")
              .gpus(group.numbers())
              .seen(
                  "its link to the CPU is flagged as lacking them",
                  link(group.first()).orElseThrow().source())
              .fix(remedy));
    }
    return Outcome.of(findings, "no GPU's link is known to lack atomics");
  }

  private static Optional<Sourced<Boolean>> link(Device device) {
    return Optional.ofNullable(device.gpu().node())
        .map(Gpu.Node::atomics)
        .filter(atomics -> !atomics.value());
  }
}
