package rocvet.commands.explain;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rocvet.host.Signals;
import rocvet.host.StandardStream;

/**
 * A log that is also passed on, by a thread of its own, so that the screen never waits for the
 * log's reader.
 *
 * <p>Ctrl-C reaches the program too, which may then take minutes to save its work, and would die of
 * a closed pipe. So the copy goes on until the program ends. The log ends for its reader as soon as
 * the program falls silent, since one with a hung GPU never ends. A second Ctrl-C ends both.
 */
final class Tee extends InputStream {
  private static final int BLOCK = 1 << 16;

  /** How far the copy may run ahead of the reader, in bytes. */
  private static final int AHEAD = 8 << 20;

  /** What a block takes beside its bytes. */
  private static final int OVERHEAD = 96;

  private static final Duration SILENCE = Duration.ofSeconds(2);
  private static final Duration GLANCE = Duration.ofMillis(100);
  private static final int BY_SIGINT = 130;
  private static final int BY_SIGTERM = 143;

  private final InputStream source;
  private final OutputStream copy;
  private final List<Signals.Caught> handlers;
  private final Deque<ByteBuffer> blocks = new ArrayDeque<>();
  private int held;
  private boolean sourceEnded;
  private boolean readerDone;
  private int lastByte = -1;
  private @Nullable IOException failure;
  private volatile @Nullable IOException loss;

  private int signalStatus;
  private boolean urgent;

  /** When the silence began or, once it is urgent, when it became so. */
  private long waitingSince;

  private Tee(InputStream source, PrintWriter to) {
    this.source = source;
    copy = StandardStream.bytes(to);
    handlers =
        List.of(
            Signals.on("INT", () -> signalled(BY_SIGINT)),
            Signals.on("TERM", () -> signalled(BY_SIGTERM)));
  }

  static Tee start(InputStream source, PrintWriter to) {
    Tee tee = new Tee(source, to);
    Thread.ofPlatform().daemon().name("tee").start(tee::pass);
    return tee;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public synchronized int read(byte[] into, int from, int wanted) throws IOException {
    if (wanted == 0) {
      return 0;
    }
    while (blocks.isEmpty() && !sourceEnded && !readerDone) {
      readerDone = signalStatus != 0 && hasWaited();
      pause();
    }
    ByteBuffer block = blocks.peek();
    if (block == null) {
      if (failure != null) {
        throw failure;
      }
      return -1;
    }
    int count = Math.min(wanted, block.remaining());
    block.get(into, from, count);
    if (!block.hasRemaining()) {
      held -= blocks.remove().capacity() + OVERHEAD;
      notifyAll();
    }
    return count;
  }

  /** Gzip asks this to learn whether another member follows. */
  @Override
  public synchronized int available() {
    return blocks.isEmpty() ? 0 : blocks.element().remaining();
  }

  /** Passes on what the reader has left unread, and says what parts the log from the verdict. */
  String separator() throws IOException {
    transferTo(OutputStream.nullOutputStream());
    synchronized (this) {
      return lastByte < 0 ? "" : lastByte == '\n' ? "\n" : "\n\n";
    }
  }

  /** The status of a program that the signal had ended; 0 if none came. */
  synchronized int signalStatus() {
    return signalStatus;
  }

  /** Why some of the log could not be passed on; null if all was. */
  @Nullable IOException loss() {
    return loss;
  }

  /** Waits for the program's end, also where its log was refused. */
  @Override
  public synchronized void close() throws IOException {
    readerDone = true;
    blocks.clear();
    notifyAll();
    try {
      while (!sourceEnded && !(urgent && hasWaited())) {
        pause();
      }
    } finally {
      handlers.forEach(Signals.Caught::close);
    }
  }

  private void pass() {
    byte[] bytes = new byte[BLOCK];
    IOException unreadable = null;
    try {
      for (int count; (count = source.read(bytes)) > 0; ) {
        boolean wanted = write(bytes, count);
        keep(bytes, count);
        if (!wanted) {
          break;
        }
      }
    } catch (IOException e) {
      unreadable = e;
    } finally {
      ended(unreadable);
    }
  }

  /** A reader that leaves, as head(1) does, ends the pipeline. A full disk must not end the job. */
  private boolean write(byte[] bytes, int count) {
    try {
      copy.write(bytes, 0, count);
      copy.flush();
    } catch (IOException e) {
      if (StandardStream.isClosedPipe(e)) {
        return false;
      }
      loss = e;
    }
    return true;
  }

  private synchronized void keep(byte[] bytes, int count) throws IOException {
    while (held > AHEAD && !readerDone) {
      pause();
    }
    lastByte = bytes[count - 1] & 0xff;
    if (!urgent) {
      waitingSince = System.nanoTime();
    }
    if (!readerDone) {
      blocks.add(ByteBuffer.wrap(Arrays.copyOf(bytes, count)));
      held += count + OVERHEAD;
      readerDone = urgent && hasWaited();
    }
    notifyAll();
  }

  private synchronized void ended(@Nullable IOException unreadable) {
    failure = unreadable;
    sourceEnded = true;
    notifyAll();
  }

  private synchronized void signalled(int status) {
    if (!urgent) {
      urgent = signalStatus != 0 || status == BY_SIGTERM;
      waitingSince = System.nanoTime();
    }
    signalStatus = status;
    notifyAll();
  }

  /** Even in a hurry, the program gets a moment for its last words. */
  private boolean hasWaited() {
    return System.nanoTime() - waitingSince > (urgent ? SILENCE.dividedBy(4) : SILENCE).toNanos();
  }

  /** Only after a signal is there a time to watch. */
  @SuppressWarnings("WaitNotInLoop")
  private void pause() throws InterruptedIOException {
    try {
      wait(signalStatus == 0 ? 0 : GLANCE.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    }
  }
}
