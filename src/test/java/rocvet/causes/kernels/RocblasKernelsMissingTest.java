package rocvet.causes.kernels;

import static rocvet.diagnosis.Catalog.ROCBLAS_KERNELS_MISSING;
import static rocvet.testing.Card.RADEON_VII;
import static rocvet.testing.Card.RX_6700_XT;
import static rocvet.testing.Checked.assertThatCheck;

import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.host.Permission;
import rocvet.testing.Card;
import rocvet.testing.Machine;
import rocvet.testing.StandInLibrary;
import rocvet.testing.Upstream;

class RocblasKernelsMissingTest {
  private static final String FOLDER = Machine.SITE + "/torch/lib/rocblas/library";

  private final Machine machine =
      Machine.with(RADEON_VII).torch("2.8.0+rocm6.4", "gfx906", "gfx90a");

  @Test
  void wheelsOnRocm64ListGfx906ButCarryNoFilesForIt() {
    machine.wheels().tensile(FOLDER, "gfx90a");
    machine.file(FOLDER + "/TensileLibrary_Type_SS_fallback_gfx906.hsaco", "x");
    assertThatCheck(machine)
        .hasOnlyError(ROCBLAS_KERNELS_MISSING)
        .suggests("torch==2.8.0+rocm6.3", "whl/rocm6.3")
        .neverSuggests("HSA_OVERRIDE");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "TensileLibrary_gfx906.dat TensileLibrary_gfx906.co",
        "TensileLibrary_lazy_gfx906.yaml TensileLibrary_Type_SS_fallback_gfx906.hsaco",
        "gfx906-xnack-/TensileLibrary_lazy_gfx906.dat"
            + " gfx906-xnack-/Kernels.so-000-gfx906-xnack-.hsaco",
        "gfx906/TensileLibrary_lazy_gfx906.dat.zlib gfx906/Kernels.so-000-gfx906.hsaco",
        "TensileLibrary.dat Kernels.so-000-gfx906-xnack-.hsaco"
      })
  void everyLayoutOfItsFilesCounts(String files) {
    machine.wheels().tensile(FOLDER, "gfx90a");
    Stream.of(files.split(" ")).forEach(file -> machine.file(FOLDER + "/" + file, "x"));
    assertThatCheck(machine).isHealthy();
  }

  @Test
  void aFolderThatCannotBeReadIsUnknown() {
    assertThatCheck(machine.refusing(FOLDER, Permission.DENIED))
        .isHealthy()
        .leavesUnknown("rocBLAS", "permission denied");
  }

  @Test
  void aSoundOverrideReachesFilesThatAreThere() {
    var card = Machine.with(RX_6700_XT).torch("2.8.0+rocm6.4", "gfx1030", "gfx1031");
    card.wheels().tensile(FOLDER, "gfx1030");
    assertThatCheck(card)
        .hasOnlyError(ROCBLAS_KERNELS_MISSING)
        .hasCommands("export HSA_OVERRIDE_GFX_VERSION=10.3.0");
  }

  @ParameterizedTest
  @ValueSource(strings = {"TensileLibrary_lazy_gfx1100.dat", "Kernels.so-000-gfx1100.hsaco"})
  void anEmptyFileIsDamageThatTheSameWheelMends(String file) {
    assertThatCheck(Machine.with(Card.RX_7900_XTX).rocmTorch().file(FOLDER + "/" + file, ""))
        .hasOnlyError(ROCBLAS_KERNELS_MISSING)
        .shows(file, "is empty")
        .suggests("--force-reinstall --no-deps torch==2.8.0+rocm6.4");
    assertThatCheck(Machine.with(Card.MI210).rocmTorch().file(FOLDER + "/" + file, "")).isHealthy();
  }

  @Test
  void anIndexNeedsCode() {
    assertThatCheck(
            Machine.with(Card.RX_7900_XTX)
                .rocmTorch()
                .without(FOLDER + "/Kernels.so-000-gfx1100.hsaco"))
        .hasOnlyError(ROCBLAS_KERNELS_MISSING)
        .shows("no code");
  }

  @Test
  void aFolderOfTheTargetsNameHidesTheFilesBesideIt() {
    var card = Machine.with(Card.RX_7900_XTX).rocmTorch();
    card.files().folder(FOLDER + "/gfx1030");
    assertThatCheck(card).isHealthy();
    card.files().folder(FOLDER + "/gfx1100");
    assertThatCheck(card)
        .hasOnlyError(ROCBLAS_KERNELS_MISSING)
        .hasCommands("mv " + FOLDER + "/gfx1100 " + FOLDER + "/unused-gfx1100");
    card.wheels().tensile(FOLDER + "/gfx1100", "gfx1100");
    assertThatCheck(card).isHealthy();
  }

  @Test
  void the780mIsSentToAmdsBuildAndNotToAnotherThatAborts() {
    var laptop = Machine.with(Card.RADEON_780M);
    Upstream.install(laptop, "2.14.1+rocm7.2");
    assertThatCheck(laptop)
        .hasOnlyError(ROCBLAS_KERNELS_MISSING)
        .suggests("torch[device-gfx1103]==2.14.0+rocm10.1.0")
        .neverSuggests("rocm7.2", "HSA_OVERRIDE");
  }

  @Test
  void aCodeFileThatWasCutShortIsDamageToo() {
    var card = Machine.with(Card.RX_7900_XTX).rocmTorch();
    var whole = new StandInLibrary("kernels").bytes();
    card.files().write(FOLDER + "/Kernels.so-000-gfx1100.hsaco", whole);
    assertThatCheck(card).isHealthy();
    card.files().write(FOLDER + "/Kernels.so-000-gfx1100.hsaco", Arrays.copyOf(whole, 100));
    assertThatCheck(card).hasOnlyError(ROCBLAS_KERNELS_MISSING).shows("empty or incomplete");
  }
}
