package rocvet.causes.kernels;

import java.util.ArrayList;
import java.util.List;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.GpuGroup;
import rocvet.causes.Outcome;
import rocvet.facts.DeviceCode;
import rocvet.facts.GfxTarget;
import rocvet.findings.Finding;
import rocvet.findings.Severity;
import rocvet.runtime.CodeMatch;
import rocvet.runtime.Device;

public final class TorchKernelsMissing implements Cause {
  @Override
  public Outcome judge(CauseContext context) {
    DeviceCode code = context.facts().kernels().orElse(null);
    if (code == null) {
      return context.ifRocmTorch(Outcome.unknown("torch's kernels could not be read"));
    }
    if (code.packed()
        && code.targets().isEmpty()
        && context.variables().nonEmpty("ROCM_KPACK_PATH").isPresent()) {
      return Outcome.unknown("ROCM_KPACK_PATH names no archive, so torch's own were not read");
    }
    List<Finding> findings = new ArrayList<>();
    for (GpuGroup group : context.groups()) {
      Device device = group.first();
      GfxTarget target = device.target().orElse(null);
      if (target == null) {
        continue;
      }
      CodeMatch match = new CodeMatch(context.facts(), device, target);
      int usable = match.usableUnits(code);
      DeviceCode common = RequiredTranslationUnits.of(code);
      if (usable == 0 || match.usableUnits(common) * 2 < common.unitCount()) {
        boolean earlierWorks = earlierGpuWorks(context, device);
        String amount = usable == 0 ? "no kernels" : "only a few of its kernels";
        findings.add(
            finding(
                    group,
                    usable == 0 ? Severity.ERROR : Severity.WARNING,
                    "torch has " + amount + " for " + group)
                .effect(
                    "torch.cuda.is_available() will be True, and "
                        + (usable == 0 ? "the first kernel" : "most kernels")
                        + (earlierWorks ? " on it" : "")
                        + " will fail with \"invalid device function\", or crash Python."
                        + (earlierWorks ? " Work on cuda:0 is not affected." : ""))
                .seen(KernelRemedies.overrideEvidence(context, device))
                .seen(
                    usable == 0
                        ? "torch " + KernelRemedies.has(code.targets())
                        : usable + " of its " + code.unitCount() + " units have " + target,
                    code.source())
                .fix(KernelRemedies.forGroup(context, group)));
      }
    }
    return context.groups().isEmpty()
        ? Outcome.unknown("torch sees no GPU")
        : Outcome.of(findings, "torch has kernels for every GPU in use");
  }

  /** HIP loads kernels for one GPU after another, and stops at the first that has none. */
  private static boolean earlierGpuWorks(CauseContext context, Device device) {
    Device first = context.prediction().visible().getFirst();
    return !first.equals(device) && context.hasKernels(first, first.target());
  }
}
