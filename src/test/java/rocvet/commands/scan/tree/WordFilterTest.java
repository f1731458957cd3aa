package rocvet.commands.scan.tree;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;

class WordFilterTest {
  private final WordFilter filter = new WordFilter(List.of(List.of("nvcc"), List.of("nvidia-smi")));

  @Test
  void findsAWordWhereverItStands() {
    for (int before = 0; before < 4; before++) {
      for (int after = 0; after < 3; after++) {
        var bytes =
            ("é".repeat(before / 2) + "x".repeat(before % 2) + "nvcc" + "x".repeat(after))
                .getBytes(StandardCharsets.UTF_8);
        assertThat(filter.groupsIn(bytes, bytes.length).stream()).containsExactly(0);
      }
    }
  }

  @Test
  void looksNoFurtherThanTheLength() {
    var bytes = "nvidia-smi".getBytes(StandardCharsets.UTF_8);
    assertThat(filter.groupsIn(bytes, bytes.length).stream()).containsExactly(1);
    assertThat(filter.groupsIn(bytes, bytes.length - 1).stream()).isEmpty();
  }
}
