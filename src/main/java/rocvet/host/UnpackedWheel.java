package rocvet.host;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** The libraries and Python sources of a wheel, in a temporary folder that closing removes. */
public final class UnpackedWheel implements Closeable {
  private static final int MOST_ENTRIES = 100_000;
  private static final long MOST_BYTES = 32L << 30;
  private static final long ALWAYS_ALLOWED = 256L << 20;
  private static final int MOST_GROWTH = 100;

  private final Path folder;
  private final Path physical;
  private final Thread onExit = new Thread(this::remove);
  private long room;

  private UnpackedWheel(Path folder, Path physical, long room) {
    this.folder = folder;
    this.physical = physical;
    this.room = room;
    Runtime.getRuntime().addShutdownHook(onExit);
  }

  public static UnpackedWheel of(Host host, Path wheel) throws IOException {
    long size;
    try (BinaryFile file = host.open(wheel)) {
      size = file.size();
    }
    Path parent =
        host.real(
            host.variable("TMPDIR")
                .map(host::absolute)
                .filter(host::isDirectory)
                .orElse(Path.of("/tmp")));
    try (Watchdog.Call _ = host.watch(wheel);
        ZipFile zip = new ZipFile(host.physical(wheel).toFile())) {
      if (zip.size() > MOST_ENTRIES) {
        throw new IOException("it has more than " + MOST_ENTRIES + " files");
      }
      Path physical = Files.createTempDirectory(host.physical(parent), "rocvet-wheel");
      UnpackedWheel unpacked =
          new UnpackedWheel(
              parent.resolve(physical.getFileName()),
              physical,
              Math.clamp(size * MOST_GROWTH, ALWAYS_ALLOWED, MOST_BYTES));
      try {
        unpacked.extract(zip);
        return unpacked;
      } catch (IOException | RuntimeException e) {
        unpacked.close();
        throw e;
      }
    } catch (ZipException | EOFException | IllegalArgumentException e) {
      throw new IOException("not a wheel, or a damaged one: " + e.getMessage(), e);
    }
  }

  public Path folder() {
    return folder;
  }

  /**
   * Links a folder in beside the wheel's own, so that an RPATH such as $ORIGIN/../torch/lib leads
   * where it will after installation. Returns the link, unless the wheel has that name itself.
   */
  public Optional<Path> linkBeside(Host host, Path neighbour) throws IOException {
    try (Watchdog.Call _ = Watchdog.on(folder)) {
      String name = String.valueOf(neighbour.getFileName());
      if (Files.exists(physical.resolve(name), LinkOption.NOFOLLOW_LINKS)) {
        return Optional.empty();
      }
      Files.createSymbolicLink(physical.resolve(name), host.physical(neighbour));
      return Optional.of(folder.resolve(name));
    }
  }

  @Override
  public void close() {
    remove();
    try {
      Runtime.getRuntime().removeShutdownHook(onExit);
    } catch (IllegalStateException e) {
      // The process is ending, and the hook finds nothing left.
    }
  }

  private void extract(ZipFile zip) throws IOException {
    for (ZipEntry entry : Collections.list(zip.entries())) {
      // An installer moves these up into the folder of packages.
      String name = entry.getName().replaceFirst("^[^/]+\\.data/(platlib|purelib)/", "");
      Path target = physical.resolve(name).normalize();
      if (!target.startsWith(physical)) {
        throw new IOException("it names a file outside itself: " + entry.getName());
      }
      boolean wanted =
          LibraryWalk.isLibraryName(name) || name.endsWith(".py") || name.endsWith(".kpack");
      if (wanted && !entry.isDirectory()) {
        Files.createDirectories(Objects.requireNonNull(target.getParent()));
        try (Watchdog.Call call = Watchdog.on(target);
            InputStream in = zip.getInputStream(entry);
            OutputStream out = Files.newOutputStream(target)) {
          copy(in, out, call);
        }
      }
    }
  }

  /** The sizes that an archive states can be false, so the bytes themselves are counted. */
  private void copy(InputStream in, OutputStream out, Watchdog.Call call) throws IOException {
    byte[] buffer = new byte[1 << 16];
    for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
      room -= count;
      if (room < 0) {
        throw new IOException(
            "it unpacks to more than "
                + MOST_GROWTH
                + " times its size, or "
                + (MOST_BYTES >> 30)
                + " GiB");
      }
      out.write(buffer, 0, count);
      call.progress();
    }
  }

  /** Links are removed, never followed. */
  private synchronized void remove() {
    try (Watchdog.Call _ = Watchdog.onBulk(folder);
        Stream<Path> paths = Files.walk(physical)) {
      for (Path path : paths.toList().reversed()) {
        Files.deleteIfExists(path);
      }
    } catch (IOException | UncheckedIOException e) {
      // What is left lies in the system's folder for such things.
    }
  }
}
