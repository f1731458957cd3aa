package rocvet.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BinaryFileTest {
  @TempDir Path folder;

  /** A link can lead to a name that is not UTF-8. */
  @ParameterizedTest
  @ValueSource(strings = {"plain", "caf%E9"})
  void aFileOfAnyNameIsReadByPosition(String name) throws IOException {
    var path = Files.writeString(Path.of(URI.create(folder.toUri() + name)), "0123456789");
    try (var file = new Host(Path.of("/"), Map.of(), folder).open(path)) {
      assertThat(file.size()).isEqualTo(10);
      assertThat(file.bytes(7, 3)).asString().isEqualTo("789");
      assertThat(file.stream(2, 4)).hasContent("2345");

      Files.writeString(path, "01234");
      assertThatThrownBy(() -> file.bytes(3, 4)).hasMessage("truncated while it was read");
    }
  }
}
