package rocvet.causes.remedies;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.testing.Checked.assertThatCheck;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rocvet.testing.Card;
import rocvet.testing.Machine;
import rocvet.testing.Slow;
import rocvet.testing.Upstream;

/** Each of today's three layouts is healthy on the GPUs that it serves. */
@Slow
class TodaysWheelsTest {
  @ParameterizedTest
  @CsvSource({
    "RX_7900_XTX, gfx1100",
    "RX_9070_XT, gfx1201",
    "STRIX_HALO, gfx1151",
    "MI210, gfx90a",
    "MI300X, gfx942"
  })
  void healthyIsSilent(Card card, String target) {
    var stacks =
        List.of(
            "2.12.1 0.27.1 2.11.0 rocm7.2",
            "2.13.0 0.28.0 2.11.0 rocm7.2",
            "2.14.1 0.29.1 2.11.0 rocm7.2",
            "2.14.1 0.29.1 - rocm7.14",
            "2.15.0 0.29.2 2.11.1 rocm10.0",
            "2.12.0 0.27.0 2.11.0 rocm7.14.0",
            "2.13.0 0.28.0 2.11.0.2 rocm10.0.0",
            "2.14.0 0.29.0a0 2.11.0.3 rocm10.1.0",
            "2.15.0 0.29.2 2.11.1 rocm10.2.0");
    for (var stack : stacks) {
      var parts = stack.split(" ");
      var machine = Machine.with(card);
      Upstream.install(machine, parts[0] + "+" + parts[3], target);
      machine.installed("torchvision", parts[1] + "+" + parts[3]);
      if (!parts[2].equals("-")) {
        machine.installed("torchaudio", parts[2] + "+" + parts[3]);
      }
      assertThatCheck(machine).isHealthy();
      assertThat(machine.run("check", "--strict").status()).as(stack).isZero();
    }
  }
}
