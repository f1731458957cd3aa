package rocvet.binary;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads strings and lists of strings out of a MessagePack map, and steps over everything else. That
 * is all that kpack needs, and msgpack-core has no module descriptor and prints Unsafe warnings.
 */
final class MessagePack {
  private static final int LONGEST_STRING = 1 << 16;

  /** Items past this are not read; the file is not refused. */
  private static final int LONGEST_LIST = 4096;

  private final DataInputStream in;

  private MessagePack(InputStream stream) {
    in = new DataInputStream(new BufferedInputStream(stream));
  }

  /** The strings under one key of the top map: one, or a list of them. */
  static List<String> strings(InputStream stream, String key) throws IOException {
    try {
      return new MessagePack(stream).find(key);
    } catch (EOFException e) {
      throw new IOException("truncated: its kpack table ends early", e);
    }
  }

  private List<String> find(String key) throws IOException {
    long entries = mapSize(in.readUnsignedByte());
    for (long i = 0; i < entries; i++) {
      if (string(in.readUnsignedByte()).equals(key)) {
        return list(in.readUnsignedByte());
      }
      skipValue();
    }
    throw new IOException("corrupt: its kpack table has no " + key);
  }

  private List<String> list(int tag) throws IOException {
    long size = listSize(tag);
    if (size < 0) {
      return List.of(string(tag));
    }
    List<String> strings = new ArrayList<>();
    while (strings.size() < Math.min(size, LONGEST_LIST)) {
      strings.add(string(in.readUnsignedByte()));
    }
    return strings;
  }

  private String string(int tag) throws IOException {
    long length = stringLength(tag);
    if (length < 0 || length > LONGEST_STRING) {
      throw new IOException("corrupt: its kpack table makes no sense");
    }
    byte[] bytes = new byte[(int) length];
    in.readFully(bytes);
    return new String(bytes, StandardCharsets.UTF_8);
  }

  /** Counts the values still to come instead of recursing, so that depth costs nothing. */
  private void skipValue() throws IOException {
    for (long pending = 1; pending > 0; pending--) {
      int tag = in.readUnsignedByte();
      long children =
          tag >> 4 == 8 || tag == 0xde || tag == 0xdf ? 2 * mapSize(tag) : listSize(tag);
      if (children >= 0) {
        pending += children;
      } else {
        in.skipNBytes(scalarLength(tag));
      }
    }
  }

  private long scalarLength(int tag) throws IOException {
    return switch (tag) {
      case 0xc4, 0xc5, 0xc6 -> unsigned(1 << (tag - 0xc4));
      case 0xc7, 0xc8, 0xc9 -> 1 + unsigned(1 << (tag - 0xc7));
      case 0xca, 0xcb -> 4L << (tag - 0xca);
      case 0xcc, 0xcd, 0xce, 0xcf, 0xd0, 0xd1, 0xd2, 0xd3 -> 1L << (tag & 3);
      case 0xd4, 0xd5, 0xd6, 0xd7, 0xd8 -> 1 + (1L << (tag - 0xd4));
      default -> Math.max(0, stringLength(tag));
    };
  }

  // Each of the next three gives -1 for a tag of another type, and then reads nothing.

  private long mapSize(int tag) throws IOException {
    return tag >> 4 == 8 ? tag & 15 : tag == 0xde || tag == 0xdf ? unsigned(2 << (tag - 0xde)) : -1;
  }

  private long listSize(int tag) throws IOException {
    return tag >> 4 == 9 ? tag & 15 : tag == 0xdc || tag == 0xdd ? unsigned(2 << (tag - 0xdc)) : -1;
  }

  private long stringLength(int tag) throws IOException {
    return tag >> 5 == 5 ? tag & 31 : tag >= 0xd9 && tag <= 0xdb ? unsigned(1 << (tag - 0xd9)) : -1;
  }

  private long unsigned(int bytes) throws IOException {
    long value = 0;
    for (int i = 0; i < bytes; i++) {
      value = value << 8 | in.readUnsignedByte();
    }
    return value;
  }
}
