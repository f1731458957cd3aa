package rocvet.binary;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import rocvet.host.BinaryFile;
import rocvet.host.IoErrors;

/**
 * A compressed offload bundle (CCOB), versions 1 to 3.
 *
 * @param header the table of the plain bundle inside
 * @param size its extent in the file
 */
record CompressedBundle(BundleHeader header, long size) {
  static final int MAGIC = 0x424f4343;

  private static final int ZLIB = 0;
  private static final int ZSTD = 1;

  /** clang compresses with long-distance matching, whose window can pass zstd's default limit. */
  private static final int LARGEST_WINDOW_LOG = 31;

  static CompressedBundle read(BinaryFile file, long start, long end) throws IOException {
    try {
      return unpack(file, start, end);
    } catch (com.github.luben.zstd.ZstdIOException
        | java.util.zip.ZipException
        | java.io.EOFException e) {
      throw new IOException(
          "corrupt: its GPU code cannot be decompressed: " + IoErrors.describe(e), e);
    }
  }

  private static CompressedBundle unpack(BinaryFile file, long start, long end) throws IOException {
    ByteBuffer head = file.read(start, 20);
    int version = head.getShort(4);
    int method = head.getShort(6);
    if (version < 1 || version > 3 || (method != ZLIB && method != ZSTD)) {
      throw new IOException(
          "its GPU code is compressed in a way that rocvet does not know (version "
              + version
              + ", method "
              + method
              + ")");
    }
    long payload = start + (version == 1 ? 20 : version == 2 ? 24 : 32);
    long size =
        switch (version) {
          case 1 -> (method == ZSTD ? zstdEnd(file, payload) : zlibEnd(file, payload, end)) - start;
          case 2 -> Integer.toUnsignedLong(head.getInt(8));
          default -> head.getLong(8);
        };
    if (size <= payload - start || size > end - start) {
      throw new IOException("truncated or corrupt: a compressed bundle runs past its section");
    }
    InputStream packed = file.stream(payload, start + size - payload);
    try (InputStream in = method == ZSTD ? zstd(packed) : new InflaterInputStream(packed)) {
      return new CompressedBundle(BundleHeader.read(in), size);
    }
  }

  private static InputStream zstd(InputStream packed) throws IOException {
    return new ZstdInputStreamNoFinalizer(packed, RecyclingBufferPool.INSTANCE)
        .setLongMax(LARGEST_WINDOW_LOG);
  }

  /** Version 1 states no size. A zstd frame's blocks do (RFC 8878), so they are stepped over. */
  private static long zstdEnd(BinaryFile file, long frame) throws IOException {
    int descriptor = file.read(frame + 4, 1).get(0) & 0xff;
    boolean singleSegment = (descriptor & 0x20) != 0;
    int sizeFlag = descriptor >> 6;
    int dictionaryFlag = descriptor & 3;
    long at = frame + 5 + (singleSegment ? 0 : 1) + (dictionaryFlag == 3 ? 4 : dictionaryFlag);
    at += sizeFlag == 0 ? (singleSegment ? 1 : 0) : 1 << sizeFlag;
    int block;
    do {
      ByteBuffer bytes = file.read(at, 3);
      block = (bytes.getShort(0) & 0xffff) | (bytes.get(2) & 0xff) << 16;
      if (block == 0) {
        throw new IOException("corrupt: a compressed bundle has an empty block");
      }
      boolean repeatedByte = ((block >> 1) & 3) == 1;
      at += 3 + (repeatedByte ? 1 : block >> 3);
    } while ((block & 1) == 0);
    return at + ((descriptor & 4) != 0 ? 4 : 0);
  }

  /** A zlib stream shows its end only to one who inflates it all. */
  private static long zlibEnd(BinaryFile file, long start, long end) throws IOException {
    try (Inflater inflater = new Inflater();
        InputStream in =
            new InflaterInputStream(file.stream(start, end - start), inflater, 1 << 16)) {
      in.transferTo(OutputStream.nullOutputStream());
      return start + inflater.getBytesRead();
    }
  }
}
