package rocvet.commands.diff;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import rocvet.testing.Card;
import rocvet.testing.Machine;
import rocvet.testing.ParsedJson;
import rocvet.testing.Run;

class DiffCommandTest {
  private final Machine machine =
      Machine.with(2, Card.MI210).rocmTorch().env("SLURMD_NODENAME", "gpu001");

  private void save(String name, Machine from, String... options) {
    var arguments = Stream.concat(Stream.of("report"), Stream.of(options)).toArray(String[]::new);
    machine.file(Machine.HOME + "/project/" + name, from.run(arguments).out());
  }

  @Test
  void aMachineIsLikeItsOwnReportInEveryForm() {
    machine
        .env("TMPDIR", "/scratch/ada/gpu001")
        .env("ROCR_VISIBLE_DEVICES", "GPU-00a1000000000000");
    for (var option : List.of("--json", "--no-redact", "--format=html", "--build")) {
      save("a", machine, option);
      assertThat(machine.run("diff", "a"))
          .satisfies(result -> assertThat(result.out()).contains("They are alike.\n"))
          .extracting(Run.Result::status)
          .isEqualTo(0);
    }
  }

  @Test
  void twoMachines() {
    save("a", machine, "--no-redact");
    save("b", Machine.with(Card.MI210).rocmTorch().kernel("6.8.0").env("HSA_XNACK", "1\033[2J"));
    var result = machine.run("diff", "a", "b");
    assertThat(result.status()).isOne();
    assertThat(result.out())
        .startsWith("A  a (gpu001)\nB  b\n\nGPUs\n")
        .containsSubsequence(
            "A: 2 x gfx90a   B: 1 x gfx90a", "A: 6.19.0   B: 6.8.0", "$HSA_XNACK", "A: (not set)")
        .doesNotContain("\033");
    var json = ParsedJson.parse(machine.run("diff", "--json", "a", "b").out());
    assertThat(json.keys()).containsExactly("schema", "alike", "differences");
    assertThat(json.get("alike")).isEqualTo(false);
    assertThat(json.list("differences"))
        .extracting(ParsedJson::value)
        .contains(Map.of("topic", "driver", "subject", "kernel", "a", "6.19.0", "b", "6.8.0"));
  }

  @Test
  void withOneArgumentItSeesWhatChangedHere() {
    save("before", machine);
    var result = machine.torch("2.5.1+cu124").run("diff", "before");
    assertThat(result.status()).isOne();
    assertThat(result.out())
        .containsSubsequence(
            "B  this machine",
            "A: ok   B: broken",
            "cuda-wheel",
            "A: 2.8.0+rocm6.4   B: 2.5.1+cu124");
  }

  @Test
  void badCommandLines() {
    assertThat(machine.run("diff").status()).isEqualTo(2);
    assertThat(machine.run("diff", "a", "b", "c").status()).isEqualTo(2);
    assertThat(machine.run("diff", "-", "-").err()).contains("only one");
    assertThat(machine.run("diff", "a", "b", "--python", "p").err())
        .contains("--python is about this machine");
  }
}
