package rocvet.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.diagnosis.Catalog.TORCH_KERNELS_MISSING;
import static rocvet.testing.Card.RX_5700_XT;
import static rocvet.testing.Card.RX_7900_XTX;
import static rocvet.testing.Checked.assertThatCheck;

import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;
import rocvet.testing.Machine;

class RootCauseTableTest {
  @Test
  void noCauseExplainsItselfThroughOthers() {
    for (var root : RootCauseTable.TABLE.keySet()) {
      var reached = new HashSet<Catalog>();
      var pending = new ArrayDeque<>(RootCauseTable.TABLE.get(root));
      while (!pending.isEmpty()) {
        var next = pending.remove();
        if (reached.add(next)) {
          pending.addAll(RootCauseTable.TABLE.getOrDefault(next, Set.of()));
        }
      }
      assertThat(reached).doesNotContain(root);
    }
  }

  @Test
  void aFaultOfOneGpuDoesNotHideAnothersAlike() {
    var machine =
        Machine.with(RX_7900_XTX, RX_5700_XT)
            .rocmTorch()
            .env("HSA_OVERRIDE_GFX_VERSION_1", "10.3.0");
    assertThatCheck(machine)
        .hasOnly("error wrong-gfx-override", "error torch-kernels-missing")
        .about(TORCH_KERNELS_MISSING)
        .isAboutGpus(1);
  }
}
