package rocvet.host.process;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Splits a worker's output into reports and the rest, of which it keeps the start and the end. */
final class WorkerOutput {
  private static final int LONGEST_LINE = 4096;
  private static final int KEPT = 32 << 10;
  private static final int MOST_REPORTS = 1024;

  private final BlockingQueue<Worker.Report> reports = new ArrayBlockingQueue<>(MOST_REPORTS);
  private final ByteArrayOutputStream head = new ByteArrayOutputStream();
  private final byte[] tail = new byte[KEPT];
  private long inTail;
  private final byte[] line = new byte[LONGEST_LINE + 1];
  private int length;

  /** Reads to the end of the stream. */
  void read(InputStream stream) {
    byte[] chunk = new byte[1 << 16];
    try (stream) {
      for (int count = stream.read(chunk); count >= 0; count = stream.read(chunk)) {
        accept(chunk, count);
      }
    } catch (IOException e) {
      // The pipe closed under the read: what came before it stands.
    }
  }

  Worker.@Nullable Report next(Duration wait) throws InterruptedException {
    return reports.poll(wait.toNanos(), TimeUnit.NANOSECONDS);
  }

  /** All that was printed since the last report, an unfinished line included. */
  synchronized String rest() {
    keepLine();
    int end = (int) (inTail % KEPT);
    if (inTail >= KEPT) {
      head.writeBytes("[...]\n".getBytes(StandardCharsets.UTF_8));
      head.write(tail, end, KEPT - end);
    }
    head.write(tail, 0, end);
    String text = head.toString(StandardCharsets.UTF_8);
    head.reset();
    inTail = 0;
    return text;
  }

  private synchronized void accept(byte[] chunk, int count) {
    for (int i = 0; i < count; i++) {
      if (chunk[i] == '\n') {
        endLine();
      } else {
        // A progress bar never ends its line, and an error may follow it.
        if (length == LONGEST_LINE) {
          keepLine();
        }
        line[length++] = chunk[i];
      }
    }
  }

  private void endLine() {
    if (length > 0 && line[0] == Worker.MARK.charAt(0)) {
      String text = new String(line, 0, length, StandardCharsets.UTF_8);
      if (text.startsWith(Worker.MARK)) {
        length = 0;
        List<String> fields = List.of(text.substring(Worker.MARK.length()).split("\t", -1));
        // No worker has this many reports unread, unless it has run wild.
        boolean _ = reports.offer(new Worker.Report(fields, rest()));
      }
    }
    keepLine();
  }

  private void keepLine() {
    if (length == 0) {
      return;
    }
    line[length++] = '\n';
    if (head.size() < KEPT) {
      head.write(line, 0, length);
    } else {
      int at = (int) (inTail % KEPT);
      int first = Math.min(length, KEPT - at);
      System.arraycopy(line, 0, tail, at, first);
      System.arraycopy(line, first, tail, 0, length - first);
      inTail += length;
    }
    length = 0;
  }
}
