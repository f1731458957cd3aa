package rocvet.commands.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import rocvet.testing.Card;
import rocvet.testing.GpuLoad;
import rocvet.testing.Machine;
import rocvet.testing.Run;

class RunPlanTest {
  private static List<String> plan(Machine machine, String options) {
    var result = machine.run(("run " + options + " -- true").split(" +"));
    assertThat(result.status()).as(result.err()).isEqualTo(LaunchPlan.READY);
    return result.out().lines().filter(step -> !step.equals("command:1")).toList();
  }

  @Test
  void changesNothingOnAHealthyMachine() {
    assertThat(Machine.with(Card.RX_7900_XTX).rocmTorch().run("run", "true"))
        .isEqualTo(new Run.Result(LaunchPlan.READY, "command:1\n", ""));
  }

  @Test
  void setsASoundOverrideUnlessToldNotTo() {
    var machine = Machine.with(Card.RX_6700_XT).rocmTorch();
    assertThat(plan(machine, "")).containsExactly("set:HSA_OVERRIDE_GFX_VERSION=10.3.0");
    assertThat(plan(machine, "--ignore torch-kernels-missing")).isEmpty();
    var dry = machine.run("run", "--dry-run", "--", "true");
    assertThat(dry.status()).isZero();
    assertThat(dry.err())
        .startsWith("rocvet: set HSA_OVERRIDE_GFX_VERSION=10.3.0 (torch-kernels-missing: ")
        .hasLineCount(1);
  }

  @Test
  void hidesAnIgpuAndDropsAMalformedVariable() {
    assertThat(plan(Machine.with(Card.RAPHAEL_IGPU, Card.RX_7900_XTX).rocmTorch(), ""))
        .containsExactly("set:HIP_VISIBLE_DEVICES=1");
    assertThat(
            plan(
                Machine.with(Card.RX_7900_XTX).rocmTorch().env("HSA_OVERRIDE_GFX_VERSION", "junk"),
                ""))
        .containsExactly("unset:HSA_OVERRIDE_GFX_VERSION");
  }

  @Test
  void mendsWhatTheFirstRemedyUncovers() {
    assertThat(plan(Machine.with(Card.RX_6700_XT).rocmTorch().env("HIP_VISIBLE_DEVICES", "3"), ""))
        .containsExactlyInAnyOrder(
            "unset:HIP_VISIBLE_DEVICES", "set:HSA_OVERRIDE_GFX_VERSION=10.3.0");
  }

  @Test
  void leavesDebuggingVariablesAndNotesAlone() {
    assertThat(
            plan(
                Machine.with(2, Card.MI210)
                    .rocmTorch()
                    .env("AMD_SERIALIZE_KERNEL", "3")
                    .env("HIP_VISIBLE_DEVICES", "0")
                    .env("CUDA_VISIBLE_DEVICES", "1"),
                ""))
        .isEmpty();
  }

  @Test
  void runsDespiteAnErrorOrAnUnknownPython() {
    var machine = Machine.with(Card.MI210);
    assertThat(plan(machine, "")).isEmpty();
    assertThat(machine.run("run", "true").err()).contains("not fixed: torch-missing");
    assertThat(plan(machine.env("VIRTUAL_ENV", null), "")).isEmpty();
    assertThat(machine.run("run", "true").err()).contains("not checked: Python");
  }

  @Test
  void judgesTheCommandsOwnPython() {
    var machine =
        Machine.with(Card.RX_6700_XT)
            .rocmTorch()
            .file(Machine.VENV + "/bin/python", "")
            .python("/other", "3.12.3");
    assertThat(
            machine
                .files()
                .root()
                .resolve(Machine.VENV.substring(1) + "/bin/python")
                .toFile()
                .setExecutable(true))
        .isTrue();
    assertThat(plan(machine, "")).isEmpty();
    assertThat(machine.run("run", Machine.VENV + "/bin/python", "--gpus", "9").out())
        .isEqualTo("set:HSA_OVERRIDE_GFX_VERSION=10.3.0\ncommand:3\n");
  }

  @Test
  void picksWithinAnAllocation() {
    var machine = Machine.with(4, Card.MI210).rocmTorch().env("ROCR_VISIBLE_DEVICES", "1,2,3");
    GpuLoad.used(GpuLoad.used(GpuLoad.used(machine, 1, 60000), 2, 9000), 3, 100);
    assertThat(plan(machine, "--gpus 2"))
        .containsExactly("set:HIP_VISIBLE_DEVICES=2,1", "set:CUDA_VISIBLE_DEVICES=2,1");
    assertThat(plan(machine.env("CUDA_VISIBLE_DEVICES", "0,1"), "--min-free 8G"))
        .containsExactly("set:HIP_VISIBLE_DEVICES=1", "set:CUDA_VISIBLE_DEVICES=1");
    for (var options :
        List.of(
            "--gpus 3",
            "--gpus 2 --min-free 8G",
            "--gpus 0",
            "--min-free 8",
            "--python /none",
            "--bogus")) {
      var result = machine.run(("run " + options + " -- true").split(" "));
      assertThat(result.status()).as(options).isEqualTo(125);
      assertThat(result.err()).hasLineCount(1);
    }
  }

  @Test
  void passesOverAGpuWithNoKernels() {
    var machine =
        GpuLoad.used(Machine.with(Card.RX_5700_XT, Card.RX_7900_XTX).rocmTorch(), 1, 9000);
    assertThat(plan(machine, "--gpus 1")).contains("set:HIP_VISIBLE_DEVICES=1");
  }
}
