package rocvet.causes.wheel;

import static rocvet.diagnosis.Catalog.TORCH_COMPANION_MISMATCH;
import static rocvet.testing.Card.MI210;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rocvet.testing.Card;
import rocvet.testing.Compiled;
import rocvet.testing.Machine;
import rocvet.testing.StandInLibrary;

class TorchCompanionMismatchTest {

  private final Machine machine = Machine.with(MI210).torch("2.5.1+rocm6.2", "gfx90a");

  @Test
  void anotherReleaseIsReplacedFromTorchsIndex() {
    assertThatCheck(machine.installed("torchvision", "0.19.1+rocm6.2"))
        .hasOnlyError(TORCH_COMPANION_MISMATCH)
        .suggests(
            "--no-deps torchvision==0.20.1+rocm6.2 --index-url"
                + " https://download.pytorch.org/whl/rocm6.2");
  }

  @Test
  void thePairIsHealthy() {
    assertThatCheck(
            machine
                .installed("torchvision", "0.20.1+rocm6.2", "torch (==2.5.1)")
                .installed("torchaudio", "2.5.1+rocm6.2"))
        .isHealthy();
  }

  @ParameterizedTest
  @CsvSource({
    "0.20.1+cu124, error",
    "0.20.1+rocm5.7, error",
    "0.20.1+rocm6.1, warning",
    "0.20.1+cpu, warning"
  })
  void theBuildsMustAgree(String version, String severity) {
    assertThatCheck(machine.installed("torchvision", version))
        .hasOnly(severity + " " + TORCH_COMPANION_MISMATCH);
  }

  @Test
  void torchaudioStaysAt211() {
    assertThatCheck(
            Machine.with(MI210)
                .torch("2.13.0+rocm7.2", "gfx90a")
                .installed("torchaudio", "2.11.0+rocm7.2"))
        .isHealthy();
  }

  @Test
  void whatThePackageDemandsBeatsTheTable() {
    assertThatCheck(machine.installed("torchvision", "0.19.0+rocm6.2", "torch>=2.4.0")).isHealthy();
  }

  @Test
  void anOlderReleaseThatWasCompiledForThisTorchIsHealthy() {
    var rocm = Compiled.withRocmTorch();
    rocm.addOn("torchvision", "", rocm.c10());
    assertThatCheck(rocm.machine()).isHealthy();
    assertThatCheck(Machine.with(MI210).rocmTorch().installed("torchvision", "1.0"))
        .hasOnlyError(TORCH_COMPANION_MISMATCH);
  }

  @Test
  void whatCondaChoseForItsTorchIsHealthy() {
    var installer = Machine.SITE + "/torchaudio-2.6.0.dist-info/INSTALLER";
    machine
        .installed("torchaudio", "2.6.0")
        .file(Machine.SITE + "/torch-2.5.1+rocm6.2.dist-info/INSTALLER", "conda")
        .file(Machine.VENV + "/conda-meta/pytorch-2.5.1-rocm_0.json", "{}");
    assertThatCheck(machine.file(installer, "conda")).isHealthy();
    assertThatCheck(machine.file(installer, "pip")).hasOnlyError(TORCH_COMPANION_MISMATCH);
  }

  @Test
  void nightliesAndUnknownReleasesAreNotGuessedAt() {
    assertThatCheck(
            Machine.with(MI210)
                .torch("2.6.0.dev20241120+rocm6.2", "gfx90a")
                .installed("torchvision", "0.20.0.dev20241120+rocm6.2"))
        .isHealthy();
    assertThatCheck(
            Machine.with(MI210)
                .torch("3.1.0+rocm10.2", "gfx90a")
                .installed("torchvision", "1.0.0+rocm10.2"))
        .isHealthy();
  }

  @Test
  void amdsCompanionsHaveNumbersOfTheirOwn() {
    var amd = Machine.with(Card.RX_7900_XTX);
    amd.wheels().amd("2.14.0+rocm10.1.0", "gfx1100");
    assertThatCheck(amd.installed("torchvision", "0.29.1+cu130"))
        .hasOnlyError(TORCH_COMPANION_MISMATCH)
        .suggests("torchvision[device-gfx1100]==0.29.0a0+rocm10.1.0");
    amd.without(Machine.SITE + "/torchvision-0.29.1+cu130.dist-info")
        .installed("torchvision", "0.29.0a0+rocm10.1.0", "torch");
    assertThatCheck(amd.installed("torchaudio", "2.11.1+rocm10.2.0"))
        .hasOnlyWarning(TORCH_COMPANION_MISMATCH)
        .suggests("torchaudio==2.11.0.3+rocm10.1.0");
  }

  @Test
  void noVersionIsMadeUpForABuildThatTheTableLacks() {
    var amd = Machine.with(Card.RX_7900_XTX);
    amd.wheels().amd("2.16.0+rocm10.3.0", "gfx1100");
    assertThatCheck(amd.installed("torchvision", "0.29.1+cu130"))
        .hasOnlyError(TORCH_COMPANION_MISMATCH)
        .hasCommands()
        .suggests("ends in +rocm10.3.0");
  }

  @ParameterizedTest
  @CsvSource({
    "2.9.1+rocm7.2.0.lw.git7e1940d4, rocm-rel-7.2/ 'torchvision==0.24.*'",
    "2.3.0+rocm6.2.3, rocm-rel-6.2.3/ 'torchvision==0.18.*'"
  })
  void aTorchFromRepoRadeonComGetsItsCompanionThere(String torch, String ending) {
    assertThatCheck(
            Machine.with(MI210).torch(torch, "gfx90a").installed("torchvision", "0.29.1+cu130"))
        .hasOnlyError(TORCH_COMPANION_MISMATCH)
        .suggests("--no-index --find-links https://repo.radeon.com/rocm/manylinux/" + ending);
  }

  @Test
  void itsOwnPairIsHealthyWhereTheLoaderAgrees() {
    var radeon =
        Machine.with(MI210)
            .torch("2.8.0+rocm7.0.0.git64359f59", "gfx90a")
            .installed("torchvision", "0.24.0+rocm7.0.0.gitf52c4f1a", "torch");
    assertThatCheck(radeon).hasOnlyError(TORCH_COMPANION_MISMATCH);
    radeon
        .file(Machine.SITE + "/torchvision/__init__.py", "")
        .file(
            Machine.SITE + "/torchvision/_C.so",
            new StandInLibrary("_C.so").needs("libtorch_hip.so").kernels("gfx90a"));
    assertThatCheck(radeon).isHealthy();
  }
}
