package rocvet.commands.explain;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import rocvet.testing.Machine;

class ErrorArgumentTest {
  private final Machine machine = Machine.with();

  @Test
  void anErrorIsReadAsALog() {
    for (var text :
        List.of(
            "HIP error: invalid device function",
            "No HIP GPUs are available",
            "Traceback\n" + "x".repeat(5_000) + "\nRuntimeError: No HIP GPUs are available",
            "/lib/libc.so.6: version `GLIBC_2.38' not found (required by /a/b.so)",
            "rocBLAS error: Cannot read /opt/rocm/lib/rocblas/library/TensileLibrary.dat")) {
      var result = machine.run("explain", "--log-only", text);
      assertThat(result.status()).as(text).isEqualTo(1);
      assertThat(result.err()).isEmpty();
    }
  }

  @Test
  void aMistypedNameIsStillRefused() {
    for (var name :
        List.of(
            "train.log",
            "hipErrorNoBinaryForGpu",
            "my run.log",
            "my run.lgo",
            "My Logs/train",
            "log of the second run (1).txt",
            "./the log of my run",
            "/data/the log of my run",
            "job of last night.o1234")) {
      var result = machine.run("explain", name);
      assertThat(result.status()).as(name).isEqualTo(2);
      assertThat(result.err()).contains(name + ": no such file");
    }
  }

  @Test
  void aFileOfThatNameComesFirst() {
    assertThat(machine.run("explain", "last run").err()).contains("no file has that name");
    machine.file(Machine.HOME + "/project/last run", "RuntimeError: No HIP GPUs are available");
    assertThat(machine.run("explain", "--log-only", "last run").out()).contains("no-gpu-visible");
  }
}
