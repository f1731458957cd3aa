package rocvet.commands.explain;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import rocvet.testing.Cli;
import rocvet.testing.Machine;
import rocvet.testing.Needs;
import rocvet.testing.Run;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TeeTest {
  private static final String ERROR = "RuntimeError: HIP error: invalid device function\n";
  private static final String VERDICT = "error[torch-kernels-missing]";

  private final List<Process> started = new ArrayList<>();

  @AfterEach
  void stop() {
    started.forEach(Process::destroyForcibly);
  }

  @Test
  void eachByteComesOutBeforeTheNextGoesInAndCtrlCKeepsTheVerdict() throws Exception {
    var tee = start();
    for (var piece : List.of("\u00ff", "\r 10%|#  |", "\r\033[32m 20%\0\r\n", ERROR)) {
      pass(tee, piece);
    }
    signal(tee, "INT");
    send(tee, "KeyboardInterrupt\n");
    // The program has fallen silent, and then turns out to have been saving its work.
    var screen = new StringBuilder();
    while (!screen.toString().contains("Next: ")) {
      int next = tee.getInputStream().read();
      assertThat(next).as("%s", screen).isNotNegative();
      screen.append((char) next);
    }
    assertThat(screen).contains(VERDICT);
    send(tee, "saved\n");
    tee.getOutputStream().close();
    // If this test was held up, the verdict and the program's words come in another order.
    assertThat(screen + rest(tee)).contains("KeyboardInterrupt\n", "saved\n");
    assertThat(tee.waitFor()).isEqualTo(1);
  }

  @Test
  void aJobThatIsEndedIsNoSuccess() throws Exception {
    var tee = start();
    // The first piece has surely reached the log's reader once the second is on the screen.
    pass(tee, "epoch");
    pass(tee, " 1");
    signal(tee, "TERM");
    assertThat(rest(tee)).startsWith("\n\n").contains("No known error in this log.");
    assertThat(tee.waitFor()).isEqualTo(143);
  }

  @Test
  void aLongLogAndOneThatIsRefusedAreBothPassedOnWhole(@TempDir Path folder) throws IOException {
    var steps = "step 1 | loss 0.5\n".repeat(600_000);
    var log = Files.writeString(folder.resolve("log"), steps + ERROR + steps);
    var whole = Run.of(Needs.launcher(), "explain", "--tee", "--log-only", log).finish();
    assertThat(whole.out().startsWith(steps + ERROR + steps + "\nLine 600001: ")).isTrue();
    var zip = Cli.run(Machine.with().host(), "PK\3\4" + steps, "explain", "--tee");
    assertThat(zip.out().equals("PK\3\4" + steps)).isTrue();
    assertThat(zip.err()).contains("unpack it first");
  }

  @Test
  void aReaderThatLeavesEndsThePipeline() {
    var line = "yes | \"$0\" explain --tee --log-only | head -1";
    assertThat(Run.of("bash", "-c", line, Needs.launcher()).output()).isEqualTo("y\n");
  }

  @Test
  void jsonKeepsStandardOutputToItself() {
    var result = Cli.run(Machine.with().host(), ERROR, "explain", "--tee", "--json", "--log-only");
    assertThat(result.out()).startsWith("{").contains("torch-kernels-missing");
    assertThat(result.err()).startsWith(ERROR);
  }

  /** A test that runs in the background would hand on an ignored SIGINT. */
  private Process start() throws IOException {
    var launcher = Needs.launcher().toString();
    started.add(
        new ProcessBuilder(
                "env", "--default-signal=INT", launcher, "explain", "--tee", "--log-only")
            .redirectErrorStream(true)
            .start());
    return started.getLast();
  }

  private static void signal(Process process, String name) {
    Run.of("bash", "-c", "kill -" + name + " " + process.pid()).output();
  }

  private static void send(Process tee, String piece) throws IOException {
    tee.getOutputStream().write(piece.getBytes(ISO_8859_1));
    tee.getOutputStream().flush();
  }

  private static void pass(Process tee, String piece) throws IOException {
    send(tee, piece);
    assertThat(new String(tee.getInputStream().readNBytes(piece.length()), ISO_8859_1))
        .isEqualTo(piece);
  }

  private static String rest(Process tee) throws IOException {
    return new String(tee.getInputStream().readAllBytes(), ISO_8859_1);
  }
}
