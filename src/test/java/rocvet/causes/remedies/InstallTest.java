package rocvet.causes.remedies;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Objects;
import org.junit.jupiter.api.Test;
import rocvet.findings.Action;
import rocvet.findings.Install;
import rocvet.testing.Card;
import rocvet.testing.Machine;

class InstallTest {
  @Test
  void aCudaTorchCallsForAnotherWithItsOverride() {
    var install = install(Machine.with(Card.RX_6700_XT).torch("2.8.0+cu128"));
    assertThat(install.kind()).isEqualTo(Install.Kind.OTHER_TORCH);
    assertThat(install.arguments()).anyMatch(word -> word.startsWith("torch==2.8.0+rocm"));
    assertThat(install.settings())
        .containsExactly(new Action.SetVariable("HSA_OVERRIDE_GFX_VERSION", "10.3.0"));
  }

  @Test
  void aWrongTorchvisionCallsForACompanion() {
    var machine = Machine.with(Card.RX_7900_XTX).torch("2.8.0+rocm6.4", "gfx1100");
    var install = install(machine.installed("torchvision", "0.20.1+cu124", "torch==2.5.1"));
    assertThat(install.kind()).isEqualTo(Install.Kind.COMPANION);
    assertThat(install.arguments()).contains("torchvision==0.23.0+rocm6.4");
  }

  private static Install install(Machine machine) {
    return Objects.requireNonNull(machine.check().findings().getFirst().remedy().install());
  }
}
