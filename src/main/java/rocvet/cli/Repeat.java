package rocvet.cli;

import java.time.Duration;
import java.util.Optional;

/** Shows something once, or at intervals until nobody reads it any more. */
public final class Repeat {
  private Repeat() {}

  public static void every(Optional<Duration> interval, Terminal terminal, Runnable show) {
    show.run();
    try {
      // The JVM ignores SIGPIPE, so a closed pipe shows only as an error on the stream.
      while (!terminal.out().checkError() && interval.isPresent()) {
        Thread.sleep(interval.get());
        show.run();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
