package rocvet.commands.run;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rocvet.testing.Card;
import rocvet.testing.Machine;

class GpuMasksTest {
  private final Machine machine = Machine.with(4, Card.MI210).rocmTorch();

  @ParameterizedTest
  @CsvSource({
    "CUDA, -1",
    "CUDA, ''",
    "HIP, -1",
    "HIP, ''",
    "ROCR, -1",
    "ROCR, ''",
    "CUDA, '-1,0'",
    "ROCR, '-1,0,1'",
    "CUDA, NoDevFiles"
  })
  void aDeliberateNoGpuIsKept(String prefix, String value) {
    var result = machine.env(prefix + "_VISIBLE_DEVICES", value).run("run", "true");
    assertThat(result.out()).isEqualTo("command:1\n");
    assertThat(result.err()).contains("left as it is").hasLineCount(1);
  }

  @Test
  void noOtherRemedyOverrulesIt() {
    machine.env("CUDA_VISIBLE_DEVICES", "-1").env("HIP_VISIBLE_DEVICE", "0");
    assertThat(machine.run("run", "true").out()).doesNotContain("set:HIP_VISIBLE_DEVICES");
    assertThat(machine.run("run", "--gpus", "1", "true").status()).isEqualTo(125);
  }

  @ParameterizedTest
  @CsvSource({"HIP, 4", "ROCR, 8", "CUDA, 'cuda:x'", "HIP, '6,7'", "CUDA, gpu0"})
  void aMistypedListIsNotWidenedToEveryGpu(String prefix, String value) {
    var result = machine.env(prefix + "_VISIBLE_DEVICES", value).run("run", "true");
    assertThat(result.out()).isEqualTo("command:1\n");
    assertThat(result.err()).contains("not fixed", value, "more GPUs than it names");
  }

  @Test
  void noGpuAfterANegativeEntryIsGiven() {
    assertThat(machine.env("HIP_VISIBLE_DEVICES", "0,-1,1").run("run", "true").out())
        .isEqualTo("command:1\n");
  }

  @ParameterizedTest
  @CsvSource({"0, 2, 1G, gpus", "-1, 1, 1G, check", "0, 1, 900G, gpus"})
  void aRefusalKeepsThePython(String mask, String count, String free, String command) {
    machine.env("HIP_VISIBLE_DEVICES", mask);
    assertThat(
            machine
                .run("run", "--gpus", count, "--min-free", free, "--python", Machine.VENV, "true")
                .err())
        .contains("see `rocvet " + command + " --python " + Machine.VENV + "`");
  }

  @Test
  void aListWhoseMeaningIsPlainIsStillMended() {
    assertThat(machine.env("HIP_VISIBLE_DEVICES", "1, 2").run("run", "true").out())
        .isEqualTo("set:HIP_VISIBLE_DEVICES=1,2\ncommand:1\n");
    machine.env("ROCR_VISIBLE_DEVICES", "2,3").env("HIP_VISIBLE_DEVICES", "2,3");
    assertThat(machine.run("run", "true").out())
        .isEqualTo("unset:HIP_VISIBLE_DEVICES\ncommand:1\n");
  }
}
