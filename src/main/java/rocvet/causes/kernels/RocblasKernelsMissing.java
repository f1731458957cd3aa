package rocvet.causes.kernels;

import java.util.ArrayList;
import java.util.List;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.GpuGroup;
import rocvet.causes.KernelCoverage;
import rocvet.causes.Outcome;
import rocvet.facts.Facts;
import rocvet.facts.GfxTarget;
import rocvet.facts.KernelFiles;
import rocvet.facts.RocmStack;
import rocvet.findings.Finding;
import rocvet.findings.Severity;
import rocvet.runtime.Device;

public final class RocblasKernelsMissing implements Cause {
  @Override
  public Outcome judge(CauseContext context) {
    Facts facts = context.facts();
    KernelFiles.Folder folder = KernelCoverage.folder(facts, RocmStack::rocblas).orElse(null);
    if (folder == null || context.groups().isEmpty()) {
      return context.ifRocmTorch(Outcome.unknown("rocBLAS's files or the GPU are not known"));
    }
    List<Finding> findings = new ArrayList<>();
    for (GpuGroup group : context.groups()) {
      Device device = group.first();
      GfxTarget target = device.target().orElse(null);
      if (target != null && !new KernelCoverage(facts, device, target).inRocblas()) {
        findings.add(
            finding(
                    group,
                    Severity.ERROR,
                    "PyTorch's matrix library rocBLAS has no code for " + group.product())
                .effect(
                    "The first matrix multiplication will crash Python with \"rocBLAS error: Cannot"
                        + " read TensileLibrary.dat\".")
                .seen(KernelRemedies.overrideEvidence(context, device))
                .seen(DamagedKernels.evidence("rocBLAS", folder, device))
                .fix(
                    DamagedKernels.remedy(context, folder, device)
                        .map(List::of)
                        .orElseGet(() -> KernelRemedies.forGroup(context, group))));
      }
    }
    return Outcome.of(findings, "rocBLAS has files for every GPU in use");
  }
}
