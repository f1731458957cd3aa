package rocvet.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import rocvet.host.Host;

/** Waits that are short on an idle machine, and long enough on a loaded one. */
public final class Patience {
  private static final Duration LIMIT = Duration.ofMinutes(2);
  private static final Duration GLANCE = Duration.ofMillis(100);

  private Patience() {}

  /** Repeats the assertions until they hold, for two minutes at most. */
  public static void eventually(Runnable assertions) {
    long start = System.nanoTime();
    while (true) {
      try {
        assertions.run();
        return;
      } catch (AssertionError e) {
        if (System.nanoTime() - start > LIMIT.toNanos()) {
          throw e;
        }
        LockSupport.parkNanos(GLANCE.toNanos());
      }
    }
  }

  /** A process that was sent a signal lives until it next gets a processor. */
  public static void assertThatProcessEnds(Object pid) {
    var stat = Path.of("/proc", pid.toString(), "stat");
    eventually(() -> assertThat(Host.current().value(stat).orElse(") Z ")).contains(") Z "));
  }

  /**
   * For a time limit that the test must wait out, and that the sound work before the hang must
   * meet. The run gets these seconds, and three times as many while that work did not fit.
   */
  public static <T> T withLimit(int seconds, IntFunction<T> run, Predicate<T> reachedTheHang) {
    T result = run.apply(seconds);
    return reachedTheHang.test(result) || seconds > 20
        ? result
        : withLimit(3 * seconds, run, reachedTheHang);
  }
}
