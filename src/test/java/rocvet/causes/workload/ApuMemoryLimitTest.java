package rocvet.causes.workload;

import static rocvet.diagnosis.Catalog.APU_MEMORY_LIMIT;
import static rocvet.testing.Card.RADEON_780M;
import static rocvet.testing.Card.RX_7600;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import rocvet.testing.Machine;

class ApuMemoryLimitTest {

  private static Machine apu(long pool, long vram, long gtt) {
    return Machine.with(RADEON_780M)
        .torch("2.13.0+rocm7.2", "gfx1103")
        .file(
            Machine.NODES + "1/mem_banks/0/properties",
            "heap_type 1\nsize_in_bytes " + (pool << 20) + "\n")
        .file(Machine.pci(0) + "/mem_info_vram_total", (vram << 20) + "\n")
        .file(Machine.pci(0) + "/mem_info_gtt_total", (gtt << 20) + "\n");
  }

  @Test
  void anOldKernelGivesOnlyTheCarveOut() {
    assertThatCheck(apu(512, 512, 16384).kernel("6.8.0"))
        .hasOnlyWarning(APU_MEMORY_LIMIT)
        .shows("512 MiB")
        .suggests("6.10");
  }

  @Test
  void aSmallCarveOutIsHealthyWhenTorchAllocatesFromGtt() {
    assertThatCheck(apu(16384, 512, 16384)).isHealthy().lacks(APU_MEMORY_LIMIT);
  }

  @Test
  void aCappedGttIsRaised() {
    assertThatCheck(apu(3072, 512, 3072))
        .hasOnlyWarning(APU_MEMORY_LIMIT)
        .suggests("pages_limit=4194304");
  }

  @Test
  void aSmallDiscreteCardIsWhatItIs() {
    assertThatCheck(
            Machine.with(RX_7600).rocmTorch().file("/proc/meminfo", "MemTotal: 268435456 kB\n"))
        .lacks(APU_MEMORY_LIMIT);
  }
}
