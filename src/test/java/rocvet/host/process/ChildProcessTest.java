package rocvet.host.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rocvet.host.Host;
import rocvet.testing.Run;

/** A second JVM starts real children, and is ended in the ways that rocvet is. */
class ChildProcessTest {
  /** Prints a variable's bytes as a child gets them, then leaves a child and a grandchild. */
  static final class Parent {
    public static void main(String[] arguments) throws Exception {
      var host = Host.current();
      var shell = Path.of("/bin/sh");
      var dump = List.of("-c", "printf %s \"$LATIN\" | od -An -tx1");
      System.out.print(CapturedProcess.run(host, shell, dump, Duration.ofMinutes(1)).output());
      var script = List.of("-c", "sleep 600 & echo $$ $!; wait");
      var child =
          ChildProcess.start(
              ChildProcess.builder(host, shell, script),
              ChildProcess.Stop.valueOf(arguments[0]),
              () -> {});
      System.out.println(child.process.inputReader().readLine());
      if (arguments[1].equals("signal")) {
        new ProcessBuilder("sh", "-c", "kill $PPID").start();
        Thread.sleep(Duration.ofMinutes(1));
      }
      ChildProcess.stopAll();
      Runtime.getRuntime().halt(0);
    }
  }

  /** Its child ends, and only then does a signal start the shutdown, as on a busy machine. */
  static final class LateToItsSignal {
    public static void main(String[] arguments) throws Exception {
      var messenger = new ProcessBuilder("sh", "-c", "read line; kill $PPID").start();
      var script = List.of("-c", arguments[1]);
      try (var child =
          ChildProcess.start(
              ChildProcess.builder(Host.current(), Path.of("/bin/sh"), script),
              ChildProcess.Stop.valueOf(arguments[0]),
              () -> System.out.print("cleaned up"))) {
        child.process.waitFor();
        messenger.getOutputStream().close();
      }
      System.out.print("the child failed");
      Runtime.getRuntime().halt(2);
    }
  }

  @ParameterizedTest
  @CsvSource({"KILL, kill $$", "KILL, exit 130", "ASK_FIRST, exit 1"})
  void aChildThatTheSameSignalEndedFirstIsNoResult(String stop, String script) {
    var result = Run.of(java(LateToItsSignal.class), stop, script).finish();
    assertThat(result.out()).isEqualTo("cleaned up");
    assertThat(result.status()).isEqualTo(143);
  }

  @ParameterizedTest
  @CsvSource({"KILL, signal, 143", "KILL, exit, 0", "ASK_FIRST, signal, 143"})
  void variablesKeepTheirBytesAndNoDescendantIsLeft(String stop, String end, int status) {
    var result =
        Run.of("bash", "-c", "LATIN=$'caf\\xe9' exec \"$@\"", "bash", java(Parent.class), stop, end)
            .finish();
    assertThat(result.status()).as(result.toString()).isEqualTo(status);
    var lines = result.out().lines().toList();
    assertThat(lines.getFirst()).isEqualTo(" 63 61 66 e9");
    assertThat(lines.getLast().split(" "))
        .hasSize(2)
        .allSatisfy(
            pid ->
                assertThat(Host.current().value(Path.of("/proc", pid, "stat")).orElse(") Z "))
                    .doesNotContain(") S "));
  }

  private static List<Object> java(Class<?> main) {
    return List.of(
        Path.of(System.getProperty("java.home"), "bin/java"),
        "-cp",
        System.getProperty("java.class.path"),
        main.getName());
  }
}
