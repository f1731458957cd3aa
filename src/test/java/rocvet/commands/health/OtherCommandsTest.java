package rocvet.commands.health;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.testing.Card.MI210;
import static rocvet.testing.CardState.HWMON;
import static rocvet.testing.CardState.healthy;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.testing.Bundle;
import rocvet.testing.CardState;
import rocvet.testing.GpuLoad;
import rocvet.testing.Machine;
import rocvet.testing.ParsedJson;

/** What the other commands make of the cards' health. */
class OtherCommandsTest {
  private final Machine machine = healthy(3, MI210);

  private String pick(String... more) {
    return machine
        .run(Stream.concat(Stream.of("run", "--dry-run"), Stream.of(more)).toArray(String[]::new))
        .err();
  }

  private static String snapshot(Machine node) {
    return node.run("report", "--json", "--no-redact").out();
  }

  @Test
  void runPassesASickCardBy() {
    CardState.of(machine, 0).errors("umc", 1, 0);
    CardState.of(machine, 1).link("16.0", 1);
    GpuLoad.used(machine, 2, 30_000);
    assertThat(pick("--gpus", "1"))
        .contains(
            "HIP_VISIBLE_DEVICES=2 ",
            "skipped a GPU: gpu-hardware-error: GPU 0",
            "skipped a GPU: pcie-link-degraded")
        .hasLineCount(4);
    assertThat(pick("--gpus", "2")).contains("HIP_VISIBLE_DEVICES=2,1 ");
    assertThat(pick("--gpus", "3")).contains("only 2 GPUs are visible and usable");
    assertThat(pick("--gpus", "1", "--ignore", "gpu-hardware-error"))
        .contains("HIP_VISIBLE_DEVICES=0 ");
    assertThat(pick()).contains("this run uses a faulty GPU: gpu-hardware-error: GPU 0");
  }

  @Test
  void runPassesItByEvenIfTorchHasAnErrorOnEveryGpu() {
    CardState.of(machine.python("3.12.3").torch("2.8.0+rocm6.4", "gfx1100"), 0).errors("umc", 1, 0);
    assertThat(pick("--gpus", "1")).contains("HIP_VISIBLE_DEVICES=1 ");
  }

  @ParameterizedTest
  @ValueSource(strings = {"check", "check /job.sh", "check --image " + Bundle.FOLDER})
  void everyWayOfCheckingFindsASickCard(String command) {
    new Bundle(machine.file("/job.sh", "python train.py\n")).torch("2.8.0+rocm6.4", "gfx90a");
    assertThat(machine.run(command.split(" ")).status()).isZero();
    CardState.of(machine, 1).errors("umc", 1, 0);
    var json = ParsedJson.parse(machine.run((command + " --json").split(" ")).out());
    assertThat(json.each("findings", "id")).containsExactly("gpu-hardware-error");
  }

  @Test
  void gpusMarksTheSensorThatIsPastItsLimit() {
    CardState.of(GpuLoad.sensors(machine, 1), 1).junction(108);
    assertThat(machine.run("gpus").out().lines().filter(line -> line.contains("!")))
        .singleElement()
        .asString()
        .contains("cuda:1", "108°C!", "junction", "limit of 100°C");
    var gpus = ParsedJson.parse(machine.run("gpus", "--json").out()).list("gpus");
    assertThat(gpus.get(0).list("past_limit")).isEmpty();
    assertThat(gpus.get(1).each("past_limit", "sensor")).containsExactly("junction");
  }

  @Test
  void diffShowsFaultsAndALoweredCapButNoReadings() {
    machine.file("/tmp/before.json", snapshot(machine));
    var card = CardState.of(machine, 1).errors("umc", 0, 900).badPages("RR").pcieErrors(0, 7);
    card.junction(104).busy(100).file("pcie_replay_count", "3\n");
    assertThat(machine.run("diff", "/tmp/before.json").status()).isZero();
    card.link("16.0", 4)
        .file(HWMON + "power1_cap", "200000000\n")
        .file(HWMON + "power1_cap_default", "300000000\n");
    var json = ParsedJson.parse(machine.run("diff", "--json", "/tmp/before.json").out());
    assertThat(json.each("differences", "subject"))
        .containsExactly("pcie-link-degraded", "power limit");
  }

  @ParameterizedTest
  @CsvSource({
    "'[ 8123.400000] ', 8123 s after boot",
    "'Mar  3 04:05:06 gpu7 kernel: ', Mar  3 04:05:06",
    "'[Tue Mar  3 04:05:06 2026] ', Mar  3 04:05:06 2026",
    "'2026-03-03T04:05:06+0000 gpu7 kernel: ', 2026-03-03T04:05:06"
  })
  void explainGivesTheTimeOfAKernelsLineAndNeverRulesItOut(String prefix, String time) {
    machine.file(
        "/tmp/log",
        prefix
            + "amdgpu 0000:04:00.0: amdgpu: 2 uncorrectable hardware errors detected in umc"
            + " block\n");
    assertThat(machine.run("explain", "/tmp/log").out()).contains("Line 1 (" + time + "):");
    var json = ParsedJson.parse(machine.run("explain", "--json", "/tmp/log").out());
    assertThat(json.each("findings", "status")).containsExactly("possible");
    assertThat(json.each("findings", "time")).containsExactly(time);
    CardState.of(machine.env("HIP_VISIBLE_DEVICES", "0"), 1).errors("umc", 2, 0);
    json = ParsedJson.parse(machine.run("explain", "--json", "/tmp/log").out());
    assertThat(json.each("findings", "status")).containsExactly("confirmed");
  }

  @Test
  void aReportCarriesTheHealthOfEveryCard() {
    CardState.of(machine, 0).errors("umc", 1, 0);
    CardState.of(machine, 1).link("16.0", 1);
    var report = machine.run("report").out();
    assertThat(report).contains("gpu-hardware-error", "pcie-link-degraded");
    assertThat(Machine.with().file("/tmp/r.md", report).run("check", "--from", "/tmp/r.md").out())
        .contains("error[gpu-hardware-error]");
  }

  @Test
  void aSnapshotOfTheNodeAloneSaysNothingOfTorch() {
    machine.run("health", "--format", "snapshot", "-o", "/tmp/node.json");
    var result = machine.run("check", "--from", "/tmp/node.json");
    assertThat(result.out()).contains("has only the machine's details");
    assertThat(result.status()).isEqualTo(2);
    assertThat(machine.run("diff", "/tmp/node.json").status()).isZero();
  }
}
