package rocvet.causes.kernels;

import static rocvet.diagnosis.Catalog.HIPBLASLT_KERNELS_MISSING;
import static rocvet.diagnosis.Catalog.STALE_PATH_VARIABLE;
import static rocvet.testing.Card.MI210;
import static rocvet.testing.Card.MI300X;
import static rocvet.testing.Card.RX_6900_XT;
import static rocvet.testing.Card.RX_7900_XTX;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import rocvet.testing.Card;
import rocvet.testing.Machine;

class HipblasltKernelsMissingTest {

  private static Machine withFilesForMi300Only(Card card, String torch) {
    var machine = Machine.with(card).torch(torch, "gfx90a", "gfx942", "gfx1030", "gfx1100");
    machine.wheels().tensile(Machine.SITE + "/torch/lib/hipblaslt/library", "gfx942");
    return machine;
  }

  @Test
  void torchPrefersItOnInstinctCards() {
    var machine = withFilesForMi300Only(MI210, "2.5.1+rocm6.2");
    assertThatCheck(machine)
        .hasOnlyError(HIPBLASLT_KERNELS_MISSING)
        .hasCommands("export TORCH_BLAS_PREFER_HIPBLASLT=0")
        .isAutomatic(true);
    assertThatCheck(machine.env("TORCH_BLAS_PREFER_HIPBLASLT", "0")).isHealthy();
    assertThatCheck(withFilesForMi300Only(MI300X, "2.5.1+rocm6.2")).isHealthy();
  }

  @Test
  void onOtherGpusItIsNeverCalled() {
    var machine = withFilesForMi300Only(RX_6900_XT, "2.8.0+rocm6.4");
    assertThatCheck(machine).isHealthy().lacks(HIPBLASLT_KERNELS_MISSING);
    assertThatCheck(machine.env("TORCH_BLAS_PREFER_HIPBLASLT", "1"))
        .isHealthy()
        .hasNote(HIPBLASLT_KERNELS_MISSING);
  }

  @Test
  void theVariableCanForceIt() {
    var machine = withFilesForMi300Only(MI210, "2.4.1+rocm6.1");
    assertThatCheck(machine).isHealthy();
    assertThatCheck(machine.env("TORCH_BLAS_PREFER_HIPBLASLT", "1"))
        .hasOnlyError(HIPBLASLT_KERNELS_MISSING);
  }

  @Test
  void aTorchThatIgnoresTheVariableIsNotToldToSetIt() {
    assertThatCheck(withFilesForMi300Only(MI210, "2.8.0+rocm6.4"))
        .hasOnlyError(HIPBLASLT_KERNELS_MISSING)
        .neverSuggests("export TORCH_BLAS_PREFER_HIPBLASLT");
  }

  @Test
  void theNightliesOfOctober2024CallItEverywhere() {
    assertThatCheck(withFilesForMi300Only(RX_7900_XTX, "2.6.0.dev20241016+rocm6.2"))
        .hasOnlyError(HIPBLASLT_KERNELS_MISSING)
        .hasCommands("export DISABLE_ADDMM_CUDA_LT=1");
    assertThatCheck(withFilesForMi300Only(RX_7900_XTX, "2.6.0.dev20241120+rocm6.2")).isHealthy();
  }

  @Test
  void aStalePathIsTheCauseAndHipblasltStaysOn() {
    var machine = withFilesForMi300Only(MI300X, "2.8.0+rocm6.4");
    assertThatCheck(machine.env("HIPBLASLT_TENSILE_LIBPATH", "/gone"))
        .hasOnlyError(STALE_PATH_VARIABLE)
        .hasCommands("unset HIPBLASLT_TENSILE_LIBPATH");
  }
}
