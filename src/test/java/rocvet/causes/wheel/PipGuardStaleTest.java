package rocvet.causes.wheel;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.diagnosis.Catalog.PIP_GUARD_STALE;
import static rocvet.diagnosis.Catalog.TORCH_KERNELS_MISSING;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import rocvet.testing.Card;
import rocvet.testing.Machine;
import rocvet.testing.Run;

class PipGuardStaleTest {
  private static final String CONFIG = Machine.VENV + "/pip.conf";
  private static final String PINS = Machine.VENV + "/rocvet-constraints.txt";
  private static final String OWN = "[install]\nno-compile = true\n";

  private final Machine machine =
      guarded(Machine.with(Card.RX_7900_XTX).torch("2.9.1+rocm6.4", "gfx1100"));

  @Test
  void aGuardThatFitsAndTheUsersOwnConstraintsAreNoFault() {
    assertThatCheck(machine).isHealthy();
    assertThatCheck(machine.file(CONFIG, "[install]\nconstraint = /gone.txt\n")).isHealthy();
  }

  @Test
  void afterAMoveOrACopyFixRenewsIt() {
    machine.file(CONFIG, OWN + "constraint = file:///old%20place/rocvet-constraints.txt\n");
    assertThatCheck(machine).hasOnlyWarning(PIP_GUARD_STALE).shows("/old place/", "Every `pip");
    machine.file("/old place/rocvet-constraints.txt", "torch==2.9.1+rocm6.4");
    assertThatCheck(machine).hasOnlyWarning(PIP_GUARD_STALE).shows("another environment");
    fixed();
    assertThat(machine.files().read(CONFIG)).contains("no-compile", PINS).doesNotContain("old");
  }

  @Test
  void itFollowsAnotherRocmTorchAndKeepsTheUsersConstraints() {
    machine
        .file(PINS, "torch==2.8.0+rocm6.4\n")
        .file(Machine.HOME + "/.config/pip/pip.conf", "[global]\nconstraint = /site.txt\n")
        .file("/site.txt", "");
    assertThatCheck(machine).hasOnlyWarning(PIP_GUARD_STALE).shows("2.8.0+rocm6.4");
    fixed();
    assertThat(machine.files().read(PINS)).endsWith("torch==2.9.1+rocm6.4\n-c /site.txt\n");
    assertThatCheck(machine.without("/site.txt", Machine.HOME + "/.config"))
        .hasOnlyWarning(PIP_GUARD_STALE);
    fixed();
  }

  @Test
  void oneThatCouldBeRenewedOnlyWithTheUsersLoginIsLifted() {
    machine
        .without(PINS)
        .file("/etc/pip.conf", "[install]\nconstraint = https://ada:s3cr3t@example.com/c.txt");
    fixed();
    assertThat(machine.files().read(CONFIG)).isEqualTo(OWN);
  }

  @Test
  void withNoRocmTorchItIsLifted() {
    var bare = guarded(Machine.with(Card.RX_7900_XTX));
    assertThatCheck(bare).about(PIP_GUARD_STALE).suggests("Lift");
    bare.run("fix", "--yes");
    assertThat(bare.files().read(CONFIG)).isEqualTo(OWN);
    assertThat(bare.files().at(PINS)).doesNotExist();
  }

  @Test
  void aRemedyForAnotherTorchLiftsItFirst() {
    var other = guarded(Machine.with(Card.RX_7900_XTX).torch("2.9.1+rocm6.4", "gfx90a"));
    other.installed("pip", "25.0");
    assertThatCheck(other).hasOnlyError(TORCH_KERNELS_MISSING);
    var first = other.check().findings().getFirst().remedy().commands().getFirst();
    Run.of("sh", "-c", first.replace(CONFIG, other.files().at(CONFIG).toString())).output();
    assertThat(other.files().read(CONFIG)).isEqualTo(OWN);
  }

  private void fixed() {
    var result = machine.run("fix", "--yes");
    assertThat(result.status()).as("%s", result).isZero();
    assertThatCheck(machine).isHealthy();
  }

  private static Machine guarded(Machine machine) {
    return machine
        .file(CONFIG, OWN + "constraint = file://" + PINS + "\n")
        .file(PINS, "# rocvet's\ntorch==2.9.1+rocm6.4\n");
  }
}
