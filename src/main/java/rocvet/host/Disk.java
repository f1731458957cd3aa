package rocvet.host;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Set;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Changes files so that a reader, or a crash, sees the old one or the new one and nothing between.
 * No file is written in place: uv and conda hard-link files that other environments share. Tests
 * subclass it to inject faults.
 */
public class Disk {
  /** The mode that the umask leaves. */
  static final int DEFAULT_MODE = -1;

  /** A file lock keeps out other processes, and not this one's other threads. */
  private static final Semaphore THREADS = new Semaphore(1);

  private final Host host;

  public Disk(Host host) {
    this.host = host;
  }

  public static String sha256(byte[] bytes) {
    return HexFormat.of().formatHex(digest().digest(bytes));
  }

  public String sha256(Path file) throws IOException {
    MessageDigest digest = digest();
    try (BinaryFile binary = host.open(file);
        InputStream in = binary.stream(0, binary.size())) {
      byte[] chunk = new byte[1 << 18];
      for (int count = in.read(chunk); count >= 0; count = in.read(chunk)) {
        digest.update(chunk, 0, count);
      }
    }
    return HexFormat.of().formatHex(digest.digest());
  }

  /** With its parents; the new ones are private, as the XDG specification asks. */
  public void makeFolder(Path folder) throws IOException {
    try (Watchdog.Call _ = host.watch(folder)) {
      if (!host.isDirectory(folder)) {
        Files.createDirectories(host.physical(folder), permissions("rwx------"));
      }
    }
  }

  /** Writes a new file. One that is to get a mode of its own is private until then. */
  public void create(Path file, byte[] content, int mode) throws IOException {
    Set<OpenOption> options = Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    FileAttribute<?> permissions = permissions(mode == DEFAULT_MODE ? "rw-rw-rw-" : "rw-------");
    try (Watchdog.Call _ = host.watch(file);
        OutputStream out =
            Channels.newOutputStream(FileChannel.open(host.physical(file), options, permissions))) {
      out.write(content);
    }
  }

  private static FileAttribute<?> permissions(String letters) {
    return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(letters));
  }

  /** Makes a new file that differs from another in one byte. */
  private void createPatched(Path file, Path original, long offset, byte value) throws IOException {
    try (Watchdog.Call _ = Watchdog.onBulk(file);
        FileChannel out =
            FileChannel.open(
                host.physical(file), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      Files.copy(host.physical(original), Channels.newOutputStream(out));
      out.write(ByteBuffer.wrap(new byte[] {value}), offset);
    }
  }

  public void createLink(Path link, Path target) throws IOException {
    try (Watchdog.Call _ = host.watch(link)) {
      Files.createSymbolicLink(host.physical(link), target);
    }
  }

  /** Gives a new file its mode and, as far as this user may, the owner of the one it replaces. */
  private void finish(Path file, int mode, Path replaced) throws IOException {
    try (Watchdog.Call _ = Watchdog.onBulk(file)) {
      Path physical = host.physical(file);
      try (FileChannel channel = FileChannel.open(physical, StandardOpenOption.READ)) {
        channel.force(true);
      }
      try {
        Host.Ownership old = host.ownership(replaced);
        Files.setAttribute(physical, "unix:gid", (int) old.gid());
        Files.setAttribute(physical, "unix:uid", (int) old.uid());
      } catch (IOException e) {
        // There was none, or only root could give the file away.
      }
      if (mode != DEFAULT_MODE) {
        Files.setAttribute(physical, "unix:mode", mode);
      }
    }
  }

  /** Puts one file in another's place, in one step. */
  public void rename(Path from, Path to) throws IOException {
    try (Watchdog.Call _ = Watchdog.onBulk(to)) {
      Files.move(host.physical(from), host.physical(to), StandardCopyOption.ATOMIC_MOVE);
      try (FileChannel folder =
          FileChannel.open(host.physical(to.resolveSibling("")), StandardOpenOption.READ)) {
        folder.force(true);
      } catch (IOException e) {
        // Some network file systems cannot flush a folder; the rename stands.
      }
    }
  }

  public void delete(Path file) throws IOException {
    try (Watchdog.Call _ = host.watch(file)) {
      if (host.exists(file) || host.isLink(file)) {
        Files.deleteIfExists(host.physical(file));
      }
    }
  }

  /** Creates or replaces a file, by way of a scratch file beside it. */
  public void write(Path file, Path scratch, byte[] content, int mode) throws IOException {
    delete(scratch);
    try {
      create(scratch, content, mode);
      finish(scratch, mode, file);
      rename(scratch, file);
    } finally {
      delete(scratch);
    }
  }

  /** Likewise for a symbolic link. */
  public void link(Path link, Path scratch, Path target) throws IOException {
    delete(scratch);
    try {
      createLink(scratch, target);
      rename(scratch, link);
    } finally {
      delete(scratch);
    }
  }

  /** Likewise for one byte of a file of any size. */
  public void patch(Path file, Path scratch, long offset, byte value, int mode) throws IOException {
    delete(scratch);
    try {
      createPatched(scratch, file, offset, value);
      finish(scratch, mode, file);
      rename(scratch, file);
    } finally {
      delete(scratch);
    }
  }

  /** Waits for the lock, which the kernel lets go of if this process dies. */
  public Closeable lock(Path file) throws IOException {
    THREADS.acquireUninterruptibly();
    FileChannel channel = null;
    try {
      try (Watchdog.Call _ = host.watch(file)) {
        channel =
            FileChannel.open(
                host.physical(file), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      }
      channel.lock();
    } catch (IOException e) {
      release(channel);
      throw e;
    }
    FileChannel held = channel;
    return () -> release(held);
  }

  private static void release(@Nullable FileChannel channel) throws IOException {
    try {
      if (channel != null) {
        channel.close();
      }
    } finally {
      THREADS.release();
    }
  }

  public static MessageDigest digest() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has SHA-256", e);
    }
  }
}
