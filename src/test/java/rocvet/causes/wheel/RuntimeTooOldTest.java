package rocvet.causes.wheel;

import static rocvet.diagnosis.Catalog.RUNTIME_TOO_OLD;
import static rocvet.testing.Card.MI210;
import static rocvet.testing.Card.RX_7900_XTX;
import static rocvet.testing.Card.RX_9070_XT;
import static rocvet.testing.Card.STRIX_HALO;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import rocvet.testing.Machine;
import rocvet.testing.StandInLibrary;

class RuntimeTooOldTest {

  @Test
  void theWheelsRuntimeCountsAndNotTheSystems() {
    var machine = Machine.with(RX_9070_XT).file("/opt/rocm/.info/version", "6.4.1-83\n");
    assertThatCheck(machine.torch("2.4.0+rocm6.1", "gfx1100"))
        .hasOnlyError(RUNTIME_TOO_OLD)
        .suggests("rocm7.2")
        .neverSuggests("HSA_OVERRIDE")
        .hasTorchIndexes((Integer) null);
    assertThatCheck(machine.file("/opt/rocm/.info/version", "6.1.0\n").rocmTorch()).isHealthy();
  }

  @Test
  void aTorchThatTakesTheSystemsRuntimeNeedsANewerSystem() {
    var machine =
        Machine.with(RX_9070_XT)
            .rocmTorch()
            .without(Machine.SITE + "/torch/lib/libamdhip64.so")
            .file("/opt/rocm-6.1.0/lib/libamdhip64.so", new StandInLibrary("libamdhip64.so.6"))
            .env("LD_LIBRARY_PATH", "/opt/rocm-6.1.0/lib");
    assertThatCheck(machine).about(RUNTIME_TOO_OLD).shows("ROCm 6.1").suggests("ROCm 6.4");
  }

  @Test
  void aRuntimeOlderThanTheTableIsNotTooOldForItsOwnGpus() {
    assertThatCheck(Machine.with(MI210).torch("1.10.1+rocm4.5", "gfx90a")).isHealthy();
  }

  @Test
  void aDroppedIgpuBesideAWorkingCardIsANote() {
    assertThatCheck(Machine.with(STRIX_HALO, RX_7900_XTX).torch("2.4.0+rocm6.0", "gfx1100"))
        .isHealthy()
        .hasNote(RUNTIME_TOO_OLD)
        .hasTorchIndexes(null, 0);
  }

  @Test
  void aChipNewerThanTheTableIsJudgedByTorchsFiles() {
    assertThatCheck(
            Machine.with(RX_9070_XT)
                .property(0, "gfx_target_version", 130000)
                .torch("2.20.0+rocm10.2", "gfx1300"))
        .isHealthy();
  }

  @Test
  void strixHalosFixedKernelGoesWithRocm72() {
    assertThatCheck(Machine.with(STRIX_HALO).torch("2.10.0+rocm7.1", "gfx1151"))
        .hasOnlyWarning(RUNTIME_TOO_OLD)
        .suggests("rocm7.2");
  }
}
