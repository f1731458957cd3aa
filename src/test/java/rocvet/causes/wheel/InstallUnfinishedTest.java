package rocvet.causes.wheel;

import static rocvet.diagnosis.Catalog.INSTALL_UNFINISHED;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import rocvet.testing.Card;
import rocvet.testing.Machine;

class InstallUnfinishedTest {
  private static final String FOLDER = Machine.VENV + "/lib/python3.12/.rocvet/install-1/";

  private final Machine machine = Machine.with(Card.RX_7900_XTX);

  @Test
  void itExplainsTheTorchThatIsGone() {
    assertThatCheck(machine.file(FOLDER + "unfinished", "").file(FOLDER + "manifest.json", "{}"))
        .hasOnlyError(INSTALL_UNFINISHED)
        .suggests("rocvet undo install");
  }

  @Test
  void neitherAFinishedInstallNorOneThatMovedNothingIsAFault() {
    assertThatCheck(machine.rocmTorch().file(FOLDER + "manifest.json", "{}")).isHealthy();
    assertThatCheck(machine.without(FOLDER).file(FOLDER + "unfinished", "")).isHealthy();
  }
}
