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
      return Outcome.unknown("the compute driver's nodes could not all be read");
    }
    return Outcome.of(
        context.lost(MissingNodeReason.DRIVER_FAILED).stream()
            .filter(group -> accountsFor(context.facts(), group))
            .map(group -> describe(context, group))
            .toList(),
        "amdgpu has given up on no GPU");
  }

  /** The kernel unbinds a driver whose probe fails, and the module stays loaded. */
  static boolean accountsFor(Facts facts, GpuGroup group) {
    return Boolean.TRUE.equals(facts.driver().loaded())
        && facts.driver().blockers().isEmpty()
        && group.devices().stream().allMatch(device -> device.gpu().driver() == null);
  }

  private Finding describe(CauseContext context, GpuGroup group) {
    return finding(group, context.weightOfLosing(group), "the driver could not start " + group)
        .effect("torch will not see it.")
        .seen("amdgpu is running", "/sys/module/amdgpu")
        .seen("no driver is bound to the card", group.first().gpu().source())
        .fix(
            Remedy.of(
                "The kernel's log gives an error number. For -12, turn on Above 4G Decoding in the"
                    + " BIOS. For -2, update linux-firmware. For any other, turn the machine off,"
                    + " and check the card's power cables and its seat in the slot.",
                DriverNotLoaded.KERNEL_LOG));
  }
}
