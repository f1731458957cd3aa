package rocvet.commands.install;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import rocvet.facts.Requirement;
import rocvet.host.Disk;
import rocvet.host.Host;

/**
 * A wheel of metadata alone. It stands for a ROCm package before the installer's resolver, which
 * would otherwise fetch PyPI's CUDA build. It is never installed.
 */
record StubWheel(String name, String version, List<Requirement> requires) {
  /** Returns the requirement that names the new file. */
  String write(Host host, Path folder) throws IOException {
    String start = name.replace('-', '_') + "-" + version;
    StringBuilder metadata =
        new StringBuilder(
            "Metadata-Version: 2.1\nName: %s\nVersion: %s\n".formatted(name, version));
    requires.forEach(each -> metadata.append("Requires-Dist: ").append(each).append('\n'));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      put(zip, start + ".dist-info/METADATA", metadata.toString());
      put(
          zip,
          start + ".dist-info/WHEEL",
          "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n");
      put(zip, start + ".dist-info/RECORD", "");
    }
    Path file = folder.resolve(start + "-py3-none-any.whl");
    new Disk(host).create(file, bytes.toByteArray(), 0600);
    return name + " @ " + host.physical(file).toUri();
  }

  private static void put(ZipOutputStream zip, String name, String text) throws IOException {
    zip.putNextEntry(new ZipEntry(name));
    zip.write(text.getBytes(StandardCharsets.UTF_8));
  }
}
