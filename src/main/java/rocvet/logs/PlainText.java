package rocvet.logs;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;

/** A log's text as {@code explain} sees it, for those who look in it for something else. */
public final class PlainText {
  private PlainText() {}

  /** The first bytes of what the saved ones unpack to, as text. */
  public static String start(byte[] saved, int most) throws IOException {
    byte[] text = new byte[most];
    int length = new LogBytes(new ByteArrayInputStream(saved)).fill(text, 0);
    return new String(text, 0, length, StandardCharsets.UTF_8);
  }

  /** What a terminal would show of a line. */
  public static String visible(String line) {
    return LineText.visible(line);
  }

  /** A visible line with single spaces, and without quoting marks, ranks and times. */
  public static String bare(String visible) {
    return LineText.bare(LineText.withoutPrefixes(visible));
  }
}
