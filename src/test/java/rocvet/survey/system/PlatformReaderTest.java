package rocvet.survey.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.facts.Version;
import rocvet.host.Host;
import rocvet.survey.files.Gaps;

class PlatformReaderTest {
  @TempDir Path root;

  @ParameterizedTest
  @ValueSource(ints = {0, 65_480, 65_530, 65_536, 200_000})
  void glibcsBannerIsFoundWhereverItLies(int offset) throws IOException {
    Files.writeString(
        Files.createDirectory(root.resolve("lib64")).resolve("libc.so.6"),
        "\0".repeat(offset)
            + "GNU C Library (Debian GLIBC 2.36-9) stable release version 2.36.\n"
            + "\0".repeat(70_000));
    var platform = PlatformReader.read(new Host(root, Map.of(), Path.of("/")), new Gaps());
    assertThat(platform.glibc()).isEqualTo(Version.of("2.36"));
  }
}
