package rocvet.trial;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rocvet.facts.HipLibraries;
import rocvet.host.Host;
import rocvet.host.Resources;
import rocvet.host.hip.Hiprtc;
import rocvet.host.process.JavaWorker;
import rocvet.host.process.Worker;
import rocvet.testing.Gcc;
import rocvet.testing.Needs;
import rocvet.testing.Run;

class RealSoftwareTest {
  private static Run rocvet(Object... options) {
    return Run.of(Needs.launcher(), "test", "--json", List.of(options));
  }

  private static void assumeNoGpu() {
    Assumptions.assumeFalse(
        Files.exists(Path.of("/dev/kfd")) || Files.exists(Path.of("/dev/dxg")),
        "this machine has a GPU");
  }

  @ParameterizedTest
  @CsvSource({"pip-cpu, torch-import", "conda-cpu, add-on@torchvision"})
  void realTorchPassesOnTheCpu(String name, String included) {
    var tested =
        TrialMachine.Tested.of(
            rocvet("--python", Needs.environment(name), "--device", "cpu").finish());
    assertThat(tested.steps("fail", "crash", "timeout", "skipped")).isEmpty();
    assertThat(tested.steps("pass")).contains("bfloat16@cpu", "backward@cpu", included);
    assertThat(tested.json().get("verdict")).isEqualTo("ok");
    assertThat(tested.json().get("python.chosen_by")).isEqualTo("--python");
    assertThat(tested.status()).isZero();
  }

  @Test
  void withNoGpuHip63SaysSoAndTheCauseIsGiven() {
    assumeNoGpu();
    var run =
        rocvet("--python", Needs.environment("pip-cpu"))
            .env("ROCM_PATH", Needs.environment("conda-hip"));
    var tested = TrialMachine.Tested.of(run.finish());
    assertThat(tested.step("hip-runtime").get("detail")).asString().startsWith("HIP 6.3.42134");
    assertThat(tested.failures()).containsExactly("hip-devices fail", "torch-devices fail");
    assertThat(tested.causes())
        .isNotEmpty()
        .doesNotContain("unexplained-failure", "no-gpu-visible");
    assertThat(tested.status()).isEqualTo(1);
  }

  @Test
  void anAddOnThatHidesItsFailureToLoadIsCaught(@TempDir Path folder) throws IOException {
    var environment = Needs.environment("pip-cpu");
    var c10 = Run.of("find", environment, "-name", "libc10.so").output().strip();
    var gcc = new Gcc(folder);
    gcc.module("sound/_ops.so", "int op(void) { return 0; }", c10);
    gcc.module(
        "stale/_ops.so", "void _ZN3c104goneEv(void); void op(void) { _ZN3c104goneEv(); }", c10);
    Files.writeString(folder.resolve("sound/__init__.py"), "");
    Files.writeString(folder.resolve("stale/__init__.py"), "");
    var tested =
        TrialMachine.Tested.of(
            rocvet("--python", environment, "--device", "cpu").env("PYTHONPATH", folder).finish());
    assertThat(tested.steps("pass")).contains("add-on@sound");
    assertThat(tested.failures()).containsExactly("add-on@stale fail");
    assertThat(tested.causes()).containsExactly("extension-torch-mismatch");
    assertThat(tested.json().get("findings.0.package")).isEqualTo("stale");
  }

  @Test
  void withNoGpuHip52SaysSo() {
    assumeNoGpu();
    var runtime = Needs.file(Path.of("/usr/lib/x86_64-linux-gnu/libamdhip64.so.5"));
    var libraries = new HipLibraries(runtime, List.of(), null, null);
    try (var session = WorkerSession.hip(Host.current(), libraries, Duration.ofMinutes(1))) {
      assertThat(session.run(new PendingStep(StepKind.HIP_RUNTIME, StepDevice.ANY)).detail())
          .startsWith("HIP 5.2.21153");
      var step = session.run(new PendingStep(StepKind.HIP_DEVICES, StepDevice.ANY));
      assertThat(step.ending()).isEqualTo(StepResult.Ending.FAIL);
      assertThat(step.detail()).isEqualTo("no ROCm-capable device is detected");
    }
  }

  /** Runs in a worker, since LLVM takes over the process's signals. */
  static final class Compile {
    public static void main(String[] arguments) throws IOException {
      var parent = JavaWorker.attach();
      var compiler = Hiprtc.open(arguments[0].substring("hiprtc=".length()));
      for (var target : parent.request().orElseThrow()) {
        var code = compiler.compile(Resources.text("hip/kernel.hip"), "--offload-arch=" + target);
        var text = new String(code, StandardCharsets.ISO_8859_1);
        parent.report(
            text.substring(1, 4), text.contains("amdhsa--" + target), text.contains("axpy.kd"));
      }
      try {
        compiler.compile("no kernel", "--offload-arch=gfx1100");
      } catch (IOException e) {
        parent.report(e.getMessage());
      }
    }
  }

  @Test
  void theRealHiprtcCompilesTheKernel() throws IOException {
    var hiprtc = Needs.environment("conda-hip").resolve("lib/libhiprtc.so");
    var targets = List.of("gfx1030", "gfx1100", "gfx942");
    long deadline = System.nanoTime() + Duration.ofMinutes(2).toNanos();
    try (var worker =
        JavaWorker.start(Host.current(), Compile.class, List.of(Map.entry("hiprtc", hiprtc)))) {
      worker.send(targets);
      for (var target : targets) {
        assertThat(worker.next(deadline))
            .as(target)
            .isEqualTo(new Worker.Report(List.of("ELF", "true", "true"), ""));
      }
      assertThat(worker.next(deadline).toString())
          .contains("HIPRTC_ERROR_COMPILATION", "unknown type name");
    }
  }
}
