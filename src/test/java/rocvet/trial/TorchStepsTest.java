package rocvet.trial;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.testing.Card.RX_6700_XT;
import static rocvet.testing.Card.RX_7900_XTX;

import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import rocvet.testing.Card;
import rocvet.testing.Machine;

class TorchStepsTest {
  private static Machine machine(String fault, Card... cards) {
    return TrialMachine.withTorch(Machine.with(cards).rocmTorch())
        .env("TORCH_FAULT", fault)
        .env("HIP_COUNT", "" + cards.length);
  }

  @Test
  void twoHealthyGpusPassInOnePythonThroughItsNoise() {
    var machine =
        machine("", RX_7900_XTX, RX_7900_XTX)
            .file(Machine.HOME + "/project/traceback.py", "raise SystemExit\n");
    var result = machine.run("test");
    assertThat(result.out().replaceAll(" +[0-9]+\\.[0-9]{2} s", ""))
        .contains("✓ torch-device  Stand-in gfx1100; 16 KiB allocated, 2048 KiB reserved")
        .contains("✓ attention  the flash back end")
        .contains("cuda:1   ✓ peer-copy  to cuda:0")
        .contains("✓ all-reduce  over cuda:0, cuda:1")
        .doesNotContain("Differs")
        .endsWith(
            "36 steps passed. PyTorch computes correctly on the GPU.\n"
                + "Next: run your own program.\n");
    assertThat(result.status()).isZero();
    assertThat(TrialMachine.notes(machine))
        .filteredOn(line -> line.startsWith("python"))
        .hasSize(1);
  }

  @Test
  void eachMisbehaviourIsPinnedOnItsStep() {
    var tested = TrialMachine.test(machine("wrong abort segfault", RX_7900_XTX));
    assertThat(tested.failures())
        .containsExactly(
            "float32@0 fail",
            "float16@0 fail",
            "matmul@0 crash",
            "convolution@0 crash",
            "backward@0 fail");
    assertThat(tested.step("convolution@0").get("detail")).isEqualTo("killed by SIGSEGV");
    assertThat(tested.causes())
        .containsExactly("wrong-results", "rocblas-kernels-missing", "unexplained-failure");
    assertThat(tested.json().get("disagreements.0.said")).isEqualTo("found no error");
    assertThat(tested.status()).isEqualTo(1);
  }

  @Test
  void aHangIsCutShort() {
    var host = machine("hang", RX_7900_XTX).host();
    var python = Path.of(Machine.VENV, "bin/python");
    // The import gets its own limit, so that a busy machine does not fail it.
    try (var session = WorkerSession.torch(host, python, Duration.ofSeconds(1))) {
      assertThat(
              session
                  .run(
                      new PendingStep(StepKind.TORCH_IMPORT, StepDevice.ANY), Duration.ofMinutes(2))
                  .passed())
          .isTrue();
      var step = session.run(new PendingStep(StepKind.ATTENTION, new StepDevice.OnGpu(0)));
      assertThat(step.ending()).isEqualTo(StepResult.Ending.TIMEOUT);
      assertThat(step.detail()).isEqualTo("no answer within 1 s");
    }
  }

  @Test
  void missingKernelsAreConfirmedAndTheOverrideIsShownToCure() {
    var machine = machine("no-kernels", RX_6700_XT).env("HIP_CURE", "10.3.0");
    // The import alone refutes check's claim that torch will not load.
    var result = machine.without("/usr/lib/libc.so.6").run("test");
    assertThat(result.out())
        .contains("check reports the error library-missing, but")
        .contains("with HSA_OVERRIDE_GFX_VERSION=10.3.0, it works")
        .contains(
            "error[torch-kernels-missing]: this PyTorch was not built for your Radeon RX 6700")
        .contains("int64 on cuda:0 failed: RuntimeError: HIP error: invalid device function")
        .contains("1 error. To read more: rocvet causes torch-kernels-missing\n");
  }

  @Test
  void aRunThatPassesOverrulesCheckAndAFailedAllReduceIsNamed() {
    var tested = TrialMachine.test(machine("reduce", RX_6700_XT, RX_6700_XT));
    assertThat(tested.failures()).containsExactly("all-reduce fail");
    assertThat(tested.causes()).containsExactly("gpu-p2p-failure", "wrong-results");
    assertThat(tested.json().each("disagreements", "said"))
        .containsExactly("reports the error torch-kernels-missing");
  }
}
