package rocvet.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ResourcesTest {
  @Test
  void aTableHasNoRowForACommentOrAnEmptyLineAndKeepsEmptyCells() {
    assertThat(Resources.rows("# Source\n\na\t#b\t\n").map(List::of))
        .containsExactly(List.of("a", "#b", ""));
  }
}
