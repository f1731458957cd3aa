package rocvet.commands.fleet.slurm;

import java.time.Duration;
import java.util.Collection;
import java.util.function.Consumer;
import rocvet.facts.Secrets;
import rocvet.text.Words;

/** Tells the user how far the gathering has come, no more often than is worth reading. */
public final class Progress {
  private static final int MOST_NAMED = 8;

  private final Duration interval;
  private final Consumer<String> status;
  private final Consumer<String> notes;
  private long shown = System.nanoTime();
  private String last = "";
  private int answered;
  private int unreachable;

  /**
   * @param status gets a line that replaces the one before
   * @param notes gets lines that should stay
   */
  public Progress(Duration interval, Consumer<String> status, Consumer<String> notes) {
    this.interval = interval;
    this.status = status;
    this.notes = notes;
  }

  public void note(String line) {
    notes.accept(Secrets.cut(line));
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
    return System.nanoTime() - shown >= interval.toNanos();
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
      status.accept(line);
    }
  }
}
