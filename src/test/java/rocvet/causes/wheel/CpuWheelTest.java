package rocvet.causes.wheel;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.diagnosis.Catalog.CPU_WHEEL;
import static rocvet.testing.Card.MI210;
import static rocvet.testing.Card.RENOIR_IGPU;
import static rocvet.testing.Card.RX_7900_XTX;
import static rocvet.testing.Card.RX_9070_XT;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import rocvet.testing.Machine;
import rocvet.testing.Run;

class CpuWheelTest {

  @Test
  void aSeriesThatLacksTheGpuIsNotKept() {
    assertThatCheck(Machine.with(RX_7900_XTX).torch("2.5.1+cpu"))
        .hasOnlyError(CPU_WHEEL)
        .suggests("torch==2.5.1+rocm6.2")
        .neverSuggests("uninstall");
    assertThatCheck(Machine.with(RX_9070_XT).torch("2.5.1+cpu"))
        .hasOnlyError(CPU_WHEEL)
        .suggests("torch==2.14.1+rocm7.2");
    assertThatCheck(Machine.with(RX_9070_XT).rocmTorch()).isHealthy();
  }

  @Test
  void aPathWithSpacesAndQuotesStaysOneWord() {
    var machine = Machine.with(MI210).python("/home/ada/it's $(mine)", "3.12.3").torch("2.8.0+cpu");
    var command = machine.check().findings().getFirst().remedy().commands().getFirst();
    assertThat(Run.of("bash", "-c", "printf '%s\\n' " + command).output())
        .startsWith("/home/ada/it's $(mine)/bin/python\n-m\n");
  }

  @Test
  void whereNoBuildExistsNothingIsUninstalled() {
    assertThatCheck(Machine.with(RENOIR_IGPU).torch("2.8.0+cpu"))
        .hasOnlyError(CPU_WHEEL)
        .suggests("No build")
        .neverSuggests("uninstall");
  }
}
