package rocvet.causes.build;

import static rocvet.diagnosis.Catalog.ROCM_TOOLCHAIN_NOT_FOUND;
import static rocvet.testing.BuildMachine.checkBuild;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rocvet.testing.Card;
import rocvet.testing.Machine;

class SdkInstallTest {
  private final Machine machine = Machine.with(Card.STRIX_HALO);

  @ParameterizedTest
  @CsvSource({
    "7.14.0, https://repo.amd.com/rocm/whl-multi-arch/",
    "10.1.0, https://stable.repo.amd.com/rocm/whl-next/",
    "10.2.0a20260915, https://nightly.repo.amd.com/rocm/whl-next/"
  })
  void theDevelopmentWheelIsPinnedAndHasItsIndex(String rocm, String index) {
    machine.wheels().multiArch(rocm, "gfx1151");
    checkBuild(machine)
        .about(ROCM_TOOLCHAIN_NOT_FOUND)
        .suggests(
            "'rocm[devel]==" + rocm + "'", index, Machine.VENV + "/bin/python -m rocm_sdk init")
        .neverSuggests("ROCM_HOME");
  }

  @Test
  void aFamilyHasAnIndexOfItsOwn() {
    machine.wheels().family("7.13.0a20260318", "gfx1151");
    checkBuild(machine.env("ROCM_HOME", "/tmp"))
        .about(ROCM_TOOLCHAIN_NOT_FOUND)
        .suggests(
            "'rocm[devel]==7.13.0a20260318'",
            "https://rocm.nightlies.amd.com/v2/gfx1151/",
            "export ROCM_HOME=\"$ROCM_PATH\"");
  }

  @Test
  void pytorchOrgHasNoDevelopmentWheel() {
    machine.wheels().multiArch("10.0.0", "gfx1151");
    machine
        .without(
            Machine.SITE + "/torch/_rocm_init.py",
            Machine.SITE + "/torch-2.12.0+rocm10.0.0.dist-info")
        .installed("torch", "2.15.0+rocm10.0", "rocm[device-all,libraries]==10.0.*")
        .file(
            Machine.SITE + "/torch/version.py",
            "__version__ = '2.15.0+rocm10.0'\ncuda = None\nhip = '7.15.26333'\n");
    checkBuild(machine)
        .about(ROCM_TOOLCHAIN_NOT_FOUND)
        .suggests("'rocm[devel]==10.0.0'", "https://stable.repo.amd.com/rocm/whl-next/")
        .neverSuggests("download.pytorch.org");
  }
}
