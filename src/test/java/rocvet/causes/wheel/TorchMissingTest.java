package rocvet.causes.wheel;

import static rocvet.diagnosis.Catalog.TORCH_MISSING;
import static rocvet.testing.Card.RENOIR_IGPU;
import static rocvet.testing.Card.RX_7900_XTX;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rocvet.testing.Card;
import rocvet.testing.Machine;
import rocvet.testing.StandInTorch;

class TorchMissingTest {

  @ParameterizedTest
  @CsvSource({
    "RX_7900_XTX, 3.12.3, torch==2.14.1+rocm7.2 --index-url"
        + " https://download.pytorch.org/whl/rocm7.2",
    "RX_7900_XTX, 3.9.18, torch==2.8.0+rocm6.4",
    "MI210, 3.8.10, torch==2.4.1+rocm6.1",
    "RADEON_VII, 3.12.3, torch==2.9.1+rocm6.3",
    "RX_6700_XT, 3.12.3, export HSA_OVERRIDE_GFX_VERSION=10.3.0",
    "RX_5700_XT, 3.12.3, torch[device-gfx1010]==2.15.0+rocm10.2.0' --index-url"
        + " https://stable.repo.amd.com/rocm/whl-next/",
    "RADEON_780M, 3.12.3, torch[device-gfx1103]==2.15.0+rocm10.2.0",
    "RADEON_780M, 3.10.12, torch[device-gfx1103]==2.14.0+rocm10.1.0"
  })
  void theCommandFitsTheGpuAndThePython(Card card, String python, String command) {
    assertThatCheck(Machine.with(card).python(python))
        .hasOnlyError(TORCH_MISSING)
        .suggests(Machine.VENV + "/bin/python -m pip install", command)
        .neverSuggests("uninstall");
  }

  @Test
  void anIgpuBesideACardDoesNotChooseTheBuild() {
    assertThatCheck(Machine.with(RX_7900_XTX, RENOIR_IGPU))
        .hasOnlyError(TORCH_MISSING)
        .suggests("whl/rocm7.2");
  }

  @Test
  void anEnvironmentNearbyThatHasOneIsNamed() {
    var machine = Machine.with(RX_7900_XTX).file(Machine.HOME + "/.virtualenvs/ml/bin/python", "");
    new StandInTorch(
            machine.files(), Machine.HOME + "/.virtualenvs/ml/lib/python3.11/site-packages")
        .wheel("2.8.0+rocm6.4", "gfx1100");
    assertThatCheck(machine)
        .hasOnlyError(TORCH_MISSING)
        .shows("but another environment has", "2.8.0+rocm6.4")
        .hasCommands("rocvet check --python " + Machine.HOME + "/.virtualenvs/ml");
  }

  @Test
  void whatAnUninstallLeavesBehindIsNoTorch() {
    var machine = Machine.with(RX_7900_XTX).file(Machine.SITE + "/torch/lib/stray.txt", "");
    assertThatCheck(machine).hasOnlyError(TORCH_MISSING);
    assertThatCheck(machine.rocmTorch()).isHealthy();
  }

  @Test
  void mi455xHasAStableBuild() {
    assertThatCheck(Machine.with(), "gfx1250")
        .about(TORCH_MISSING)
        .suggests("torch[device-gfx1250]==", "stable.repo.amd.com");
  }

  @Test
  void aChipWithOnlyNightliesIsPointedAtTheCurrentIndex() {
    assertThatCheck(Machine.with(RENOIR_IGPU))
        .hasOnlyError(TORCH_MISSING)
        .hasCommands()
        .suggests("https://nightly.repo.amd.com/rocm/whl-next/");
  }

  @Test
  void whereNoBuildServesBothCardsTheOlderIsHidden() {
    assertThatCheck(Machine.with(Card.RADEON_VII, Card.RX_9070_XT))
        .hasOnlyError(TORCH_MISSING)
        .suggests("No build also supports gfx906", "export HIP_VISIBLE_DEVICES=1")
        .neverSuggests("device-gfx906");
  }

  @Test
  void aVenvWithNoPipGetsOneFirst() {
    var machine = Machine.with(RX_7900_XTX);
    assertThatCheck(machine)
        .hasOnlyError(TORCH_MISSING)
        .neverSuggests("ensurepip", "typing_extensions");
    assertThatCheck(machine.without(Machine.SITE + "/pip-25.3.dist-info"))
        .hasOnlyError(TORCH_MISSING)
        .suggests(Machine.VENV + "/bin/python -m ensurepip\n");
  }
}
