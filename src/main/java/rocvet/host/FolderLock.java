package rocvet.host;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * A flock(2) on a folder, which keeps out every user's rocvet and leaves no file behind. Anyone who
 * can read the folder can hold it, and NFS refuses it, so it is waited for only so long.
 */
public final class FolderLock implements Closeable {
  private static final int READ_AND_CLOSE_ON_EXEC = 02000000;
  private static final Duration PAUSE = Duration.ofMillis(50);
  private static final int MOST_PAUSES = 600;

  private final int descriptor;

  private FolderLock(int descriptor) {
    this.descriptor = descriptor;
  }

  /** Links its native calls on the side, as that takes longer than to plan an install. */
  public static void prepare() {
    new BackgroundTask<>(
        () -> {
          new FolderLock(NativeLibrary.LIBC.status("open", "", READ_AND_CLOSE_ON_EXEC)).close();
          return FileLocks.isHeldElsewhere(-1);
        });
  }

  public static FolderLock on(Host host, Path folder) throws IOException {
    int descriptor;
    try (Watchdog.Call _ = host.watch(folder)) {
      String path = host.physical(folder).toString();
      descriptor = NativeLibrary.LIBC.status("open", path, READ_AND_CLOSE_ON_EXEC);
    }
    for (int pauses = 0; pauses < MOST_PAUSES && FileLocks.isHeldElsewhere(descriptor); pauses++) {
      LockSupport.parkNanos(PAUSE.toNanos());
    }
    return new FolderLock(descriptor);
  }

  @Override
  public void close() throws IOException {
    NativeLibrary.LIBC.status("close", descriptor);
  }
}
