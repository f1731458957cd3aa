package rocvet.logs;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/**
 * Chooses what to decode: all of a short log, and of a long one its start, its end and the lines
 * around whatever the prefilter finds between them.
 */
final class LogChunks {
  private static final int BUFFER = 1 << 19;
  private static final int END = 1 << 16;
  private static final int MARGIN = 1 << 10;
  private static final long LOW_BITS = 0x7f7f7f7f7f7f7f7fL;
  private static final long NEWLINES = 0x0a0a0a0a0a0a0a0aL;

  private final LogBytes source;
  private final SignatureMatches matches;
  private final byte[] bytes = new byte[BUFFER];
  private final long[] words = new long[BUFFER / Long.BYTES];
  private long firstLine = 1;
  private int length;
  private int decodedTo;

  LogChunks(LogBytes source, SignatureMatches matches) {
    this.source = source;
    this.matches = matches;
  }

  /** Returns whether the log is empty. */
  boolean readAll() throws IOException {
    length = source.fill(bytes, 0);
    boolean blank = blank();
    if (length < BUFFER) {
      decode(0, length);
      return blank;
    }
    LiteralPrefilter prefilter = new LiteralPrefilter(matches::settled);
    decode(0, lineEnd(END, END + MARGIN));
    int from = END;
    while (true) {
      ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().get(words);
      int to = Math.max(from, (length - END) & -Long.BYTES);
      prefilter.sift(bytes, words, from, to, this::decodeAround);
      if (length < BUFFER) {
        decode(lineStart(to - MARGIN, to), length);
        return blank;
      }
      int dropped = to - MARGIN;
      firstLine += newlinesBefore(dropped);
      System.arraycopy(bytes, dropped, bytes, 0, length - dropped);
      length = source.fill(bytes, length - dropped);
      blank = blank && blank();
      from = MARGIN;
      decodedTo = 0;
    }
  }

  private void decodeAround(int hit) {
    if (hit + MARGIN / 2 > decodedTo) {
      decode(lineStart(Math.max(0, hit - MARGIN), hit), lineEnd(hit + MARGIN, hit + 2 * MARGIN));
    }
  }

  private void decode(int from, int to) {
    String text = new String(bytes, from, to - from, StandardCharsets.UTF_8);
    matches.read(LogLines.of(text, firstLine + newlinesBefore(from)));
    decodedTo = to;
  }

  /** The first start of a line in the range, or the range's own start. */
  private int lineStart(int from, int to) {
    for (int i = from; i < to; i++) {
      if (bytes[i] == '\n') {
        return i + 1;
      }
    }
    return from;
  }

  private int lineEnd(int from, int to) {
    int start = lineStart(from, to);
    return start == from ? to : start;
  }

  /** Counts eight bytes a step, each in its own lane of a sum that is emptied before it spills. */
  private long newlinesBefore(int end) {
    long[] all = words;
    int whole = end / Long.BYTES;
    long count = 0;
    for (int block = 0; block < whole; block += 31) {
      long lanes = 0;
      int stop = Math.min(whole, block + 31);
      for (int i = block; i < stop; i++) {
        long other = all[i] ^ NEWLINES;
        lanes += ~(((other & LOW_BITS) + LOW_BITS) | other | LOW_BITS) >>> 7;
      }
      count += (lanes * 0x0101010101010101L) >>> 56;
    }
    for (int i = whole * Long.BYTES; i < end; i++) {
      count += bytes[i] == '\n' ? 1 : 0;
    }
    return count;
  }

  private boolean blank() {
    for (int i = 0; i < length; i++) {
      if (bytes[i] != ' ' && (bytes[i] < '\t' || bytes[i] > '\r')) {
        return false;
      }
    }
    return true;
  }
}
