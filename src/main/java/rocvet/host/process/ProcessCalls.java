package rocvet.host.process;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import org.jspecify.annotations.Nullable;
import rocvet.host.NativeLibrary;

/** The calls on processes that the JDK lacks. Each is a precaution, so its failure is ignored. */
final class ProcessCalls {
  private static final int RLIMIT_CORE = 4;
  private static final int PR_SET_PDEATHSIG = 1;
  private static final int PR_SET_CHILD_SUBREAPER = 36;
  private static final int SIGKILL = 9;

  private ProcessCalls() {}

  /** For this process and all that it starts. ROCm's GPU core files obey the same limit. */
  static void forbidCoreFiles() {
    try (Arena arena = Arena.ofConfined()) {
      call("setrlimit", RLIMIT_CORE, arena.allocate(ValueLayout.JAVA_LONG, 2));
    }
  }

  /**
   * Makes this process lead a group of its own, adopt the daemons that it starts, and die with its
   * parent.
   */
  static void detach() {
    call("setsid");
    call("prctl", PR_SET_PDEATHSIG, (long) SIGKILL);
    call("prctl", PR_SET_CHILD_SUBREAPER, 1L);
  }

  static void killGroup(long leader) {
    call("kill", (int) -leader, SIGKILL);
  }

  /** Sets a variable for native code, or unsets it if the value is null. */
  static void setVariable(String name, @Nullable String value) {
    if (value == null) {
      call("unsetenv", name);
    } else {
      call("setenv", name, value, 1);
    }
  }

  private static void call(String function, Object... arguments) {
    try {
      NativeLibrary.LIBC.status(function, arguments);
    } catch (IOException e) {
      // This C library lacks the function.
    }
  }
}
