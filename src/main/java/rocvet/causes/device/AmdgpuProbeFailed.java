package rocvet.causes.device;

import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.GpuGroup;
import rocvet.causes.Outcome;
import rocvet.facts.Facts;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.runtime.MissingNodeReason;

public final class AmdgpuProbeFailed implements Cause {
  @Override
  public Outcome judge(CauseContext context) {
    if (!context.facts().hardware().nodesKnown()) {
      return Outcome.unknown("the driver's list of GPUs could not be read in full");
    }
    return Outcome.of(
        context.lost(MissingNodeReason.DRIVER_FAILED).stream()
            .filter(group -> accountsFor(context.facts(), group))
            .map(group -> describe(context, group))
            .toList(),
        "the driver did not fail to start any GPU");
  }

  /** The kernel unbinds a driver whose probe fails, and the module stays loaded. */
  static boolean accountsFor(Facts facts, GpuGroup group) {
    return Boolean.TRUE.equals(facts.driver().loaded())
        && facts.driver().blockers().isEmpty()
        && group.devices().stream().allMatch(device -> device.gpu().driver() == null);
  }

  private Finding describe(CauseContext context, GpuGroup group) {
    return finding(group, context.weightOfLosing(group), "the driver could not start " + group)
        .effect("PyTorch will not see it.")
        .seen("the amdgpu driver is running", "/sys/module/amdgpu")
        .seen("no driver controls the card", group.first().gpu().source())
        .fix(
            Remedy.of(
                "The command below shows an error number. For -12, turn on Above 4G Decoding in the"
                    + " BIOS. For -2, update linux-firmware. For any other, turn the machine off,"
                    + " and check the card's power cables and that it is firmly in its slot.",
                DriverNotLoaded.KERNEL_LOG));
  }
}
