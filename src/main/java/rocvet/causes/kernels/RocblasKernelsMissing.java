package rocvet.causes.kernels;

import java.util.ArrayList;
import java.util.List;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.GpuGroup;
import rocvet.causes.KernelCoverage;
import rocvet.causes.Outcome;
import rocvet.facts.Facts;
import rocvet.facts.KernelFiles;
import rocvet.facts.RocmStack;
import rocvet.findings.Finding;
import rocvet.runtime.Device;

public final class RocblasKernelsMissing implements Cause {
  @Override
  public Outcome judge(CauseContext context) {
    Facts facts = context.facts();
    KernelFiles.Folder folder =
        facts
            .stack()
            .map(RocmStack::rocblas)
            .flatMap(files -> files.under(facts.variables()))
            .orElse(null);
    if (folder == null || context.groups().isEmpty()) {
      return facts.stack().isEmpty()
          ? context.withoutRocmTorch()
          : Outcome.unknown("rocBLAS's files or the GPU are not known");
    }
    List<Finding> findings = new ArrayList<>();
    for (GpuGroup group : context.groups()) {
      Device device = group.first();
      if (device
          .target()
          .filter(target -> !new KernelCoverage(facts, device, target).inRocblas())
          .isPresent()) {
        findings.add(
            error("rocBLAS has no kernels for " + group)
                .effect(
                    "The first matrix product will abort the process with \"rocBLAS error: Cannot"
                        + " read TensileLibrary.dat\".")
                .gpus(group.numbers())
                .seen(List.of(group.identity()))
                .seen(KernelRemedies.rule(context, device))
                .seen(List.of(DamagedKernels.evidence("rocBLAS", folder, device)))
                .fix(
                    DamagedKernels.remedy(context, folder, device)
                        .map(List::of)
                        .orElseGet(() -> KernelRemedies.forGroup(context, group))));
      }
    }
    return Outcome.of(findings, "rocBLAS has files for every GPU in use");
  }
}
