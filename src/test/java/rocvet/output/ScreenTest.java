package rocvet.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class ScreenTest {
  private static final String COMMAND = "rocvet fix --python /a/folder/with/a/long/name";

  private static List<String> lines(int width, Consumer<Screen> writer) {
    var text = new StringWriter();
    writer.accept(new Screen(new PrintWriter(text), new Style(false, false, width, null)));
    return text.toString().lines().toList();
  }

  @Test
  void proseWrapsBelowItsStart() {
    Consumer<Screen> status =
        screen -> screen.status("GPU", Mark.GOOD, "one two three four five six  seven");
    assertThat(lines(38, status))
        .containsExactly("GPU      + one two three four five six", "           seven");
    assertThat(lines(0, status)).hasSize(1);
    assertThat(lines(38, screen -> screen.status("GPU", Mark.GOOD, "Radeon RX 7900 XTX  24.0 GiB")))
        .endsWith("           24.0 GiB");
  }

  @Test
  void aCommandStaysWhole() {
    assertThat(lines(30, screen -> screen.paragraph("", "Run `" + COMMAND + "` now.")))
        .containsExactly("Run", "`" + COMMAND + "`", "now.");
    assertThat(lines(30, screen -> screen.paragraph("", "To undo: " + COMMAND)))
        .containsExactly("To undo:", COMMAND);
    assertThat(lines(30, screen -> screen.next("Next:", COMMAND)))
        .containsExactly("Next:", "    " + COMMAND);
  }

  @Test
  void aStrayBacktickOrALongWordStopsNoWrapping() {
    var word = "x".repeat(40);
    assertThat(lines(30, screen -> screen.paragraph("", word + " it`s " + word)))
        .containsExactly(word, "it`s", word);
  }
}
