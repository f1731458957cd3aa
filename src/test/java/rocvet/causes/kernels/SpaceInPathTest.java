package rocvet.causes.kernels;

import static rocvet.diagnosis.Catalog.SPACE_IN_PATH;
import static rocvet.testing.Card.RX_7900_XTX;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import rocvet.testing.Machine;

class SpaceInPathTest {

  private final Machine machine =
      Machine.with(RX_7900_XTX).python("/home/ada/My Projects/venv", "3.12.3");

  @Test
  void onlyRocm6IsHurt() {
    assertThatCheck(machine.torch("2.4.0+rocm6.1", "gfx1100")).hasOnlyError(SPACE_IN_PATH);
    assertThatCheck(machine.torch("2.10.0+rocm7.0", "gfx1100")).isHealthy();
    assertThatCheck(machine.torch("2.2.0+rocm5.7", "gfx1100")).isHealthy();
  }

  @Test
  void theRealPathCounts() {
    machine
        .torch("2.4.0+rocm6.1", "gfx1100")
        .files()
        .link("/home/ada/plain", "/home/ada/My Projects/venv");
    assertThatCheck(machine.env("VIRTUAL_ENV", "/home/ada/plain")).hasOnlyError(SPACE_IN_PATH);
    machine
        .python("3.12.3")
        .torch("2.4.0+rocm6.1", "gfx1100")
        .files()
        .link("/home/ada/a b", Machine.VENV);
    assertThatCheck(machine.env("VIRTUAL_ENV", "/home/ada/a b")).isHealthy();
  }
}
