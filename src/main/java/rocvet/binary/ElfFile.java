package rocvet.binary;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import rocvet.host.BinaryFile;

/** The headers of a little-endian 64-bit ELF file. Tables are read only when they are asked for. */
public final class ElfFile {
  static final int MAGIC = 0x464c457f;

  private static final int HEADER_SIZE = 64;
  private static final int SEGMENT_SIZE = 56;
  private static final int SECTION_SIZE = 64;
  private static final int PT_LOAD = 1;
  private static final int SHT_NOBITS = 8;
  private static final int SHN_XINDEX = 0xffff;
  public static final int PT_GNU_STACK = 0x6474e551;

  private static final int LONGEST_STRING = 1 << 20;

  private final BinaryFile file;
  private final ByteBuffer header;
  private final List<Segment> segments = new ArrayList<>();

  /** A sound ELF file of another word size or byte order, which the loader passes over. */
  public static final class ForeignException extends IOException {
    ForeignException() {
      super("not a 64-bit little-endian ELF file");
    }
  }

  /** A program header. */
  public record Segment(int type, int flags, long offset, long address, long size) {}

  /** A section's bytes in the file; one that has none has the size 0. */
  public record Section(long offset, long size) {}

  public ElfFile(BinaryFile file) throws IOException {
    this.file = file;
    header = file.read(0, Math.min(file.size(), HEADER_SIZE));
    if (file.size() < 4 || header.getInt(0) != MAGIC) {
      throw new IOException(file.size() == 0 ? "an empty file" : "not an ELF file");
    }
    file.require(0, 6);
    if (header.get(4) != 2 || header.get(5) != 1) {
      throw new ForeignException();
    }
    file.require(0, HEADER_SIZE);
    int count = unsigned(56);
    if (count > 0 && unsigned(54) != SEGMENT_SIZE) {
      throw new IOException("corrupt: its program headers have the wrong size");
    }
    ByteBuffer table = file.read(header.getLong(32), (long) count * SEGMENT_SIZE);
    for (int at = 0; at < table.limit(); at += SEGMENT_SIZE) {
      segments.add(
          new Segment(
              table.getInt(at),
              table.getInt(at + 4),
              table.getLong(at + 8),
              table.getLong(at + 16),
              table.getLong(at + 32)));
    }
  }

  public BinaryFile file() {
    return file;
  }

  /** e_type. */
  public int type() {
    return unsigned(16);
  }

  /** e_machine. */
  public int machine() {
    return unsigned(18);
  }

  public Optional<Segment> segment(int type) {
    for (Segment segment : segments) {
      if (segment.type() == type) {
        return Optional.of(segment);
      }
    }
    return Optional.empty();
  }

  /** Fails on a file that ends before what the loader would map of it. */
  public void requireWhole() throws IOException {
    for (Segment segment : segments) {
      if (segment.type() == PT_LOAD && segment.size() != 0) {
        file.require(segment.offset(), segment.size());
      }
    }
  }

  /** Where a virtual address lies in the file. */
  public long offsetOf(long address) throws IOException {
    for (Segment segment : segments) {
      long within = address - segment.address();
      if (segment.type() == PT_LOAD && within >= 0 && within < segment.size()) {
        return segment.offset() + within;
      }
    }
    throw new IOException("corrupt: an address lies in no segment");
  }

  /** The NUL-terminated string at an offset. */
  public String string(long offset) throws IOException {
    file.require(offset, 1);
    for (int length = 256; length <= LONGEST_STRING; length *= 16) {
      byte[] bytes = file.bytes(offset, Math.min(length, file.size() - offset));
      for (int end = 0; end < bytes.length; end++) {
        if (bytes[end] == 0) {
          return new String(bytes, 0, end, StandardCharsets.UTF_8);
        }
      }
    }
    throw new IOException("corrupt: a string has no end");
  }

  /** Whether the file still has its section table, without which no section can be found. */
  public boolean hasSections() {
    return header.getLong(40) != 0;
  }

  /** The first section of that name. */
  public Optional<Section> section(String name) throws IOException {
    if (!hasSections()) {
      return Optional.empty();
    }
    // With very many sections, the first header holds the count and the index of the names.
    ByteBuffer first = file.read(header.getLong(40), SECTION_SIZE);
    long count = unsigned(60) == 0 ? first.getLong(32) : unsigned(60);
    long names = unsigned(62) == SHN_XINDEX ? first.getInt(40) : unsigned(62);
    if (unsigned(58) != SECTION_SIZE || names < 0 || names >= count || count > Integer.MAX_VALUE) {
      throw new IOException("corrupt: its section table makes no sense");
    }
    ByteBuffer table = file.read(header.getLong(40), count * SECTION_SIZE);
    int namesAt = (int) names * SECTION_SIZE;
    ByteBuffer strings = file.read(table.getLong(namesAt + 24), table.getLong(namesAt + 32));
    ByteBuffer wanted = ByteBuffer.wrap((name + "\0").getBytes(StandardCharsets.US_ASCII));
    for (int at = 0; at < table.limit(); at += SECTION_SIZE) {
      int start = table.getInt(at);
      if (start >= 0
          && start <= strings.limit() - wanted.limit()
          && strings.slice(start, wanted.limit()).equals(wanted)) {
        if (table.getInt(at + 4) == SHT_NOBITS) {
          return Optional.of(new Section(0, 0));
        }
        Section section = new Section(table.getLong(at + 24), table.getLong(at + 32));
        file.require(section.offset(), section.size());
        return Optional.of(section);
      }
    }
    return Optional.empty();
  }

  private int unsigned(int at) {
    return Short.toUnsignedInt(header.getShort(at));
  }
}
