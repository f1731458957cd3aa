package rocvet.binary;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import rocvet.host.BinaryFile;
import rocvet.host.Host;

/**
 * Random access to a file's tables, of which only the pages that are touched are read and kept. It
 * opens the file when it must, and goes on working after {@link #close}.
 */
final class PagedFile {
  private static final int PAGE_BITS = 14;
  private static final int PAGE = 1 << PAGE_BITS;
  private static final int MOST_PAGES = (16 << 20) / PAGE;
  private static final long FARTHEST = 1L << 36;
  private static final int LONGEST_STRING = 1 << 20;

  private final Host host;
  private final Path path;
  private @Nullable BinaryFile file;
  private byte[] @Nullable [] pages = new byte[4][];
  private int held;

  PagedFile(Host host, Path path) {
    this.host = host;
    this.path = path;
  }

  /** For reads that are not worth keeping. */
  BinaryFile file() throws IOException {
    if (file == null) {
      file = host.open(path);
    }
    return file;
  }

  int u8(long offset) throws IOException {
    return page(offset)[(int) offset & (PAGE - 1)] & 0xff;
  }

  int u16(long offset) throws IOException {
    byte[] page = page(offset);
    int at = (int) offset & (PAGE - 1);
    return (page[at] & 0xff) | (at + 1 < page.length ? page[at + 1] & 0xff : u8(offset + 1)) << 8;
  }

  int i32(long offset) throws IOException {
    // Binding spends most of its time here, so a page that is held costs no call.
    long index = offset >>> PAGE_BITS;
    byte[] page = index < pages.length ? pages[(int) index] : null;
    int at = (int) offset & (PAGE - 1);
    if (page == null || at + 4 > page.length) {
      return u16(offset) | u16(offset + 2) << 16;
    }
    return (page[at] & 0xff)
        | (page[at + 1] & 0xff) << 8
        | (page[at + 2] & 0xff) << 16
        | page[at + 3] << 24;
  }

  long u32(long offset) throws IOException {
    return i32(offset) & 0xffffffffL;
  }

  /** The bytes up to the next NUL. */
  byte[] string(long offset) throws IOException {
    byte[] start = null;
    for (long next = offset; next - offset < LONGEST_STRING; next = (next | (PAGE - 1)) + 1) {
      byte[] page = page(next);
      int from = (int) next & (PAGE - 1);
      int end = from;
      while (end < page.length && page[end] != 0) {
        end++;
      }
      int before = start == null ? 0 : start.length;
      byte[] bytes =
          start == null ? new byte[end - from] : Arrays.copyOf(start, before + end - from);
      System.arraycopy(page, from, bytes, before, end - from);
      if (end < page.length) {
        return bytes;
      }
      start = bytes;
    }
    throw new IOException("corrupt: a string has no end");
  }

  String text(long offset) throws IOException {
    return new String(string(offset), StandardCharsets.UTF_8);
  }

  /** Whether the string at that offset is exactly this one. */
  boolean holds(long offset, byte[] text) throws IOException {
    byte[] page = page(offset);
    int at = (int) offset & (PAGE - 1);
    int end = at + text.length;
    return end < page.length
        ? page[end] == 0 && Arrays.equals(page, at, end, text, 0, text.length)
        : Arrays.equals(string(offset), text);
  }

  void close() throws IOException {
    BinaryFile open = file;
    file = null;
    if (open != null) {
      open.close();
    }
  }

  private byte[] page(long offset) throws IOException {
    long index = offset >>> PAGE_BITS;
    byte[] page = index < pages.length ? pages[(int) index] : null;
    return page != null && ((int) offset & (PAGE - 1)) < page.length ? page : load(offset);
  }

  private byte[] load(long offset) throws IOException {
    BinaryFile open = file();
    open.require(offset, 1);
    if (offset >= FARTHEST) {
      throw new IOException("corrupt: it has a table at an absurd offset");
    }
    int index = (int) (offset >>> PAGE_BITS);
    if (index >= pages.length) {
      pages = Arrays.copyOf(pages, index + index / 8 + 16);
    }
    if (++held > MOST_PAGES) {
      Arrays.fill(pages, null);
      held = 1;
    }
    long start = (long) index << PAGE_BITS;
    byte[] page = open.bytes(start, Math.min(PAGE, open.size() - start));
    pages[index] = page;
    return page;
  }
}
