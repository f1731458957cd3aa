package rocvet.causes.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.diagnosis.Catalog.WRONG_GFX_OVERRIDE;
import static rocvet.testing.Card.MI210;
import static rocvet.testing.Card.RADEON_780M;
import static rocvet.testing.Card.RX_5700_XT;
import static rocvet.testing.Card.RX_6700_XT;
import static rocvet.testing.Card.RX_7900_XTX;
import static rocvet.testing.Card.RX_9070_XT;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.testing.Card;
import rocvet.testing.Machine;

class WrongGfxOverrideTest {
  private static final String NAME = "HSA_OVERRIDE_GFX_VERSION";

  @ParameterizedTest
  @CsvSource({
    "MI210, 10.3.0",
    "RX_7900_XTX, 10.3.0",
    "RX_9070_XT, 11.0.0",
    "MI300X, 9.0.10",
    "RX_6900_XT, 10.2.0",
    "RX_6900_XT, 10.3.1"
  })
  void aCardThatTorchHasKernelsForLosesIt(Card card, String value) {
    assertThatCheck(Machine.with(card).rocmTorch().env(NAME, value))
        .hasOnlyError(WRONG_GFX_OVERRIDE)
        .hasCommands("unset " + NAME)
        .isAutomatic(true);
  }

  @Test
  void aCardThatNeedsAnotherValueGetsIt() {
    assertThatCheck(Machine.with(RX_6700_XT).rocmTorch().env(NAME, "11.0.0"))
        .hasOnlyError(WRONG_GFX_OVERRIDE)
        .hasCommands("export " + NAME + "=10.3.0");
  }

  @Test
  void rdna1CannotPoseAsRdna2() {
    assertThatCheck(Machine.with(RX_5700_XT).rocmTorch().env(NAME, "10.3.0"))
        .hasOnlyError(WRONG_GFX_OVERRIDE)
        .suggests("unset " + NAME, "device-gfx1010");
  }

  @Test
  void aSmallRegisterFileIsAWarning() {
    assertThatCheck(Machine.with(RADEON_780M).rocmTorch().env(NAME, "11.0.0"))
        .hasOnlyWarning(WRONG_GFX_OVERRIDE);
  }

  @Test
  void aLargerRegisterFileRunsTheSmallerOnesCode() {
    var machine = Machine.with(Card.RX_7900_XTX).torch("2.13.0+rocm7.2", "gfx1103");
    assertThatCheck(machine.env(NAME, "11.0.3")).isHealthy().hasNote(WRONG_GFX_OVERRIDE);
  }

  @ParameterizedTest
  @CsvSource({
    "RX_6700_XT, 10.3.0",
    "RX_7800_XT, 11.0.0",
    "RX_7900_XTX, 11.0.0",
    "RX_7900_XTX, 0.0.0"
  })
  void overridesThatWorkAreLeftAlone(Card card, String value) {
    assertThatCheck(Machine.with(card).rocmTorch().env(NAME, value)).isHealthy();
  }

  @Test
  void aGlobalValueHitsTheOtherCardToo() {
    var machine = Machine.with(RX_6700_XT, RX_7900_XTX).rocmTorch().env(NAME, "10.3.0");
    assertThatCheck(machine)
        .hasOnlyError(WRONG_GFX_OVERRIDE)
        .isAboutGpus(1)
        .hasCommands("unset " + NAME, "export " + NAME + "_1=10.3.0");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/etc/environment",
        "/etc/profile.d/rocm.sh",
        Machine.HOME + "/.zshrc",
        Machine.VENV + "/bin/activate"
      })
  void theLineThatSetsItIsNamed(String file) {
    var machine =
        Machine.with(MI210)
            .rocmTorch()
            .env(NAME, "10.3.0")
            .file(file, "A=1\r\n" + NAME + "='10.3.0'\r\n");
    assertThatCheck(machine).hasOnlyError(WRONG_GFX_OVERRIDE).shows(file + ":2");
  }

  @Test
  void rdna1RanGfx1030CodeUpToRocm52() {
    var machine = Machine.with(Card.RX_5700_XT).torch("1.13.1+rocm5.2", "gfx1030");
    assertThatCheck(machine.env(NAME, "10.3.0")).isHealthy();
  }

  @Test
  void aRiskyOverrideWithNoAlternativeIsNotTakenAway() {
    var machine = Machine.with(Card.RENOIR_IGPU).torch("2.7.1+rocm6.3", "gfx900");
    assertThatCheck(machine.env(NAME, "9.0.0"))
        .hasOnlyWarning(WRONG_GFX_OVERRIDE)
        .hasCommands("rocvet test")
        .suggests("nightly");
  }

  @Test
  void theRemedyNamesTheCardThatLacksKernels() {
    var two =
        Machine.with(Card.RX_6700_XT, Card.RX_7900_XTX)
            .torch("2.4.1+rocm6.1", "gfx1030", "gfx1100");
    assertThatCheck(two.env(NAME, "10.3.0"))
        .hasOnlyError(WRONG_GFX_OVERRIDE)
        .suggests("not built for gfx1031");
  }

  @Test
  void aPairWithReportedFailuresIsAWarning() {
    var machine = Machine.with(Card.RX_7600).torch("2.3.0+rocm6.0", "gfx1100").env(NAME, "11.0.0");
    assertThatCheck(machine)
        .hasOnlyWarning(WRONG_GFX_OVERRIDE)
        .shows("INVALID_ISA")
        .suggests("torch==2.14.1+rocm7.2", "rocm7.2\nunset " + NAME);
    assertThatCheck(machine.rocmTorch())
        .hasOnlyWarning(WRONG_GFX_OVERRIDE)
        .hasCommands("unset " + NAME);
  }

  @Test
  void whoGetsByOnA780mKeepsTheOverrideUntilAmdsBuildIsThere() {
    assertThatCheck(Machine.with(RADEON_780M).rocmTorch().env(NAME, "11.0.0"))
        .hasOnlyWarning(WRONG_GFX_OVERRIDE)
        .suggests("torch[device-gfx1103]", "whl-next/\nunset " + NAME);
  }

  @Test
  void theCulpritGetsNoTick() {
    var machine = Machine.with(RX_9070_XT).rocmTorch();
    assertThat(machine.env(NAME, "10.3.0").run("check").out())
        .contains(
            "Settings ✗ " + NAME,
            "Kernels  ✗ PyTorch is made to run another GPU's code on gfx1201");
    assertThat(machine.env(NAME, "12.0.1").run("check").out()).contains("Settings ✓ " + NAME);
  }

  @Test
  void rocm7DropsAGpuThatPosesAsGfx940() {
    var machine = Machine.with(RX_7900_XTX).torch("2.13.0+rocm7.2", "gfx1100").env(NAME, "9.4.0");
    assertThatCheck(machine)
        .hasOnlyError(WRONG_GFX_OVERRIDE)
        .shows("does not know gfx940")
        .hasTorchIndexes((Integer) null);
    assertThatCheck(machine.torch("2.7.1+rocm6.3", "gfx1100"))
        .hasOnlyError(WRONG_GFX_OVERRIDE)
        .hasTorchIndexes(0);
  }
}
