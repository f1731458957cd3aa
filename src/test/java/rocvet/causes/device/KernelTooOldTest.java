package rocvet.causes.device;

import static rocvet.diagnosis.Catalog.AMDGPU_PROBE_FAILED;
import static rocvet.diagnosis.Catalog.KERNEL_TOO_OLD;
import static rocvet.testing.Card.RX_9070_XT;
import static rocvet.testing.Card.STRIX_HALO;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rocvet.testing.Machine;

class KernelTooOldTest {

  @Test
  void aNewChipHasNoNodeOnAnOldKernel() {
    var machine = Machine.with(RX_9070_XT).rocmTorch().kernel("6.8.0-45-generic");
    assertThatCheck(machine).isHealthy();
    assertThatCheck(machine.withoutNode(0, null))
        .hasOnlyError(KERNEL_TOO_OLD)
        .suggests("6.11", "linux-generic-hwe-24.04");
  }

  @Test
  void withAmdsOwnModuleItsVersionCountsAndNotTheKernels() {
    var machine =
        Machine.with(RX_9070_XT)
            .rocmTorch()
            .kernel("6.8.0")
            .withoutNode(0, null)
            .file("/sys/module/amdgpu/version", "6.16.6\n");
    assertThatCheck(machine).hasOnlyError(AMDGPU_PROBE_FAILED);
    machine.kernel("6.19.0").file("/sys/module/amdgpu/version", "6.7.0\n");
    assertThatCheck(machine).hasOnlyError(KERNEL_TOO_OLD).suggests("amdgpu-dkms 6.11");
  }

  @ParameterizedTest
  @CsvSource({
    "6.18.3, false",
    "6.18.4-arch1-1, true",
    "6.17.0-14-generic, false",
    "6.17.0-19-generic, true",
    "6.14.0-1017-oem, false",
    "6.14.0-1018-oem, true",
    "6.14.0-37-generic, false",
    "7.0.0, true"
  })
  void strixHaloNeedsAKernelWithTheFix(String kernel, boolean fixed) {
    var machine = Machine.with(STRIX_HALO).torch("2.11.0+rocm7.2", "gfx1151").kernel(kernel);
    if (!fixed) {
      assertThatCheck(machine).hasOnlyWarning(KERNEL_TOO_OLD);
      machine.property(0, "cwsr_size", 19185664);
    }
    assertThatCheck(machine).isHealthy();
  }
}
