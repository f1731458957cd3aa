package rocvet.causes.loading;

import static rocvet.diagnosis.Catalog.EXTENSION_TORCH_MISMATCH;
import static rocvet.testing.Checked.assertThatCheck;
import static rocvet.testing.Machine.SITE;

import org.junit.jupiter.api.Test;
import rocvet.testing.Card;
import rocvet.testing.Machine;

class TritonMismatchTest {
  private static final String INIT = SITE + "/triton/__init__.py";

  private final Machine machine =
      Machine.with(Card.RX_7900_XTX)
          .torch("2.10.0+rocm7.1", "gfx1100")
          .installed("torch", "2.10.0+rocm7.1", "triton-rocm==3.6.0; platform_system == 'Linux'")
          .installed("triton_rocm", "3.6.0");

  @Test
  void theFilesSayWhichOfTwoDistributionsWon() {
    machine.installed("triton", "3.2.0").file(INIT, "__version__ = '3.2.0'\n");
    assertThatCheck(machine)
        .isHealthy()
        .hasNote(EXTENSION_TORCH_MISMATCH)
        .suggests("--no-deps", "triton-rocm==3.6.0", "whl/rocm7.1", "uninstall");
    assertThatCheck(machine.file(INIT, "__version__ = '3.6.0'\n")).lacks(EXTENSION_TORCH_MISMATCH);
  }

  @Test
  void uninstallingTheOtherTookItsFiles() {
    assertThatCheck(machine).isHealthy();
    machine.file(SITE + "/triton_rocm-3.6.0.dist-info/RECORD", "triton/__init__.py,,\n");
    assertThatCheck(machine)
        .hasOnlyWarning(EXTENSION_TORCH_MISMATCH)
        .suggests("triton-rocm==3.6.0")
        .neverSuggests("uninstall");
  }
}
