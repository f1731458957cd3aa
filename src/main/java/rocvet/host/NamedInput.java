package rocvet.host;

import java.io.FileInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessMode;
import java.nio.file.Files;
import java.nio.file.Path;

/** Opens what the user named as input. Unlike a file that a survey meets, it may be a pipe. */
public final class NamedInput {
  private NamedInput() {}

  /** A pipe must get a writer within the watchdog's limit, who may then take any time. */
  public static InputStream open(Host host, Path path) throws IOException {
    try (Watchdog.Call _ = host.watch(path)) {
      Path file = host.physical(path);
      file.getFileSystem().provider().checkAccess(file, AccessMode.READ);
      if (Files.isDirectory(file)) {
        throw new IOException("a folder, not a file");
      }
      boolean regular = Files.isRegularFile(file);
      // A channel's stream asks for its position, which a pipe does not have.
      InputStream in = new FileInputStream(file.toFile());
      return regular ? new WatchedStream(in, host.workingDirectory().resolve(path)) : in;
    }
  }

  private static final class WatchedStream extends FilterInputStream {
    private final Path file;

    WatchedStream(InputStream in, Path file) {
      super(in);
      this.file = file;
    }

    @Override
    public int read() throws IOException {
      try (Watchdog.Call _ = Watchdog.on(file)) {
        return in.read();
      }
    }

    @Override
    public int read(byte[] into, int from, int wanted) throws IOException {
      try (Watchdog.Call _ = Watchdog.on(file)) {
        return in.read(into, from, wanted);
      }
    }

    @Override
    public int available() throws IOException {
      try (Watchdog.Call _ = Watchdog.on(file)) {
        return in.available();
      }
    }
  }
}
