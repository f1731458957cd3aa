package rocvet.causes.device;

import static rocvet.diagnosis.Catalog.MALFORMED_GFX_OVERRIDE;
import static rocvet.testing.Card.RX_6700_XT;
import static rocvet.testing.Card.RX_7900_XTX;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.testing.Machine;

class MalformedGfxOverrideTest {
  private static final String NAME = "HSA_OVERRIDE_GFX_VERSION";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "10.3",
        "gfx1030",
        "1030",
        "10.3.0.0",
        "10.3.0 ",
        "10.3.0\r",
        "\"10.3.0\"",
        "9.0.a",
        "64.0.0",
        "10.3.256"
      })
  void itLosesEveryGpuAndIsCorrectedToWhatTheCardNeeds(String value) {
    assertThatCheck(Machine.with(RX_6700_XT).rocmTorch().env(NAME, value))
        .hasOnlyError(MALFORMED_GFX_OVERRIDE)
        .hasCommands("export " + NAME + "=10.3.0")
        .hasTorchIndexes((Integer) null);
    assertThatCheck(Machine.with(RX_7900_XTX).rocmTorch().env(NAME, value))
        .hasOnlyError(MALFORMED_GFX_OVERRIDE)
        .hasCommands("unset " + NAME)
        .isAutomatic(true);
  }

  @ParameterizedTest
  @ValueSource(strings = {"10.3.0", " 10.3.0", "010.03.00"})
  void leadingBlanksAndZerosPass(String value) {
    assertThatCheck(Machine.with(RX_6700_XT).rocmTorch().env(NAME, value)).isHealthy();
  }

  @Test
  void theLineThatSetsItIsFoundThroughASourcedFile() {
    var machine =
        Machine.with(RX_7900_XTX)
            .rocmTorch()
            .env(NAME, "11.0")
            .file(
                Machine.HOME + "/.bashrc",
                "# export " + NAME + "=11.0\n[ -f ~/.gpu ] && . ~/.gpu\n")
            .file(Machine.HOME + "/.gpu", "\nexport A=1 " + NAME + "=\"11.0\" # from a forum\n");
    assertThatCheck(machine)
        .hasOnlyError(MALFORMED_GFX_OVERRIDE)
        .shows(".gpu:2")
        .suggests(".gpu:2")
        .neverSuggests(".bashrc");
  }

  @Test
  void aPerNodeValueIsReadOnlyFromRocm63() {
    var machine = Machine.with(RX_7900_XTX).env(NAME + "_1", "");
    assertThatCheck(machine.rocmTorch())
        .hasOnlyError(MALFORMED_GFX_OVERRIDE)
        .hasCommands("unset " + NAME + "_1");
    assertThatCheck(machine.torch("2.5.1+rocm6.2", "gfx1100")).isHealthy();
  }
}
