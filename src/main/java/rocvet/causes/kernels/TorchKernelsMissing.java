package rocvet.causes.kernels;

import java.util.ArrayList;
import java.util.List;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.GpuGroup;
import rocvet.causes.KernelCoverage;
import rocvet.causes.Outcome;
import rocvet.facts.DeviceCode;
import rocvet.facts.GfxTarget;
import rocvet.facts.RocmStack;
import rocvet.findings.Finding;
import rocvet.runtime.CodeMatch;
import rocvet.runtime.Device;

public final class TorchKernelsMissing implements Cause {
  @Override
  public Outcome judge(CauseContext context) {
    RocmStack stack = context.facts().stack().orElse(null);
    DeviceCode code = stack == null ? null : stack.kernels();
    if (code == null) {
      return stack == null
          ? context.withoutRocmTorch()
          : Outcome.unknown("torch's kernels could not be read");
    }
    if (code.packed()
        && code.targets().isEmpty()
        && context.variables().get("ROCM_KPACK_PATH").filter(path -> !path.isEmpty()).isPresent()) {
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
        findings.add(
            (usable == 0
                    ? error("torch has no kernels for " + group)
                    : warning("torch has only a few of its kernels for " + group))
                .effect(
                    "torch.cuda.is_available() will be True, and "
                        + (usable == 0 ? "the first kernel" : "most kernels")
                        + (earlierGpuWorks(context, device) ? " on it" : "")
                        + " will fail with \"invalid device function\", or crash Python."
                        + (earlierGpuWorks(context, device)
                            ? " Work on cuda:0 is not affected."
                            : ""))
                .gpus(group.numbers())
                .seen(List.of(group.identity()))
                .seen(KernelRemedies.rule(context, device))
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
    return !first.equals(device)
        && KernelCoverage.now(context.facts(), first).filter(KernelCoverage::isWhole).isPresent();
  }
}
