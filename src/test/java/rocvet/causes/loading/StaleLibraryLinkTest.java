package rocvet.causes.loading;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.diagnosis.Catalog.STALE_LIBRARY_LINK;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import rocvet.testing.Card;
import rocvet.testing.Machine;
import rocvet.testing.StandInLibrary;

class StaleLibraryLinkTest {
  private static final String TORCH = Machine.SITE + "/torch";
  private static final String ADD_ON = Machine.SITE + "/ops/_C.cpython-312-x86_64-linux-gnu.so";

  private static Machine linked(Machine machine) {
    machine.files().link(TORCH + "/lib/libamdhip64.so.6", TORCH + "/lib/libamdhip64.so");
    return machine;
  }

  private static Machine with(String version) {
    return linked(Machine.with(Card.RX_7900_XTX).torch(version, "gfx1100"));
  }

  @Test
  void aLinkToAnotherAbiIsAWarningThatFixEnds() {
    var machine = with("2.10.0+rocm7.1");
    assertThatCheck(machine)
        .hasOnlyWarning(STALE_LIBRARY_LINK)
        .shows("it now points to libamdhip64.so.7");
    assertThat(machine.run("fix", "--yes").status()).isZero();
    assertThatCheck(machine).isHealthy().lacks(STALE_LIBRARY_LINK);
    assertThat(machine.run("undo", "--yes").status()).isZero();
    assertThatCheck(machine).lacks(STALE_LIBRARY_LINK);
  }

  @Test
  void aLinkThatIsStillTrueIsQuiet() {
    assertThatCheck(with("2.8.0+rocm6.4")).isHealthy().lacks(STALE_LIBRARY_LINK);
  }

  @Test
  void anAddOnThatNeedsItIsNotCalledFine() {
    var addOn =
        new StandInLibrary("_C.so")
            .rpath("$ORIGIN/../torch/lib")
            .needs("libtorch_hip.so", "libamdhip64.so.6");
    var stale = with("2.10.0+rocm7.1").file(ADD_ON, addOn).installed("ops", "1.0", "torch");
    assertThat(stale.run("libs", ADD_ON).status()).isEqualTo(1);
    assertThat(stale.run("libs", ADD_ON).out()).contains("rocm-library-missing");
    assertThat(stale.run("fix", "--yes").out()).contains("fixed " + STALE_LIBRARY_LINK);
    assertThat(with("2.8.0+rocm6.4").file(ADD_ON, addOn).run("libs", ADD_ON).status()).isZero();
  }

  @Test
  void aLinkThatKeepsTheFolderOfAnUninstalledTorchIsNamed() {
    var machine = linked(Machine.with(Card.RX_7900_XTX));
    assertThatCheck(machine).about(STALE_LIBRARY_LINK).shows("import torch gives an empty package");
    machine.run("fix", "--yes");
    assertThat(machine.files().at(TORCH)).doesNotExist();
  }

  @Test
  void inAFolderThatIsNotTheUsersItIsLeftToItsOwner() {
    assertThatCheck(with("2.10.0+rocm7.1").readOnly(Machine.VENV))
        .hasOnlyWarning(STALE_LIBRARY_LINK)
        .isAutomatic(false)
        .hasCommands("rm " + TORCH + "/lib/libamdhip64.so.6");
  }
}
