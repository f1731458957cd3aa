package rocvet.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class TableTest {
  @Test
  void aColumnIsAsWideAsItsTitleOrItsWidestCell() {
    Table<String> table =
        new Table<>(List.of("a", "gfx1100"))
            .left("GPU", name -> name)
            .right("Size", name -> "" + name.length());
    assertThat(table.header()).isEqualTo("GPU      Size  ");
    assertThat(table.row("a")).isEqualTo("a           1  ");
  }

  @Test
  void aCellPastTheLimitSticksOutAlone() {
    Table<String> table = new Table<>(List.of("a", "abc", "abcdefgh")).left(name -> name, 4);
    assertThat(table.row("a")).isEqualTo("a    ");
    assertThat(table.row("abcdefgh")).isEqualTo("abcdefgh  ");
  }

  @Test
  void aControlCharacterIsMeasuredAsItIsShown() {
    Table<String> table = new Table<>(List.of("a", "\033")).left(name -> name);
    assertThat(table.row("\033")).isEqualTo("\\x1b  ");
    assertThat(table.row("a")).isEqualTo("a     ");
  }
}
