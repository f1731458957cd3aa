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
      return context.ifRocmTorch(Outcome.unknown("PyTorch's GPU code could not be read"));
    }
    if (code.packed()
        && code.targets().isEmpty()
        && context.variables().nonEmpty("ROCM_KPACK_PATH").isPresent()) {
      return Outcome.unknown("ROCM_KPACK_PATH names no archive, so PyTorch's own were not read");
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
        String built =
            usable == 0
                ? "this PyTorch was not built for "
                : "only a small part of this PyTorch was built for ";
        findings.add(
            finding(group, usable == 0 ? Severity.ERROR : Severity.WARNING, built + group.product())
                .effect(
                    "torch.cuda.is_available() will be True, but "
                        + (usable == 0 ? "the first operation" : "most operations")
                        + (earlierWorks ? " on this GPU" : " on the GPU")
                        + " will fail with \"invalid device function\", or crash Python."
                        + (earlierWorks ? " Work on cuda:0 is not affected." : ""))
                .seen(KernelRemedies.overrideEvidence(context, device))
                .seen(
                    usable == 0
                        ? "PyTorch " + KernelRemedies.has(code.targets())
                        : usable + " of its " + code.unitCount() + " parts have code for " + target,
                    code.source())
                .fix(KernelRemedies.forGroup(context, group)));
      }
    }
    return context.groups().isEmpty()
        ? Outcome.unknown("PyTorch sees no GPU")
        : Outcome.of(findings, "PyTorch was built for every GPU in use");
  }

  /** HIP loads kernels for one GPU after another, and stops at the first that has none. */
  private static boolean earlierGpuWorks(CauseContext context, Device device) {
    Device first = context.prediction().visible().getFirst();
    return !first.equals(device) && context.hasKernels(first, first.target());
  }
}
