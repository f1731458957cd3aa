package rocvet.logs;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import rocvet.host.TextInput;

/** A log as UTF-8, whether or not it was saved gzipped. */
final class LogBytes {
  private static final int BLOCK = 1 << 16;
  private static final int SAMPLE = 256;
  private static final int START = 4096;
  private static final String DAMAGED = "the gzip data is damaged";
  private static final Map<String, String> ARCHIVES =
      Map.of("28b52ffd", "zstd", "fd377a58", "xz", "504b0304", "zip", "425a6839", "bzip2");

  private final PushbackInputStream in;
  private boolean cutShort;

  LogBytes(InputStream source) throws IOException {
    PushbackInputStream raw = new PushbackInputStream(source, SAMPLE);
    if (HexFormat.of().formatHex(peek(raw, 2)).equals("1f8b")) {
      raw = new PushbackInputStream(gunzip(raw), SAMPLE);
    }
    String archive = ARCHIVES.get(HexFormat.of().formatHex(peek(raw, 4)));
    if (archive != null) {
      throw new IOException("it is compressed with " + archive + "; unpack it first");
    }
    if (peek(raw, SAMPLE).length < SAMPLE && cutShort) {
      throw new IOException(DAMAGED);
    }
    TextInput text = TextInput.of(raw);
    in = new PushbackInputStream(text.utf8(), START);
    byte[] start = peek(in, START);
    // UTF-8 that was appended to a mark decodes to no ASCII at all, and would hide every error.
    if (!text.savedAs().equals(StandardCharsets.UTF_8)
        && start.length > 0
        && IntStream.range(0, start.length).allMatch(i -> start[i] < 0)) {
      throw new IOException(
          "it starts with the byte order mark of "
              + text.savedAs()
              + ", but goes on in another encoding; save it as UTF-8");
    }
  }

  /** Fills the buffer from an offset, and returns the end, which falls short only at the log's. */
  int fill(byte[] buffer, int from) throws IOException {
    int end = from;
    while (end < buffer.length) {
      int count = in.read(buffer, end, Math.min(BLOCK, buffer.length - end));
      if (count < 0) {
        break;
      }
      end = dropNuls(buffer, end, end + count);
    }
    return end;
  }

  boolean cutShort() {
    return cutShort;
  }

  /**
   * Returns the new end. Each line loses its NULs later, but where they stand between all letters
   * they would hide it from the prefilter. A block that starts with none is not worth a pass.
   */
  private static int dropNuls(byte[] bytes, int from, int to) {
    int end = from;
    while (end < Math.min(to, from + SAMPLE) && bytes[end] != 0) {
      end++;
    }
    if (end == from + SAMPLE) {
      return to;
    }
    for (int i = end; i < to; i++) {
      if (bytes[i] != 0) {
        bytes[end++] = bytes[i];
      }
    }
    return end;
  }

  private InputStream gunzip(InputStream packed) throws IOException {
    try {
      return new GZIPInputStream(packed, BLOCK) {
        @Override
        public int read(byte[] buffer, int from, int most) throws IOException {
          try {
            return cutShort ? -1 : super.read(buffer, from, most);
          } catch (EOFException e) {
            // A job that is killed leaves its file unfinished, and its log is the one that matters.
            cutShort = true;
            return -1;
          } catch (ZipException e) {
            throw new IOException(DAMAGED, e);
          }
        }
      };
    } catch (EOFException | ZipException e) {
      throw new IOException(DAMAGED, e);
    }
  }

  private static byte[] peek(PushbackInputStream in, int length) throws IOException {
    byte[] start = in.readNBytes(length);
    in.unread(start);
    return start;
  }
}
