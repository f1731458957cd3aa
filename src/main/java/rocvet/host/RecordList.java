package rocvet.host;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Reads a list that sysfs hands out in whole records. Such a file seems to end at a read with no
 * room for one more, which {@link Host#bytes} makes whenever its buffer is nearly full.
 */
public final class RecordList {
  private RecordList() {}

  public static byte[] read(Host host, Path file) throws IOException {
    if (!host.isFile(file)) {
      // This fails, and says what is there instead.
      return host.bytes(file);
    }
    try (Watchdog.Call _ = host.watch(file);
        InputStream in = Files.newInputStream(host.physical(file))) {
      ByteArrayOutputStream all = new ByteArrayOutputStream();
      byte[] page = new byte[4096];
      for (int count = in.read(page); count > 0; count = in.read(page)) {
        all.write(page, 0, count);
        if (all.size() > Host.READ_LIMIT) {
          throw new IOException("larger than " + (Host.READ_LIMIT >> 20) + " MiB");
        }
      }
      return all.toByteArray();
    }
  }
}
