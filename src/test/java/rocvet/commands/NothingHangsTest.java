package rocvet.commands;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.ShortTimeoutMain;
import rocvet.host.BackgroundTask;
import rocvet.host.NamedInput;
import rocvet.testing.Alone;
import rocvet.testing.Card;
import rocvet.testing.Machine;
import rocvet.testing.Needs;
import rocvet.testing.Patience;
import rocvet.testing.Run;
import rocvet.testing.Slow;

/** In real processes. A lease on a file makes the kernel hold up an open, as a hung mount does. */
@Slow
class NothingHangsTest {
  private static final String PROJECT = Machine.HOME + "/project/";
  private static final String LEASE =
      """
      import fcntl, os, signal, subprocess, sys, threading
      signal.signal(signal.SIGIO, signal.SIG_IGN)
      held = os.open(sys.argv[1], os.O_RDWR)
      fcntl.fcntl(held, fcntl.F_SETLEASE, fcntl.F_WRLCK)
      signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGIO])
      child = subprocess.Popen(sys.argv[3:])
      if sys.argv[2] == "briefly":
          signal.sigtimedwait([signal.SIGIO], 120)
          threading.Timer(2.5, os.close, [held]).start()
      sys.exit(child.wait())
      """;

  private final Machine machine =
      Machine.with(Card.RX_7900_XTX).rocmTorch().file(PROJECT + "a.py", "import torch\n");

  private Run.Result withLease(String file, String howLong, String command) {
    return Run.of(
            Needs.program("python3"),
            "-c",
            LEASE,
            machine.files().at(file),
            howLong,
            ShortTimeoutMain.on(machine, 1),
            List.of(command.split(" ")))
        .finish();
  }

  /** The script has rocvet's command as its arguments. */
  private Run.Result inShell(int seconds, String script, String command) {
    return Run.of(
            "bash",
            "-o",
            "pipefail",
            "-c",
            script,
            "-",
            ShortTimeoutMain.on(machine, seconds),
            List.of(command.split(" ")))
        .env("LC_ALL", "C.UTF-8")
        .env("LOG", machine.files().at(PROJECT + "log"))
        .finish();
  }

  @ParameterizedTest
  @CsvSource({
    "gpus, 2, /sys/class/kfd/kfd/topology/nodes/1/properties",
    "smi -L, 255, /sys/class/kfd/kfd/topology/nodes/1/properties",
    "scan, 2, /home/ada/project/a.py",
    "diff a.py, 2, /home/ada/project/a.py"
  })
  @Alone
  void aFileThatNeverAnswersIsNamed(String command, int status, String file) {
    var result = withLease(file, "long", command);
    assertThat(result.err())
        .startsWith("rocvet: ")
        .contains(Path.of(file).getFileName() + ": no answer within 1 s")
        .hasLineCount(1);
    assertThat(result.status()).isEqualTo(status);
  }

  @Test
  @Alone
  void aReaderOfTheSurveyKeepsItsOwnDeadline() {
    var result = withLease(Machine.NODES + "1/properties", "briefly", "check");
    assertThat(result.err()).isEmpty();
    assertThat(result.status()).isZero();
  }

  @Test
  void aReaderThatIsGivenUpOnNamesItsFile() {
    Run.of("mkfifo", machine.files().at("/pipe")).output();
    var reader = new BackgroundTask<>(() -> NamedInput.open(machine.host(), Path.of("/pipe")));
    Patience.eventually(
        () ->
            assertThatThrownBy(() -> reader.await(Duration.ofSeconds(1)))
                .hasMessage("no answer within 1 s from /pipe"));
    Run.of("sh", "-c", ": <>\"$0\"", machine.files().at("/pipe")).output();
  }

  @Test
  @Alone
  void aPipeNeedsAWriterWhoMayBeSlow() {
    assertThat(inShell(1, "mkfifo \"$LOG\"; \"$@\"", "explain --log-only log").err())
        .contains("log: no answer within 1 s");
    var slow =
        inShell(
            1,
            "(sleep 2.5; echo hipErrorNoBinaryForGpu) >\"$LOG\" & \"$@\"",
            "explain --log-only log");
    assertThat(slow.err()).isEmpty();
    assertThat(slow.out()).contains("hipErrorNoBinaryForGpu");
  }

  @Test
  void pipesAndLinkLoopsInPlaceOfFilesAreSteppedOver() {
    for (var file :
        List.of(
            PROJECT + "a.py",
            Machine.VENV + "/pyvenv.cfg",
            Machine.pci(0) + "/mem_info_vram_used",
            "/etc/os-release")) {
      Run.of("mkfifo", machine.without(file).files().at(file)).output();
    }
    machine
        .files()
        .link(PROJECT + "loop.so", PROJECT + "loop.so")
        .link(Machine.SITE + "/loop", Machine.SITE + "/loop")
        .link(PROJECT + "up", Machine.HOME);
    for (var command :
        List.of(
            "check",
            "gpus",
            "smi -q",
            "scan",
            "libs a.py",
            "libs loop.so",
            "libs .",
            "locate c10",
            "fix --dry-run",
            "undo --list",
            "report",
            "explain loop.so",
            "diff loop.so")) {
      var result =
          assertTimeoutPreemptively(
              Duration.ofSeconds(25), () -> machine.run(command.split(" ")), command);
      assertThat(result.out() + result.err())
          .as(command)
          .isNotEmpty()
          .doesNotContain("internal error");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"check", "gpus --watch 0.01", "smi -L -lms 10"})
  void aClosedPipeEndsItQuietly(String command) {
    var result = inShell(30, "exec 3> >(:); wait $!; \"$@\" >&3", command);
    assertThat(result.err()).isEmpty();
    assertThat(result.status()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"gpus --watch 0.01, 2", "smi -L -lms 10, 255"})
  void aFullDiskGetsAComplaint(String command, int status) {
    var result = inShell(30, "\"$@\" >/dev/full", command);
    assertThat(result.err())
        .isEqualTo("rocvet: the output could not be written: no space left on device\n");
    assertThat(result.status()).isEqualTo(status);
  }
}
