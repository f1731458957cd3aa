package rocvet.commands.fleet.slurm;

import java.time.Duration;
import java.util.Collection;
import rocvet.cli.Terminal;
import rocvet.facts.Secrets;
import rocvet.output.Screen;
import rocvet.text.Words;

/**
 * Tells the user on stderr how far the gathering has come: one line that is rewritten on a
 * terminal, and a line now and then in a log.
 */
public final class Progress implements AutoCloseable {
  private static final Duration ON_TERMINAL = Duration.ofMillis(200);
  private static final Duration IN_LOG = Duration.ofSeconds(2);

  /** A line that wraps cannot be rewritten. */
  private static final int WIDEST = 78;

  private static final int MOST_NAMED = 8;

  private final Terminal terminal;
  private final boolean rewrites;
  private int width;
  private long shown = System.nanoTime();
  private String last = "";
  private int answered;
  private int unreachable;

  public Progress(Terminal terminal) {
    this.terminal = terminal;
    rewrites = terminal.isTerminal(2);
  }

  /** A line that stays. */
  public void note(String line) {
    close();
    terminal.complain(Secrets.cut(line));
  }

  public void count(boolean reached) {
    if (reached) {
      answered++;
    } else {
      unreachable++;
    }
  }

  void waitingFor(Collection<String> nodes) {
    if (isDue() && !nodes.isEmpty()) {
      show(nodes.size(), nodes.size() <= MOST_NAMED ? "; waiting for " + HostList.fold(nodes) : "");
    }
  }

  public void remaining(int files) {
    if (isDue()) {
      show(files, "");
    }
  }

  private boolean isDue() {
    return System.nanoTime() - shown >= (rewrites ? ON_TERMINAL : IN_LOG).toNanos();
  }

  private void show(int left, String more) {
    String line =
        answered
            + " of "
            + Words.count((long) answered + unreachable + left, "node")
            + " answered"
            + (unreachable == 0 ? "" : ", " + unreachable + " unreachable")
            + more;
    shown = System.nanoTime();
    if (!line.equals(last)) {
      last = line;
      status(line);
    }
  }

  private void status(String text) {
    if (!rewrites) {
      terminal.complain(text);
      return;
    }
    String line = Screen.printable(text);
    line = line.substring(0, Math.min(line.length(), WIDEST));
    terminal.printError("\r" + Screen.pad(line, width));
    width = line.length();
  }

  @Override
  public void close() {
    if (width > 0) {
      terminal.printError("\r" + " ".repeat(width) + "\r");
      width = 0;
    }
  }
}
