package rocvet.causes.workload;

import java.util.ArrayList;
import java.util.List;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.GpuGroup;
import rocvet.causes.Outcome;
import rocvet.facts.Facts;
import rocvet.facts.Gpu;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.text.Words;

public final class ApuMemoryLimit implements Cause {
  private static final long SMALL = 4L << 30;

  @Override
  public Outcome judge(CauseContext context) {
    Facts facts = context.facts();
    List<Finding> findings = new ArrayList<>();
    for (GpuGroup group : context.groups()) {
      Gpu gpu = group.first().gpu();
      Long pool = gpu.memory().total();
      Long ram = facts.platform().memoryBytes();
      // By default the kernel lets an APU use half of the RAM.
      if (gpu.isIntegrated()
          && gpu.partition() == null
          && pool != null
          && ram != null
          && pool < ram / 3) {
        findings.add(
            finding(
                    pool <= SMALL && pool < ram / 4 ? Severity.WARNING : Severity.NOTE,
                    "PyTorch can use only " + Words.size(pool) + " of memory on " + group.product())
                .effect("Larger models will run out of memory while most of the RAM is free.")
                .gpus(group.numbers())
                .seen(
                    "the GPU's share is " + Words.size(pool),
                    gpu.node() == null ? gpu.source() : gpu.node().folder().resolve("mem_banks"))
                .seen("the machine has " + Words.size(ram), "/proc/meminfo")
                .fix(remedy(facts, gpu, pool, ram)));
      }
    }
    return Outcome.of(findings, "no integrated GPU in use is limited to a small part of the RAM");
  }

  private static Remedy remedy(Facts facts, Gpu gpu, long pool, long ram) {
    Long gtt = gpu.memory().gtt();
    boolean oldKernel =
        facts.platform().kernelVersion().filter(kernel -> !kernel.atLeast(6, 10)).isPresent();
    if (oldKernel || (gtt != null && gtt > pool)) {
      return Remedy.of(
          "The GPU gets only the memory that the BIOS reserves for it. Use "
              + (oldKernel ? "Linux 6.10 or later" : "a newer kernel or driver")
              + ", which lets it share the rest (GTT). Or raise \"UMA frame buffer size\" in the"
              + " BIOS.");
    }
    return Remedy.of(
        "Let the GPU use half of the RAM (GTT) with this command. Then remove any amdgpu.gttsize"
            + " boot parameter, rebuild the initramfs and reboot.",
        "echo 'options ttm pages_limit="
            + ram / 2 / 4096
            + "' | sudo tee /etc/modprobe.d/ttm.conf");
  }
}
