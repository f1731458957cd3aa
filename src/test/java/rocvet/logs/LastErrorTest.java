package rocvet.logs;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.logs.Logs.read;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.logs.LogReading.Quote;

class LastErrorTest {
  /** The line to point at is marked with an arrow. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "=>a.hip:3:9: error: no member named 'x'\nb.hip:8:1: error: expected ';'\n"
            + "CMake Error at gen.cmake:2 (message):\nninja: build stopped: subcommand failed.\n"
            + "RuntimeError: Error compiling objects for extension",
        "=>a.cpp(12): error C2065: 'x': undeclared identifier\nerror: command 'cl.exe' failed",
        "=>a.o:(.text+0x1): multiple definition of `f()'\n"
            + "collect2: error: ld returned 1 exit status",
        "a.cpp:3:9: error: a probe\n=>KeyError: 'a'",
        "=>make: *** No rule to make target 'all'.  Stop.",
        "=>Error! Bad return status for module build on kernel: 6.1\n"
            + "dpkg: error processing package x",
        "=>The following packages have unmet dependencies:",
        "=>BUG: kernel NULL pointer dereference, address: 08\n"
            + "#PF error: [normal kernel read fault]",
        "=>Memory access fault by GPU node-1 on address 0x7f00.\n"
            + "amdgpu: [gfxhub] page fault (ring:24)",
        "=>ERROR no such model\nERROR worker Traceback (most recent call last):",
        "Hello.\n=>The import stops with a ModuleNotFoundError each time.",
        "Hello.\n=>Then it says \"the weights cannot be read\" and closes.",
        "torch 2.9.1+rocm6.4\n=>INFO --> Using torch device: CPU",
        "step 1\n=>Bus error (core dumped)",
        "=>Illegal instruction (core dumped)",
        "=>run.sh: line 3:  4711 Killed python a.py",
        "=>[1]    4711 segmentation fault  python a.py",
        "=>Fatal Python error: Aborted\n  File \"a.py\", line 3 in f\nAborted (core dumped)",
        "=>Windows fatal exception: stack overflow\nStack (most recent call first):",
        "=>Exception Code: 0xE06D7363\nPress any key to continue . . .",
        "=>Python process exited with code 3221226505 and signal null",
        "=>Process finished with exit code 139 (interrupted by signal 11:SIGSEGV)",
        "=>app.service: Main process exited, code=dumped, status=11/SEGV\nFailed with result 'x'.",
        "=>*** SIGABRT (@0x3e8) received by PID 57 ***",
        "=>python[9]: segfault at 0 ip 7f00 sp 7ffd error 4 in libfoo.so",
        "=>free(): invalid pointer\nAborted (core dumped)",
        "=>a.cpp:3: int f(): Assertion `n > 0' failed.\nAborted (core dumped)",
        "terminate called after throwing an instance of 'x'\n=>what(): too long\nAborted",
        "=>E0102 api.py:8] failed (exitcode: -11) local_rank: 0\n"
            + "errors.ChildFailedError:\n"
            + "a FAILED",
        "=>KeyError: 'a'\nE0102 api.py:8] failed (exitcode: 1) local_rank: 0\nChildFailedError:",
        "=>KeyError: 'a'\nsrun: error: n1: task 0: Exited with exit code 1",
        "=>srun: error: n1: task 0: Exited with exit code 1",
        "=>WARNING worker 3 exited with code -9",
        "=>FAILED tests/test_a.py::test_b",
        "=>ninja: build stopped: subcommand failed.",
        "Traceback (most recent call last):\n  File \"a.py\", line 1\n=>pkg.Refused: not now",
        "Traceback (most recent call last):\n  File \"a.py\", line 1\n=>KeyboardInterrupt",
        "ImportError: no plugin\n1\n2\n3\n4\n5\n6\n=>Segmentation fault (core dumped)",
        "I get this error:\n```\n=>KeyError: 'a'\n```\nAnother run gave a Segmentation fault.",
        "=>KeyError: 'a'\n\n\n\n\n\nHow can I fix this error: is it a bug?",
        "=>ValueError: a\nERROR [c.py:1] b\nERROR [c.py:1] c\nERROR [c.py:1] d\nERROR [c.py:1] e\n"
            + "ERROR [c.py:1] f\nERROR [c.py:1] g",
        "=>Memory access fault by GPU node-1 on address 0x7f00.\nAborted (core dumped)",
        "- **Exception Type:** RuntimeError\n=>- **Exception Message:** too long",
        "=>Callback: Queue 0x7f aborting with error : 0x1016\nFatal Python error: Aborted"
      })
  void isTheLineThatAPersonWouldPointAt(String log) {
    long line = log.substring(0, log.indexOf("=>") + 1).lines().count();
    assertThat(read(log.replace("=>", "")).lastError().map(Quote::line)).contains(line);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Process finished with exit code 0",
        "from pkg.errors import ConfigError",
        "INFO the server says \"ready to take requests\"",
        "12 passed, 0 failed, 0 errors",
        "INFO installing a handler for SIGTERM",
        "-- Performing Test HAVE_X - Failed",
        "mean squared error 0.01, signal to noise 31 dB",
        "  File \"/v/errors.py\", line 3, in ValueError"
      })
  void aSoundRunHasNone(String log) {
    assertThat(read(log).lastError()).isEmpty();
  }

  @Test
  void isFoundInTheMiddleOfALongLog() {
    var filler = LogDistortion.filler(12_000);
    assertThat(read(filler + "worker 3 exited with code 137\n" + filler).lastError())
        .contains(new Quote(12_001, "worker 3 exited with code 137"));
  }
}
