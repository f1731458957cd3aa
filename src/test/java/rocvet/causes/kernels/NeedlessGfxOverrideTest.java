package rocvet.causes.kernels;

import static rocvet.diagnosis.Catalog.NEEDLESS_GFX_OVERRIDE;
import static rocvet.testing.Card.RX_7800_XT;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import rocvet.testing.Machine;

class NeedlessGfxOverrideTest {

  private final Machine machine =
      Machine.with(RX_7800_XT).env("HSA_OVERRIDE_GFX_VERSION", "11.0.0");

  @Test
  void itIsNeededUntilTorchHasTheRealTarget() {
    assertThatCheck(machine.torch("2.5.1+rocm6.2", "gfx1100"))
        .isHealthy()
        .lacks(NEEDLESS_GFX_OVERRIDE);
    assertThatCheck(machine.rocmTorch())
        .isHealthy()
        .hasNote(NEEDLESS_GFX_OVERRIDE)
        .hasCommands("unset HSA_OVERRIDE_GFX_VERSION");
  }

  @Test
  void andUntilRocblasHasItToo() {
    machine.rocmTorch().wheels().tensile(Machine.SITE + "/torch/lib/rocblas/library", "gfx1100");
    assertThatCheck(machine).isHealthy().lacks(NEEDLESS_GFX_OVERRIDE);
  }
}
