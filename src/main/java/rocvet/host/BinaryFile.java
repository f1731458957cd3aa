package rocvet.host;

import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** A file read by position, never mapped: a 5 GB mapping fails under a login node's ulimit -v. */
public final class BinaryFile implements Closeable {
  private final Path path;
  private final Closeable source;
  private final long size;

  BinaryFile(Path path, Path physical) throws IOException {
    this.path = path;
    source = open(physical);
    size = source instanceof RandomAccessFile file ? file.length() : ((FileChannel) source).size();
  }

  /** A channel costs far more, but only it takes any name, and says why it cannot open. */
  private static Closeable open(Path file) throws IOException {
    try {
      return new RandomAccessFile(file.toFile(), "r");
    } catch (FileNotFoundException e) {
      return FileChannel.open(file);
    }
  }

  public long size() {
    return size;
  }

  /** Fails unless the file holds that range. Offsets and lengths come from untrusted headers. */
  public void require(long offset, long length) throws IOException {
    if (offset < 0 || length < 0 || offset > size || length > size - offset) {
      throw new IOException("truncated or corrupt: it refers past its end");
    }
  }

  /** Exactly that range, as a little-endian buffer. */
  public ByteBuffer read(long offset, long length) throws IOException {
    return ByteBuffer.wrap(bytes(offset, length)).order(ByteOrder.LITTLE_ENDIAN);
  }

  public byte[] bytes(long offset, long length) throws IOException {
    require(offset, length);
    if (length > Host.READ_LIMIT) {
      throw new IOException("corrupt: it has a table of " + length + " bytes");
    }
    byte[] bytes = new byte[(int) length];
    fill(bytes, 0, bytes.length, offset);
    return bytes;
  }

  /** That range as an unbuffered stream. */
  public InputStream stream(long offset, long length) throws IOException {
    require(offset, length);
    return new InputStream() {
      private long position = offset;

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
      }

      @Override
      public int read(byte[] into, int from, int wanted) throws IOException {
        int count = (int) Math.min(wanted, offset + length - position);
        if (count == 0 && wanted > 0) {
          return -1;
        }
        fill(into, from, count, position);
        position += count;
        return count;
      }
    };
  }

  private synchronized void fill(byte[] into, int from, int count, long offset) throws IOException {
    try (Watchdog.Call _ = Watchdog.on(path)) {
      for (int done = 0, more; done < count; done += more) {
        more = readSome(into, from + done, count - done, offset + done);
        if (more < 0) {
          throw new IOException("truncated while it was read");
        }
      }
    }
  }

  private int readSome(byte[] into, int from, int count, long offset) throws IOException {
    if (source instanceof RandomAccessFile file) {
      file.seek(offset);
      return file.read(into, from, count);
    }
    return ((FileChannel) source).read(ByteBuffer.wrap(into, from, count), offset);
  }

  @Override
  public void close() throws IOException {
    try (Watchdog.Call _ = Watchdog.on(path)) {
      source.close();
    }
  }
}
