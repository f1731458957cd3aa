package rocvet.host;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** Writes a file that the user names on the command line. */
public final class OutputFiles {
  private OutputFiles() {}

  /** Replaces a file whole or not at all, keeping its mode and any link that leads to it. */
  public static void replace(Host host, Path file, byte[] bytes) throws IOException {
    if (host.isDirectory(file)) {
      throw new IOException("a folder, not a file");
    }
    if (host.exists(file) && !host.isFile(file)) {
      pour(host, file, bytes);
      return;
    }
    try (Watchdog.Call _ = host.watch(file)) {
      swap(host, file, bytes);
    }
  }

  /** A pipe or a device, such as /dev/stdout, must stay what it is. Its reader may be slow. */
  private static void pour(Host host, Path file, byte[] bytes) throws IOException {
    try (OutputStream out = open(host, file)) {
      out.write(bytes);
    } catch (IOException e) {
      if (!StandardStream.isClosedPipe(e)) {
        throw e;
      }
    }
  }

  private static OutputStream open(Host host, Path file) throws IOException {
    try (Watchdog.Call _ = host.watch(file)) {
      return Files.newOutputStream(host.physical(file), StandardOpenOption.WRITE);
    }
  }

  private static void swap(Host host, Path file, byte[] bytes) throws IOException {
    Path target = host.physical(file);
    boolean exists = Files.exists(target);
    if (exists && !host.isWritable(host.workingDirectory().resolve(file))) {
      throw new IOException("permission denied");
    }
    target = exists ? target.toRealPath() : target;
    Path draft = target.resolveSibling(".rocvet-" + Long.toHexString(System.nanoTime()));
    FileChannel out =
        FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    try {
      try (out) {
        if (exists) {
          Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(target));
        }
        for (ByteBuffer rest = ByteBuffer.wrap(bytes); rest.hasRemaining(); ) {
          out.write(rest);
        }
        out.force(false);
      }
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}
