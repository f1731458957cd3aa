package rocvet.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

class HostTest {
  /** As amdgpu hands out its list of bad pages. */
  @Test
  void aListThatComesInWholeRecordsIsReadToItsEnd() throws IOException {
    var record = "0x00000001 : 0x00001000 : R\n";
    var list = record.repeat(5000).getBytes(StandardCharsets.UTF_8);
    var file =
        new ByteArrayInputStream(list) {
          @Override
          public synchronized int read(byte[] into, int from, int room) {
            int whole = Math.min(room, 4096) / record.length() * record.length();
            return whole == 0 ? -1 : super.read(into, from, whole);
          }
        };
    assertThat(Host.readAll(file)).isEqualTo(list);
  }

  @Test
  void theLimitIsExact() throws IOException {
    assertThat(Host.readAll(new ByteArrayInputStream(new byte[Host.READ_LIMIT])).length)
        .isEqualTo(Host.READ_LIMIT);
    assertThatThrownBy(() -> Host.readAll(new ByteArrayInputStream(new byte[Host.READ_LIMIT + 1])))
        .hasMessageStartingWith("larger than");
  }
}
