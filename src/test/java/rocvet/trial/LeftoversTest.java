package rocvet.trial;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rocvet.testing.Alone;
import rocvet.testing.Needs;
import rocvet.testing.Patience;
import rocvet.testing.Run;

/** The real launcher, in a folder of its own, with core files allowed and a small heap. */
class LeftoversTest {
  @TempDir Path folder;

  @BeforeEach
  void makeVenv() throws IOException {
    Files.createDirectories(folder.resolve(".venv/lib/python3.12/site-packages"));
    Files.writeString(folder.resolve(".venv/pyvenv.cfg"), "version = 3.12.3\n");
  }

  private Run rocvet(String fault, String script) {
    return Run.of("bash", "-c", "ulimit -Sc \"$(ulimit -Hc)\"; " + script, Needs.launcher())
        .in(folder)
        .bare()
        .env("ROCVET_JVM_FLAG", "-Xmx32m")
        .env("LD_LIBRARY_PATH", TrialMachine.runtime())
        .env("HIP_FAULT", fault);
  }

  private void assertThatNothingIsLeft(int processes) throws Exception {
    var pids =
        Files.readAllLines(folder.resolve("notes")).stream()
            .filter(line -> line.startsWith("pid "))
            .map(line -> line.substring(4))
            .toList();
    assertThat(pids).hasSize(processes);
    pids.forEach(Patience::assertThatProcessEnds);
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder(".venv", "notes");
  }

  @Test
  @Alone
  void aTimeOutLeavesNoProcessAndACrashNoFile() throws Exception {
    var tested =
        Patience.withLimit(
            4,
            seconds ->
                TrialMachine.Tested.of(
                    rocvet("hang abort", "rm -f notes; \"$0\" test --json --timeout " + seconds)
                        .finish()),
            run -> run.failures().contains("hip-sgemm@0 crash"));
    assertThat(tested.failures()).containsExactly("hip-kernel@0 timeout", "hip-sgemm@0 crash");
    assertThat(tested.causes()).startsWith("gpu-hang", "rocblas-kernels-missing");
    assertThatNothingIsLeft(2);
  }

  @Test
  void ctrlCLeavesNoProcess() throws Exception {
    // Job control, since a shell without it starts background jobs with SIGINT ignored.
    var script =
        "set -m; env --default-signal=INT \"$0\" test & for _ in {1..1800}; do [[ $(grep -cs ^pid"
            + " notes) == 2 ]] && break; sleep 0.1; done; kill -INT -- -$!; wait $!";
    var result = rocvet("hang", script).finish();
    assertThat(result.status()).isEqualTo(130);
    assertThat(result.out()).contains("hip-copy").doesNotContain("hip-kernel");
    assertThatNothingIsLeft(2);
  }

  @Test
  void aFloodCostsLittleMemoryAndIsStillUnderstood() throws Exception {
    var tested = TrialMachine.Tested.of(rocvet("flood wrong", "\"$0\" test --json").finish());
    assertThat(tested.failures()).containsExactly("hip-kernel@0 fail");
    assertThat(tested.step("hip-kernel@0").get("output"))
        .asString()
        .contains("[...]")
        .hasSizeLessThan(100_000);
    assertThat(tested.steps("pass")).contains("hip-sgemm@0");
  }
}
