package rocvet.trial;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Words the death of a worker. */
final class CrashMessage {
  private static final Map<Integer, String> SIGNALS =
      Map.of(
          4, "SIGILL", 6, "SIGABRT", 7, "SIGBUS", 8, "SIGFPE", 9, "SIGKILL", 11, "SIGSEGV", 15,
          "SIGTERM");

  /** A JVM catches the signal, prints this and exits with status 1. */
  private static final String BANNER = "#\n# A fatal error has been detected by the Java Runtime";

  private static final Pattern SIGNAL = Pattern.compile("# +(SIG[A-Z]+) ");
  private static final Pattern FRAME = Pattern.compile("# C +\\[([^]+]+)\\+");

  private CrashMessage() {}

  static StepResult of(PendingStep task, Duration time, int status, String output) {
    int banner = output.indexOf(BANNER);
    String own = banner < 0 ? output : output.substring(0, banner);
    String report = output.substring(own.length());
    String signal = find(SIGNAL, report).orElse(SIGNALS.get(status - 128));
    String detail =
        (signal == null ? "the process exited with status " + status : "killed by " + signal)
            + find(FRAME, report).map(library -> " in " + library).orElse("");
    return new StepResult(task, StepResult.Ending.CRASH, time, detail, own);
  }

  private static Optional<String> find(Pattern pattern, String text) {
    return pattern.matcher(text).results().findFirst().map(match -> match.group(1));
  }
}
