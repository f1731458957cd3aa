package rocvet.causes.workload;

import static rocvet.diagnosis.Catalog.STALE_PATH_VARIABLE;
import static rocvet.testing.Card.MI210;
import static rocvet.testing.Card.RX_6700_XT;
import static rocvet.testing.Card.STRIX_HALO;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.testing.Machine;
import rocvet.testing.StandInLibrary;

class StalePathVariableTest {
  private static final String TENSILE = "ROCBLAS_TENSILE_LIBPATH";

  private final Machine machine =
      Machine.with(MI210)
          .torch("2.5.1+rocm6.2", "gfx90a")
          .file("/opt/rocm-6.3.0/.info/version", "6.3.0-39\n");

  @Test
  void rocmPathIsPointedAtWhatIsInstalled() {
    assertThatCheck(machine.env("ROCM_PATH", "/opt/rocm"))
        .hasOnlyWarning(STALE_PATH_VARIABLE)
        .hasCommands("export ROCM_PATH=/opt/rocm-6.3.0");
    assertThatCheck(machine.without("/opt/rocm-6.3.0"))
        .hasOnlyWarning(STALE_PATH_VARIABLE)
        .hasCommands("unset ROCM_PATH");
  }

  @Test
  void aWheelOnRocm62BesideASystem63IsHealthy() {
    assertThatCheck(
            machine
                .env("ROCM_PATH", "/opt/rocm-6.3.0")
                .env("LD_LIBRARY_PATH", "/opt/rocm-6.3.0/lib")
                .file("/opt/rocm-6.3.0/lib/libamdhip64.so", new StandInLibrary("libamdhip64.so.6")))
        .isHealthy();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "/gone", "/tmp"})
  void rocblasAbortsOnAFolderWithoutItsKernels(String folder) {
    assertThatCheck(machine.env(TENSILE, folder))
        .hasOnlyError(STALE_PATH_VARIABLE)
        .hasCommands("unset " + TENSILE)
        .isAutomatic(true);
  }

  @Test
  void anotherRocmsKernelsAreAWarningAndOnesOwnAreFine() {
    machine.wheels().tensile("/opt/rocm-6.3.0/lib/rocblas/library", "gfx90a");
    assertThatCheck(machine.env(TENSILE, "/opt/rocm-6.3.0/lib/rocblas/library"))
        .hasOnlyWarning(STALE_PATH_VARIABLE)
        .shows("6.3");
    machine.wheels().tensile(Machine.HOME + "/tuned", "gfx90a");
    assertThatCheck(machine.env(TENSILE, Machine.HOME + "/tuned")).isHealthy();
  }

  @Test
  void aKpackPathReplacesTorchsOwnArchives() {
    var apu = Machine.with(STRIX_HALO).env("ROCM_KPACK_PATH", "/gone/torch.kpack");
    apu.wheels().multiArch("7.14.0", "gfx1151");
    assertThatCheck(apu).hasOnlyError(STALE_PATH_VARIABLE).hasCommands("unset ROCM_KPACK_PATH");
  }

  @Test
  void itDoesNotHideKernelsThatTorchLacksAnyway() {
    var card = Machine.with(RX_6700_XT).rocmTorch().env(TENSILE, "/gone");
    assertThatCheck(card).hasOnly("error torch-kernels-missing", "error " + STALE_PATH_VARIABLE);
  }

  @Test
  void rocmPathIsPointedOnlyAtARocmWithTorchsSoname() {
    machine.torch("2.10.0+rocm7.1", "gfx90a").env("ROCM_PATH", "/gone");
    assertThatCheck(machine).hasOnlyWarning(STALE_PATH_VARIABLE).hasCommands("unset ROCM_PATH");
    assertThatCheck(machine.file("/opt/rocm-10.0.0/.info/version", "10.0.0\n"))
        .hasOnlyWarning(STALE_PATH_VARIABLE)
        .hasCommands("export ROCM_PATH=/opt/rocm-10.0.0");
  }

  @Test
  void rocm10IsTheReleaseOfHip715() {
    var folder = "/opt/rocm-10.0.0/lib/rocblas/library";
    machine.torch("2.10.0+rocm7.15", "gfx90a").wheels().tensile(folder, "gfx90a");
    assertThatCheck(machine.file("/opt/rocm-10.0.0/.info/version", "10.0.0\n").env(TENSILE, folder))
        .isHealthy();
  }

  @Test
  void kernelsThatAreBorrowedForWantOfItsOwnStay() {
    var folder = "/opt/rocm-6.3.0/lib/rocblas/library";
    machine.wheels().tensile(Machine.SITE + "/torch/lib/rocblas/library", "gfx942");
    machine.wheels().tensile(folder, "gfx90a");
    assertThatCheck(machine.env(TENSILE, folder)).isHealthy();
  }

  @Test
  void aPathWithoutKernelsDoesNotMakeAnOverrideLookUseless() {
    assertThatCheck(Machine.with(RX_6700_XT).rocmTorch().env(TENSILE, "/tmp"))
        .hasOnly("error torch-kernels-missing", "error " + STALE_PATH_VARIABLE)
        .hasCommands("export HSA_OVERRIDE_GFX_VERSION=10.3.0");
  }
}
