package rocvet.trial;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static rocvet.testing.Card.MI210;
import static rocvet.testing.Card.RAPHAEL_IGPU;
import static rocvet.testing.Card.RX_7900_XTX;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import rocvet.testing.CardState;
import rocvet.testing.GpuLoad;
import rocvet.testing.Machine;
import rocvet.testing.ParsedJson;
import rocvet.testing.Patience;
import rocvet.testing.Slow;
import rocvet.trial.TrialMachine.Tested;

/** The stand-in runtime has a clock of its own, so no figure depends on this machine. */
@Slow
class SpeedTest {
  private static Machine node(int cards) {
    return withRuntime(CardState.healthy(cards, MI210), cards);
  }

  private static Machine withRuntime(Machine machine, int gpus) {
    return TrialMachine.withRuntime(machine, TrialMachine.ROCM).env("HIP_COUNT", "" + gpus);
  }

  private static Tested health(Machine machine, String... options) {
    var words = Stream.concat(Stream.of("health", "--speed", "--json"), Stream.of(options));
    return Tested.of(machine.run(words.toArray(String[]::new)));
  }

  private static void assertRate(ParsedJson json, String path, double rate) {
    assertThat(((Number) json.get("speed.gpus." + path)).doubleValue())
        .as(path)
        .isCloseTo(rate, withinPercentage(0.1));
  }

  private static List<String> timed(Machine machine) {
    return TrialMachine.notes(machine).stream()
        .filter(note -> note.startsWith("timed"))
        .distinct()
        .toList();
  }

  @Test
  void eachFigureIsTheWorkOverItsTimeAndTheSlowGpuIsNamed() {
    var tested = health(node(3).env("HIP_SLOW", "1:matmul:2"), "--strict");
    assertRate(tested.json(), "0.rates.matmul_flops", 100e12);
    assertRate(tested.json(), "0.rates.memory_bytes_per_second", 1000e9);
    assertRate(tested.json(), "0.rates.to_gpu_bytes_per_second", 25e9);
    assertRate(tested.json(), "0.rates.from_gpu_bytes_per_second", 20e9);
    assertRate(tested.json(), "1.rates.matmul_flops", 50e12);
    assertRate(tested.json(), "0.peak.matmul_flops", 181e12);
    assertRate(tested.json(), "0.peak.memory_bytes_per_second", 1638e9);
    assertRate(tested.json(), "0.peak.to_gpu_bytes_per_second", 31.5e9);
    assertThat(tested.json().each("findings", "summary"))
        .containsExactly("GPU 1 (0000:04:00.0) has 50% of the speed of equal GPUs");
    assertThat(tested.status()).isEqualTo(1);
  }

  @Test
  void aSlowMomentIsNoFault() {
    var tested = health(node(2).env("HIP_SLOW", "0:matmul:3:once"), "--strict");
    assertRate(tested.json(), "0.rates.matmul_flops", 100e12);
    assertThat(tested.status()).isZero();
  }

  @Test
  void gpusThatAreBusyOrSickGetNoWork() {
    var machine = GpuLoad.process(node(5), 4242, "python3", 0, 9000);
    CardState.of(machine, 1).busy(80);
    GpuLoad.used(machine, 2, 30_000);
    CardState.of(machine, 3).junction(111);
    var tested = health(machine);
    assertThat(timed(machine)).containsExactly("timed 4 plain");
    assertThat(tested.json().each("speed.gpus", "skipped"))
        .containsExactly(
            "it is busy: a program is using it",
            "it is busy: it is under load",
            "it is busy: its memory is in use",
            "it has a fault",
            null);
  }

  @Test
  void aJobThatStartsMeanwhileVoidsItsGpusFigures() {
    var machine = GpuLoad.process(node(2), 4242, "python3", 1, 9000).env("HIP_SLOW", "1:memory:2");
    machine.files().move(GpuLoad.PROC + 4242, "/job");
    machine
        .env("HIP_JOB", machine.files().at("/job").toString())
        .env("HIP_JOB_AT", machine.files().at(GpuLoad.PROC + 4242).toString());
    var tested = health(machine, "--strict");
    assertThat(tested.json().get("speed.gpus.1.rates.memory_bytes_per_second")).isNull();
    assertThat(tested.json().get("speed.gpus.1.skipped")).asString().contains("busy");
    assertThat(tested.status()).isZero();
  }

  @Test
  void aWrongOverrideIsDroppedAndTheSpareIgpuIsLeftAlone() {
    var machine =
        withRuntime(Machine.with(RX_7900_XTX, RAPHAEL_IGPU), 2)
            .env("HSA_OVERRIDE_GFX_VERSION", "10.3.0");
    assertThat(health(machine).status()).isZero();
    assertThat(timed(machine)).containsExactly("timed 0 plain");
  }

  @Test
  void aCrashCostsOnlyItsFigureAndGivesUnknown() {
    var tested = health(node(1).env("HIP_FAULT", "abort"));
    assertRate(tested.json(), "0.rates.memory_bytes_per_second", 1000e9);
    assertThat(tested.json().get("unknown.0.reason"))
        .asString()
        .startsWith("the matrix product failed: killed by SIGABRT");
    assertThat(tested.status()).isEqualTo(2);
  }

  @Test
  void testMeasuresOnlyTheChosenDevice() {
    var machine = withRuntime(Machine.with(2, MI210), 2);
    var tested = TrialMachine.test(machine, "--speed", "--device", "1");
    assertThat(tested.json().each("speed.gpus", "gpu")).containsExactly(1L);
    assertThat(timed(machine)).containsExactly("timed 1 plain");
  }

  @Test
  void testWarnsOfTheSlowGpu() {
    var machine = withRuntime(Machine.with(2, MI210), 2).env("HIP_SLOW", "0:memory:1.5");
    assertThat(TrialMachine.test(machine, "--speed").causes()).contains("gpu-slow");
  }

  @Test
  void withoutRocmItSaysWhatToDo() {
    var tested = health(CardState.healthy(1, MI210));
    assertThat(tested.json().get("unknown.0.reason")).asString().contains("rocvet test --speed");
    assertThat(tested.status()).isEqualTo(2);
  }

  @Test
  void aHangEndsAtTheTimeLimit() {
    var machine = withRuntime(Machine.with(MI210), 1).env("HIP_FAULT", "stuck-product");
    var reasons =
        Patience.withLimit(
            4,
            seconds ->
                TrialMachine.test(machine, "--speed", "--timeout", "" + seconds)
                    .json()
                    .each("unknown", "reason")
                    .toString(),
            said -> said.contains("the matrix product"));
    assertThat(reasons).containsPattern("the matrix product failed: no answer within (4|12|36) s");
  }
}
