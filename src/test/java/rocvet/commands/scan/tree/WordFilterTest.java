package rocvet.commands.scan.tree;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class WordFilterTest {
  private static List<Integer> places(WordFilter filter, byte[] bytes, int length) {
    var places = new ArrayList<Integer>();
    filter.search(bytes, length, (_, start) -> places.add(start));
    return places;
  }

  @Test
  void findsAWordWhereverItStands() {
    for (var word : List.of("nvcc", "nvcc'", "undefs", "nvidia-smi", "cudaJitWallTime", "é.cu")) {
      var filter = new WordFilter(List.of(List.of(word)));
      for (var filler : List.of("x", " ", "\n", "é", "\0")) {
        for (int before : new int[] {0, 1, 2, 3, 4, 4091, 4093, 4094, 4095, 4096}) {
          for (int after = 0; after < 5; after++) {
            var lead = filler.repeat(before);
            var bytes = (lead + word + filler.repeat(after)).getBytes(StandardCharsets.UTF_8);
            assertThat(places(filter, bytes, bytes.length))
                .containsOnly(lead.getBytes(StandardCharsets.UTF_8).length);
          }
        }
      }
    }
  }

  @Test
  void tellsTheGroups() {
    var filter = new WordFilter(List.of(List.of("nvcc"), List.of("rocm"), List.of("nvidia-smi")));
    assertThat(filter.groupsIn("nvidia-smi; roc; nvcc").stream()).containsExactly(0, 2);
  }

  @Test
  void looksNoFurtherThanTheLength() {
    var filter = new WordFilter(List.of(List.of("nvidia-smi")));
    var bytes = "nvidia-smi".getBytes(StandardCharsets.UTF_8);
    assertThat(places(filter, bytes, bytes.length)).containsExactly(0);
    assertThat(places(filter, bytes, bytes.length - 1)).isEmpty();
  }
}
