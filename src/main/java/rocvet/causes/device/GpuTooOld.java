package rocvet.causes.device;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.GpuGroup;
import rocvet.causes.Outcome;
import rocvet.causes.remedies.Reinstall;
import rocvet.facts.Facts;
import rocvet.facts.Gpu;
import rocvet.facts.Sourced;
import rocvet.facts.Version;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.runtime.Device;
import rocvet.runtime.MissingNodeReason;
import rocvet.runtime.Prediction;

public final class GpuTooOld implements Cause {
  private static final Remedy NONE =
      Remedy.of(
          "No build of PyTorch 2 exists for it, and no setting makes it work safely. Use the CPU,"
              + " or a Vega (gfx900) or newer GPU.");

  @Override
  public Outcome judge(CauseContext context) {
    Facts facts = context.facts();
    List<Device> old =
        context.prediction().devices().stream().filter(device -> isOld(facts, device)).toList();
    boolean others = old.size() < context.prediction().devices().size();
    List<Finding> findings = new ArrayList<>();
    for (GpuGroup group : GpuGroup.alike(old)) {
      Device device = group.first();
      if (device.nodeNumber() != null && Prediction.failsOnOldGpus(facts.runtime())) {
        findings.add(breaksRuntime(context, group, others));
      } else if (device.fate() == Device.Fate.NO_NODE || facts.stack().isEmpty()) {
        // With an older ROCm torch the GPU is listed, and its kernels decide.
        findings.add(unusable(group, others));
      }
    }
    return Outcome.of(findings, "no GPU is too old for this ROCm");
  }

  private static boolean isOld(Facts facts, Device device) {
    return device.realTarget().filter(target -> target.major() < 9).isPresent()
        || (device.fate() == Device.Fate.NO_NODE
            && MissingNodeReason.of(facts, device.gpu()) == MissingNodeReason.TOO_OLD);
  }

  private Finding unusable(GpuGroup group, boolean others) {
    Gpu gpu = group.first().gpu();
    Finding.Builder finding =
        finding(
                group,
                others ? Severity.NOTE : Severity.ERROR,
                group + " (" + gpu.name() + ") is too old for ROCm")
            .effect(
                others
                    ? "PyTorch will not use it."
                    : "torch.cuda.is_available() will be False, or the first GPU operation will"
                        + " fail.");
    if (gpu.node() == null) {
      String driver = Objects.requireNonNullElse(gpu.driver(), "none");
      finding.seen(
          "it is not listed as ready for computing; its driver is " + driver, gpu.source());
    }
    return finding.fix(NONE);
  }

  private Finding breaksRuntime(CauseContext context, GpuGroup group, boolean others) {
    Sourced<Version> runtime =
        Objects.requireNonNull(context.facts().stack().orElseThrow().runtime());
    return finding(
            group,
            Severity.ERROR,
            group + " (" + group.first().gpu().name() + ") is too old for " + context.rocmName())
        .effect(
            "PyTorch will see no GPU at all. This ROCm does not start if the machine has a GPU"
                + " older than Vega, even a hidden one.")
        .seen("PyTorch loads ROCm " + runtime.value(), runtime.source())
        .fix(
            others
                ? List.of(
                    Reinstall.forGpus(context),
                    Remedy.of(
                        "Take the old card out, or run in a container that is given only the other"
                            + " GPUs' files in /dev/dri."))
                : List.of(NONE));
  }
}
