package rocvet.host.hip;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Times work by the selected GPU's own clock, on the default stream. */
public final class Stopwatch {
  /** Long enough that starting and ending a batch do not count. */
  private static final double BATCH_SECONDS = 0.05;

  private static final int LARGEST_BATCH = 1 << 14;
  private static final int FEWEST_BATCHES = 3;
  private static final int MOST_BATCHES = 100;

  private final Hip hip;
  private final Arena arena = Arena.ofAuto();
  private final MemorySegment start;
  private final MemorySegment stop;

  public Stopwatch(Hip hip) throws IOException {
    this.hip = hip;
    start = event();
    stop = event();
  }

  /** The seconds that the work takes once: the median of batches that last so long in all. */
  public double secondsFor(Hip.Work work, double seconds) throws IOException {
    // The first run loads code and maps memory, and the growing batches raise the clocks.
    time(work, 1);
    int batch = 1;
    while (time(work, batch) < BATCH_SECONDS) {
      batch *= 2;
      if (batch > LARGEST_BATCH) {
        throw new IOException("the GPU's clock does not advance");
      }
    }
    List<Double> times = new ArrayList<>();
    double spent = 0;
    while (times.size() < FEWEST_BATCHES || (spent < seconds && times.size() < MOST_BATCHES)) {
      times.add(time(work, batch));
      spent += times.getLast();
    }
    Collections.sort(times);
    double median = times.get(times.size() / 2);
    if (!Double.isFinite(median) || median <= 0) {
      throw new IOException("the GPU's clock does not advance");
    }
    return median / batch;
  }

  private double time(Hip.Work work, int count) throws IOException {
    hip.call("hipEventRecord", start, MemorySegment.NULL);
    for (int i = 0; i < count; i++) {
      work.enqueue();
    }
    hip.call("hipEventRecord", stop, MemorySegment.NULL);
    hip.call("hipEventSynchronize", stop);
    MemorySegment millis = arena.allocate(ValueLayout.JAVA_FLOAT);
    hip.call("hipEventElapsedTime", millis, start, stop);
    return millis.get(ValueLayout.JAVA_FLOAT, 0) / 1000.0;
  }

  private MemorySegment event() throws IOException {
    MemorySegment out = arena.allocate(ValueLayout.ADDRESS);
    hip.call("hipEventCreate", out);
    return out.get(ValueLayout.ADDRESS, 0);
  }
}
