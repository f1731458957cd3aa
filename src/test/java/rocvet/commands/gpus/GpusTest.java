package rocvet.commands.gpus;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import rocvet.testing.Card;
import rocvet.testing.GpuLoad;
import rocvet.testing.Machine;
import rocvet.testing.Needs;
import rocvet.testing.ParsedJson;
import rocvet.testing.Run;

class GpusTest {
  private final Machine machine =
      GpuLoad.sensors(Machine.with(Card.RX_7900_XTX, Card.RX_6900_XT, Card.RX_7600), 1);

  @Test
  void showsTorchsGpusFirstAndSaysWhyOthersAreHidden() {
    GpuLoad.process(GpuLoad.used(machine, 1, 8192), 77, "/usr/bin/py\033[2J", 1, 4096)
        .env("HIP_VISIBLE_DEVICES", "2,1");
    var lines = machine.run("gpus").out().lines().toList();
    assertThat(lines.get(1)).startsWith("cuda:0").contains("gfx1102");
    assertThat(lines.get(2))
        .startsWith("cuda:1")
        .contains(
            "█████░░░░░", "8.0 / 16.0 GiB", "37%", "51°C", "42 W", "ada:py\\x1b[2J[77] 4.0 GiB");
    assertThat(lines.get(3))
        .startsWith("hidden")
        .contains("gfx1100", "hidden by HIP_VISIBLE_DEVICES");
  }

  @Test
  void gpusAndTheStandInCountTheHookAsCheckDoes() {
    var laptop = Machine.with(Card.RAPHAEL_IGPU, Card.RX_7900_XTX).rocmTorch();
    assertThat(indexes(laptop, "gpus", "--json")).containsExactly(0L, 1L);
    assertThat(laptop.run("smi", "-L").out()).hasLineCount(2);
    laptop.run("fix", "--yes");
    assertThat(indexes(laptop, "check", "--json")).containsExactly(null, 0L);
    assertThat(indexes(laptop, "gpus", "--json")).containsExactly(null, 0L);
    assertThat(laptop.run("smi", "-L").out()).hasLineCount(1).contains("GPU 0", "7900");
    assertThat(laptop.run("smi", "-L", "--id=0").out()).contains("7900");

    laptop.python("/other", "3.12.3");
    assertThat(indexes(laptop, "gpus", "--json")).containsExactly(0L, 1L);
    assertThat(indexes(laptop, "gpus", "--json", "--python", Machine.VENV))
        .containsExactly(null, 0L);
    assertThat(laptop.run("gpus", "--python", "/absent").status()).isEqualTo(2);
  }

  private static List<Object> indexes(Machine on, String... arguments) {
    return ParsedJson.parse(on.run(arguments).out()).each("gpus", "torch_index");
  }

  @Test
  void writesEveryKey() {
    GpuLoad.process(GpuLoad.used(machine, 1, 8192), 77, "python", 1, 4096)
        .env("ROCR_VISIBLE_DEVICES", "1");
    var json = ParsedJson.parse(machine.run("gpus", "--json").out());
    assertThat(json.each("gpus", "torch_index")).containsExactly(null, 0L, null);
    assertThat(json.get("gpus.0.hidden")).isEqualTo("hidden by ROCR_VISIBLE_DEVICES");
    assertThat(
            Stream.of(
                    "memory_free_bytes",
                    "hidden",
                    "asleep",
                    "busy_percent",
                    "temperature_celsius",
                    "power_watts")
                .map(key -> json.get("gpus.1." + key)))
        .containsExactly(8L << 30, null, false, 37L, 51.0, 42.05);
    assertThat(json.get("gpus.1.processes.0"))
        .isEqualTo(
            Map.of("pid", 77L, "name", "python", "user", "ada", "memory_used_bytes", 4L << 30));
  }

  @Test
  void leavesASleepingGpusSensorsAlone() {
    machine.file(Machine.pci(1) + "/power/runtime_status", "suspended\n");
    assertThat(machine.run("gpus").out())
        .contains("asleep", "16.0 GiB")
        .doesNotContain("37%", "51°C", "42 W");
  }

  @Test
  void refusesAnIntervalThatIsNone() {
    assertThat(machine.run("gpus", "--watch", "0").status()).isEqualTo(2);
    assertThat(machine.run("gpus", "--watch", "soon").err()).contains("not a number of seconds");
  }

  @Test
  void watchesUntilItsReaderLeaves() {
    assertThat(
            Run.of(
                    "bash",
                    "-c",
                    "timeout 60 \"$0\" gpus --json --watch 0.05 | grep -m 3 -c schema; echo"
                        + " ${PIPESTATUS[0]}",
                    Needs.launcher())
                .output())
        .isEqualTo("3\n0\n");
  }
}
