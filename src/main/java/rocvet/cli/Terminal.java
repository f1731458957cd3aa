package rocvet.cli;

import java.io.FileDescriptor;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import rocvet.host.Host;
import rocvet.host.StandardStream;
import rocvet.host.ThreadLimit;
import rocvet.output.Screen;
import rocvet.output.Style;

/** The outside world of one run: the machine, and the standard streams. */
public record Terminal(Host host, InputStream in, PrintWriter out, PrintWriter err, Style style) {
  private static final int USUAL_WIDTH = 80;

  public static Terminal ofProcess(Host host) {
    boolean tty = isTerminal(host, 1);
    String locale =
        Stream.of("LC_ALL", "LC_CTYPE", "LANG")
            .flatMap(name -> host.variable(name).stream())
            .findFirst()
            .orElse("C");
    Style style =
        new Style(
            tty
                && host.variable("NO_COLOR").isEmpty()
                && !host.variable("TERM").equals(Optional.of("dumb")),
            locale.toLowerCase(Locale.ROOT).replace("-", "").contains("utf8"),
            width(host, tty),
            host.home().orElse(null));
    return new Terminal(
        host,
        System.in,
        new StandardStream(FileDescriptor.out),
        new StandardStream(FileDescriptor.err),
        style);
  }

  /** Shells do not export COLUMNS, so the launcher asks the terminal. */
  private static int width(Host host, boolean tty) {
    return Stream.concat(
            host.variable("COLUMNS").stream(),
            Stream.ofNullable(System.getProperty("rocvet.columns")))
        .filter(text -> text.matches("[1-9][0-9]{1,3}"))
        .map(Integer::valueOf)
        .findFirst()
        .orElse(tty ? USUAL_WIDTH : 0);
  }

  /** Whether a file descriptor of this process is a terminal. */
  public boolean isTerminal(int descriptor) {
    return isTerminal(host, descriptor);
  }

  private static boolean isTerminal(Host host, int descriptor) {
    return host.linkTarget(Path.of("/proc/self/fd/" + descriptor))
        .map(Path::toString)
        .filter(
            file ->
                file.startsWith("/dev/pts/")
                    || file.startsWith("/dev/tty")
                    || file.equals("/dev/console"))
        .isPresent();
  }

  public Screen screen() {
    return new Screen(out, style);
  }

  /** Shows something once, or at intervals until nobody reads it any more. */
  public void repeat(Optional<Duration> interval, Runnable show) {
    show.run();
    try {
      // The JVM ignores SIGPIPE, so a closed pipe shows only as an error on the stream.
      while (!out.checkError() && interval.isPresent()) {
        Thread.sleep(interval.get());
        show.run();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Text on stderr, at once. */
  public void printError(String text) {
    err.print(text);
    err.flush();
  }

  /** One line on stderr. */
  public void complain(String message) {
    printError("rocvet: " + Screen.printable(message) + "\n");
  }

  /** For a failure of rocvet's own. */
  public void reportBug(Throwable failure, boolean debug) {
    complain(
        ThreadLimit.caused(failure)
            ? ThreadLimit.MESSAGE
            : "internal error: "
                + failure
                + (debug ? "" : "; run again with --debug, and please report it"));
    if (debug) {
      failure.printStackTrace(err);
      err.flush();
    }
  }

  /** Flushes the output, and complains if any was lost, as on a full disk. */
  public boolean lostOutput() {
    Optional<String> loss = StandardStream.loss(out);
    if (loss.isPresent()) {
      complain("the output could not be written: " + loss.get());
    }
    return loss.isPresent();
  }
}
