package rocvet.host;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.AccessMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Writes a file that the user names on the command line. Paths are absolute. */
public final class OutputFiles {
  private OutputFiles() {}

  /** Fails if {@link #replace} plainly would. */
  public static void requireWritable(Host host, Path file) throws IOException {
    if (host.isDirectory(file)) {
      throw new IOException("a folder, not a file");
    }
    boolean exists = host.exists(file);
    if (exists && !host.isWritable(file)) {
      throw new IOException("permission denied");
    }
    if (exists && !host.isFile(file)) {
      return;
    }
    // The new file is made beside the old one.
    Path folder = (exists ? host.real(file) : file).resolveSibling("");
    Permission permission = host.access(folder, AccessMode.WRITE);
    if (permission == Permission.DENIED) {
      throw new IOException("permission denied in its folder");
    }
    if (!host.isDirectory(folder)) {
      throw new IOException("its folder does not exist");
    }
    if (permission != Permission.GRANTED) {
      throw new IOException("its folder is read-only");
    }
  }

  /** Replaces a file whole or not at all, keeping its mode and any link that leads to it. */
  public static void replace(Host host, Path file, byte[] bytes) throws IOException {
    requireWritable(host, file);
    boolean exists = host.exists(file);
    if (exists && !host.isFile(file)) {
      pour(host, file, bytes);
      return;
    }
    Path target = exists ? host.real(file) : file;
    // Such as /dev/stdout, when it stands for a file that has been deleted.
    if (exists && host.isLink(target)) {
      throw new IOException("the file behind the link has no name");
    }
    Path scratch = target.resolveSibling(".rocvet-" + Long.toHexString(System.nanoTime()));
    int mode = exists ? host.ownership(target).mode() & 0777 : Disk.DEFAULT_MODE;
    new Disk(host).write(target, scratch, bytes, mode);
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
}
