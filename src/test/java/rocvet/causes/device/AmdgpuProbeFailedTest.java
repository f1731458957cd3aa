package rocvet.causes.device;

import static rocvet.diagnosis.Catalog.AMDGPU_PROBE_FAILED;
import static rocvet.diagnosis.Catalog.DRIVER_NOT_LOADED;
import static rocvet.testing.Card.RX_7900_XTX;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import rocvet.testing.Machine;

class AmdgpuProbeFailedTest {
  private final Machine machine = Machine.with(RX_7900_XTX).rocmTorch();

  @Test
  void theModuleRunsAndHasLetGoOfTheCard() {
    assertThatCheck(machine).isHealthy();
    assertThatCheck(machine.withoutNode(0, null))
        .hasOnlyError(AMDGPU_PROBE_FAILED)
        .suggests("Above 4G", "dmesg")
        .neverSuggests("modprobe");
  }

  @Test
  void besideAGoodCardItIsAWarning() {
    assertThatCheck(Machine.with(2, RX_7900_XTX).rocmTorch().withoutNode(1, null))
        .hasOnlyWarning(AMDGPU_PROBE_FAILED)
        .isAboutGpus(1);
  }

  @Test
  void aDriverThatWasKeptFromTheCardDidNotFail() {
    machine.withoutNode(0, null).file("/proc/cmdline", "ro nomodeset\n");
    assertThatCheck(machine).hasOnlyError(DRIVER_NOT_LOADED);
  }
}
