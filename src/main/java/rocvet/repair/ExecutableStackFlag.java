package rocvet.repair;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import rocvet.binary.ElfFile;
import rocvet.host.BinaryFile;
import rocvet.host.Disk;
import rocvet.host.Host;

/** The bit of an ELF file's PT_GNU_STACK header that asks for an executable stack. */
final class ExecutableStackFlag {
  private static final int HEADER_SIZE = 56;
  private static final int PF_X = 1;

  private ExecutableStackFlag() {}

  /** The library is not backed up: it can be gigabytes, and one bit restores it. */
  static Edit clearing(Host host, Disk disk, Path library) throws IOException {
    try (BinaryFile file = host.open(library)) {
      long at = locate(file);
      MessageDigest digest = Disk.digest();
      for (long start = 0; start < file.size(); start += 1 << 16) {
        ByteBuffer chunk = file.read(start, Math.min(1 << 16, file.size() - start));
        if (at >= start && at < start + chunk.limit()) {
          chunk.put((int) (at - start), with(chunk.get((int) (at - start)), false));
        }
        digest.update(chunk);
      }
      FileState after =
          new FileState.Regular(
              HexFormat.of().formatHex(digest.digest()), host.ownership(library).mode());
      return new Edit(
          new Journal.Change(library, FileState.at(host, disk, library), after, at), null, null);
    }
  }

  /** The byte at that place, with the flag set or cleared. */
  static byte flags(Host host, Path library, long at, boolean executable) throws IOException {
    try (BinaryFile file = host.open(library)) {
      return with(file.read(at, 1).get(0), executable);
    }
  }

  private static byte with(byte flags, boolean executable) {
    return (byte) (executable ? flags | PF_X : flags & ~PF_X);
  }

  private static long locate(BinaryFile file) throws IOException {
    if (new ElfFile(file).segment(ElfFile.PT_GNU_STACK).isEmpty()) {
      throw new IOException("it has no stack header whose flag could be cleared");
    }
    long at = file.read(32, 8).getLong(0);
    while (file.read(at, 4).getInt(0) != ElfFile.PT_GNU_STACK) {
      at += HEADER_SIZE;
    }
    return at + 4;
  }
}
