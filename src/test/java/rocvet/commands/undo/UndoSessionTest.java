package rocvet.commands.undo;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import rocvet.testing.Card;
import rocvet.testing.Listing;
import rocvet.testing.Machine;

class UndoSessionTest {
  private static final String OVERRIDE = "torch-kernels-missing";
  private static final String CACHE = "miopen-cache-unwritable";

  @Test
  void anIdTakesBackOneRepairOfASharedHookInEitherOrder() {
    for (var ids : List.of(List.of(OVERRIDE, CACHE), List.of(CACHE, OVERRIDE))) {
      var machine =
          Machine.with(Card.RX_6700_XT)
              .rocmTorch()
              .file(Machine.HOME + "/.config/miopen/x", "")
              .readOnly(Machine.HOME + "/.config");
      var before = Listing.of(machine.files().at(Machine.VENV));
      assertThat(machine.run("fix", "--yes").out()).contains("2 fixes made");
      assertThat(machine.run("undo", "--yes", ids.getFirst()).status()).isZero();
      assertThat(machine.check().findings())
          .extracting("id")
          .contains(ids.getFirst())
          .doesNotContain(ids.getLast());
      assertThat(machine.run("undo", "--yes", ids.getLast()).status()).isZero();
      assertThat(Listing.of(machine.files().at(Machine.VENV))).isEqualTo(before);
      assertThat(machine.run("undo", "zzz").status()).isEqualTo(2);
    }
  }
}
