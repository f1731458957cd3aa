package rocvet.survey.python;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import rocvet.host.BinaryFile;
import rocvet.host.Host;

/**
 * Tells builds of torch apart, as python/hook.py does at every start and with no hashlib. It goes
 * by content, so a copy or a reinstall of one build is the same build.
 */
public final class TorchFingerprint {
  private static final BigInteger PRIME = BigInteger.TWO.pow(64).subtract(BigInteger.valueOf(59));
  private static final int SAMPLE = 8192;

  private TorchFingerprint() {}

  /** Of the package in that folder; empty if it cannot be read. */
  public static Optional<String> of(Host host, Path torch) {
    ByteArrayOutputStream data = new ByteArrayOutputStream();
    data.write(1);
    try {
      if (host.isFile(torch.resolve("version.py"))) {
        data.writeBytes(host.bytes(torch.resolve("version.py")));
      }
      if (host.isDirectory(torch.resolve(".kpack"))) {
        data.writeBytes(
            String.join("/", host.list(torch.resolve(".kpack"))).getBytes(StandardCharsets.UTF_8));
      }
      if (host.isFile(torch.resolve("lib/libtorch_hip.so"))) {
        sample(host, torch.resolve("lib/libtorch_hip.so"), data);
      }
    } catch (IOException e) {
      return Optional.empty();
    }
    return Optional.of(new BigInteger(data.toByteArray()).mod(PRIME).toString(16));
  }

  /** The build id follows the program headers, which are left out as a repair may change them. */
  private static void sample(Host host, Path library, ByteArrayOutputStream data)
      throws IOException {
    try (BinaryFile file = host.open(library)) {
      byte[] head = file.bytes(0, Math.min(SAMPLE, file.size()));
      int headers = head.length < 64 ? 0 : (head[56] & 0xff) | (head[57] & 0xff) << 8;
      data.writeBytes(
          Arrays.copyOfRange(head, Math.min(64 + 56 * headers, head.length), head.length));
      data.writeBytes(Long.toString(file.size()).getBytes(StandardCharsets.UTF_8));
    }
  }
}
