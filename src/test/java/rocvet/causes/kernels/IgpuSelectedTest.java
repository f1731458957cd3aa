package rocvet.causes.kernels;

import static rocvet.diagnosis.Catalog.CPU_WHEEL;
import static rocvet.diagnosis.Catalog.IGPU_SELECTED;
import static rocvet.diagnosis.Catalog.TORCH_KERNELS_MISSING;
import static rocvet.testing.Card.RADEON_780M;
import static rocvet.testing.Card.RAPHAEL_IGPU;
import static rocvet.testing.Card.RX_6700_XT;
import static rocvet.testing.Card.RX_7600;
import static rocvet.testing.Card.RX_7900_XTX;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import rocvet.findings.Verdict;
import rocvet.testing.Card;
import rocvet.testing.Machine;

class IgpuSelectedTest {
  private static final String HIP = "HIP_VISIBLE_DEVICES";

  @Test
  void anIgpuWithNoKernelsAfterTheCardLeavesItWorking() {
    var machine = Machine.with(RX_7900_XTX, RAPHAEL_IGPU).rocmTorch();
    assertThatCheck(machine)
        .hasVerdict(Verdict.OK)
        .hasOnlyWarning(IGPU_SELECTED)
        .isAboutGpus(1)
        .hasCommands("export " + HIP + "=0")
        .neverSuggests("HSA_OVERRIDE");
    assertThatCheck(machine.env(HIP, "0")).isHealthy().lacks(IGPU_SELECTED);
  }

  @Test
  void theIgpuCanBeDeviceZero() {
    var machine = Machine.with(RAPHAEL_IGPU, RX_7900_XTX).rocmTorch();
    assertThatCheck(machine).hasOnlyError(IGPU_SELECTED).hasCommands("export " + HIP + "=1");
    assertThatCheck(machine.env(HIP, "0"))
        .hasOnlyError(IGPU_SELECTED)
        .hasCommands("export " + HIP + "=1");
    assertThatCheck(machine.env(HIP, null).env("ROCR_VISIBLE_DEVICES", "0"))
        .hasOnlyError(IGPU_SELECTED)
        .hasCommands("export ROCR_VISIBLE_DEVICES=1");
  }

  @Test
  void theVariableInEffectIsTheOneChanged() {
    var machine =
        Machine.with(RAPHAEL_IGPU, RX_7900_XTX).rocmTorch().env("CUDA_VISIBLE_DEVICES", "0,1");
    assertThatCheck(machine)
        .hasOnlyError(IGPU_SELECTED)
        .hasCommands("export CUDA_VISIBLE_DEVICES=1");
  }

  @Test
  void oneWithKernelsMattersOnlyWhenItComesFirst() {
    assertThatCheck(
            Machine.with(RADEON_780M, RX_7600).torch("2.13.0+rocm7.2", "gfx1102", "gfx1103"))
        .hasOnlyWarning(IGPU_SELECTED);
    assertThatCheck(
            Machine.with(RX_7600, RADEON_780M).torch("2.13.0+rocm7.2", "gfx1102", "gfx1103"))
        .isHealthy()
        .hasNote(IGPU_SELECTED);
  }

  @Test
  void aLoneApuIsTheGpu() {
    assertThatCheck(Machine.with(RADEON_780M).torch("2.13.0+rocm7.2", "gfx1103"))
        .isHealthy()
        .lacks(IGPU_SELECTED);
  }

  @Test
  void hidingItAndOverridingTheCardWorkTogether() {
    var machine = Machine.with(RX_6700_XT, RADEON_780M).rocmTorch();
    assertThatCheck(machine)
        .hasOnly("error torch-kernels-missing", "warning " + IGPU_SELECTED)
        .about(TORCH_KERNELS_MISSING)
        .isAutomatic(true)
        .suggests("VERSION=10.3.0");
    assertThatCheck(machine.env(HIP, "0").env("HSA_OVERRIDE_GFX_VERSION", "10.3.0")).isHealthy();
  }

  @Test
  void aCardThatNoBuildServesIsNotPreferred() {
    var machine = Machine.with(Card.RX_580, Card.RAPHAEL_IGPU).rocmTorch();
    assertThatCheck(machine)
        .hasOnlyError(TORCH_KERNELS_MISSING)
        .hasCommands("export HIP_VISIBLE_DEVICES=1", "export HSA_OVERRIDE_GFX_VERSION=10.3.0");
    assertThatCheck(machine.env("HIP_VISIBLE_DEVICES", "0"))
        .hasOnlyError(TORCH_KERNELS_MISSING)
        .suggests("No build")
        .neverSuggests("HSA_OVERRIDE");
    assertThatCheck(
            machine.env("HIP_VISIBLE_DEVICES", "1").env("HSA_OVERRIDE_GFX_VERSION", "10.3.0"))
        .isHealthy();
    assertThatCheck(Machine.with(Card.RX_580, Card.RAPHAEL_IGPU).torch("2.8.0+cpu"))
        .hasOnlyError(CPU_WHEEL)
        .neverSuggests("HSA_OVERRIDE");
  }

  @Test
  void oneBetweenTwoCardsStopsTheSecondUnlessOnlyRocblasLacksIt() {
    var machine = Machine.with(RX_7900_XTX, RADEON_780M, RX_7900_XTX).rocmTorch();
    assertThatCheck(machine).hasOnlyError(IGPU_SELECTED).hasCommands("export " + HIP + "=0,2");
    machine
        .torch("2.14.1+rocm7.2", "gfx1100", "gfx1103")
        .wheels()
        .tensile(Machine.SITE + "/torch/lib/rocblas/library", "gfx1100");
    assertThatCheck(machine).hasOnlyWarning(IGPU_SELECTED);
  }
}
