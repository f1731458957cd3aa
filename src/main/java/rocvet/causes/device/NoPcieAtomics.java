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
      "Put the card in a slot that connects directly to the CPU, not through a riser or the"
          + " chipset. In a virtual machine, the host must pass PCIe atomics through. No setting"
          + " helps. This shows which ports have the feature:";

  @Override
  public Outcome judge(CauseContext context) {
    Remedy remedy = Remedy.of(MOVE, "sudo lspci -vv | grep -E '^[0-9a-f]|AtomicOpsCap'");
    List<Finding> findings = new ArrayList<>();
    for (GpuGroup group : context.lost(MissingNodeReason.NO_ATOMICS)) {
      findings.add(
          finding(
                  group,
                  context.weightOfLosing(group),
                  "the driver skipped "
                      + group
                      + ", which needs a slot with the feature \"PCIe atomics\"")
              .effect(
                  "PyTorch will not see it. The system log (dmesg) says \"PCI rejects atomics\" if"
                      + " that was the reason.")
              .seen(
                  "amdgpu controls it, but does not list it as ready for computing", Hardware.NODES)
              .fix(remedy));
    }
    List<Device> without =
        context.inUse().stream()
            .filter(device -> link(device).isPresent() && !device.gpu().isIntegrated())
            .toList();
    for (GpuGroup group : GpuGroup.alike(without)) {
      findings.add(
          warning("the connection to " + group + " does not have the feature \"PCIe atomics\"")
              .effect(
                  "Some operations fail with \"the operation cannot be performed in the present"
                      + " state\". They are the ones that can print or assert, in PyTorch and in"
                      + " RCCL, its library for several GPUs.")
              .gpus(group.numbers())
              .seen(
                  "the driver says that its link to the CPU has no atomics",
                  link(group.first()).orElseThrow().source())
              .fix(remedy));
    }
    return Outcome.of(findings, "no GPU is known to be without PCIe atomics");
  }

  private static Optional<Sourced<Boolean>> link(Device device) {
    return Optional.ofNullable(device.gpu().node())
        .map(Gpu.Node::atomics)
        .filter(atomics -> !atomics.value());
  }
}
