package rocvet.causes.wheel;

import static rocvet.diagnosis.Catalog.ROCM_SDK_WHEEL_MISMATCH;
import static rocvet.diagnosis.Catalog.TORCH_KERNELS_MISSING;
import static rocvet.testing.Card.MI210;
import static rocvet.testing.Card.STRIX_HALO;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rocvet.testing.Card;
import rocvet.testing.Machine;
import rocvet.testing.StandInTorch;

class RocmSdkWheelMismatchTest {

  private final Machine machine = Machine.with(STRIX_HALO);

  @Test
  void bothLayoutsAreHealthyWhenWhole() {
    machine.wheels().multiArch("7.14.0", "gfx1151");
    assertThatCheck(machine).isHealthy();
    machine.python("3.12.3").wheels().family("7.13.0a20260318", "gfx1151");
    assertThatCheck(machine).isHealthy();
  }

  @Test
  void multiArchWithoutTheExtraHasNoKernels() {
    machine.wheels().multiArch("7.14.0");
    assertThatCheck(machine)
        .hasOnlyError(ROCM_SDK_WHEEL_MISMATCH)
        .suggests(
            "'torch[device-gfx1151]==2.12.0+rocm7.14.0' --index-url"
                + " https://repo.amd.com/rocm/whl-multi-arch/");
    machine.wheels().multiArch("7.14.0", "gfx1100");
    assertThatCheck(machine)
        .hasOnlyError(ROCM_SDK_WHEEL_MISMATCH)
        .shows("amd-torch-device-gfx1151")
        .neverSuggests("HSA_OVERRIDE");
  }

  @Test
  void theLibrariesHaveADevicePackageOfTheirOwn() {
    machine.wheels().multiArch("7.14.0", "gfx1151");
    machine.without(
        Machine.SITE + "/_rocm_sdk_libraries/.kpack",
        Machine.SITE + "/_rocm_sdk_libraries/lib/rocblas",
        Machine.SITE + "/rocm_sdk_device_gfx1151-7.14.0.dist-info");
    assertThatCheck(machine).hasOnlyError(ROCM_SDK_WHEEL_MISMATCH).shows("rocm-sdk-device-gfx1151");
  }

  @Test
  void aFamilyBuildNeedsItsLibraries() {
    machine.wheels().family("7.13.0a20260318", "gfx1151");
    machine.without(
        Machine.SITE + "/_rocm_sdk_libraries_gfx1151",
        Machine.SITE + "/rocm_sdk_libraries_gfx1151-7.13.0a20260318.dist-info");
    assertThatCheck(machine)
        .hasOnlyError(ROCM_SDK_WHEEL_MISMATCH)
        .shows("rocm-sdk-libraries")
        .suggests("torch[device-gfx1151]");
  }

  @Test
  void versionsMustBeInStep() {
    machine.wheels().family("7.13.0a20260318", "gfx1151");
    machine.without(Machine.SITE + "/rocm_sdk_core-7.13.0a20260318.dist-info");
    assertThatCheck(machine.installed("rocm_sdk_core", "7.13.0a20260401"))
        .hasOnlyWarning(ROCM_SDK_WHEEL_MISMATCH);
    assertThatCheck(machine.installed("rocm_sdk_core", "7.14.0"))
        .hasOnlyError(ROCM_SDK_WHEEL_MISMATCH)
        .shows("rocm-sdk-core is 7.14.0");
  }

  @Test
  void strayPackagesBesideABundledTorchAreNotItsBusiness() {
    assertThatCheck(
            Machine.with(MI210)
                .rocmTorch()
                .installed("rocm", "0.1.0")
                .file(Machine.SITE + "/_rocm_sdk_core/lib/x", ""))
        .isHealthy();
  }

  @Test
  void aCardThatTheRockNeverBuiltForLacksNoPackage() {
    var two = Machine.with(Card.RX_7900_XTX, Card.RX_580);
    two.wheels().multiArch("7.14.0", "gfx1100");
    assertThatCheck(two)
        .hasOnlyError(TORCH_KERNELS_MISSING)
        .hasCommands("export HIP_VISIBLE_DEVICES=0");
  }

  @ParameterizedTest
  @CsvSource({
    "2.14.0+rocm10.1.0, https://stable.repo.amd.com/rocm/whl-next/",
    "2.15.0a0+rocm10.2.0a20260915, https://nightly.repo.amd.com/rocm/whl-next/",
    "2.13.0+rocm7.15.0a20260822, https://rocm.nightlies.amd.com/whl-multi-arch/"
  })
  void theIndexIsTheOneThatHasThatPin(String version, String index) {
    machine.wheels().amd(version);
    assertThatCheck(machine)
        .hasOnlyError(ROCM_SDK_WHEEL_MISMATCH)
        .suggests("'torch[device-gfx1151]==" + version + "' --index-url " + index);
  }

  @Test
  void aCardWithOnlyNightlyPackagesIsNotSentToTheStableIndex() {
    var vega = Machine.with(Card.RADEON_VII);
    vega.wheels().amd("2.14.0+rocm10.1.0");
    assertThatCheck(vega)
        .hasOnlyError(ROCM_SDK_WHEEL_MISMATCH)
        .suggests("torch==2.9.1+rocm6.3")
        .neverSuggests("device-gfx906");
  }

  @Test
  void filesThatAreLostTakeForce() {
    machine.wheels().amd("2.14.0+rocm10.1.0", "gfx1151");
    assertThatCheck(machine.without(Machine.SITE + "/torch/.kpack"))
        .hasOnlyError(ROCM_SDK_WHEEL_MISMATCH)
        .shows("listed as installed")
        .suggests("--force-reinstall 'torch[device-gfx1151]");
  }

  @Test
  void onTopOfAReadOnlyTorchTheWholeStackIsInstalled() {
    machine.wheels().amd("2.14.0+rocm10.1.0");
    assertThatCheck(machine.readOnly(Machine.VENV))
        .hasOnlyError(ROCM_SDK_WHEEL_MISMATCH)
        .suggests("--ignore-installed 'torch[device-gfx1151]");
  }

  @Test
  void thePackagesOfAnEnvironmentBelowDoNotCount() {
    var below = "/apps/lib/python3.12/site-packages";
    machine
        .file(Machine.SITE + "/base.pth", below + "\n")
        .wheels()
        .amd("2.14.0+rocm10.1.0", "gfx1151");
    new StandInTorch(machine.files(), below).amd("2.12.0+rocm7.14.0", "gfx1100");
    assertThatCheck(machine).isHealthy();
  }
}
