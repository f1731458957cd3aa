package rocvet.output;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What the reader's terminal can show.
 *
 * @param width the column at which prose is wrapped; 0 for none
 * @param home the folder to write as ~; null for none
 */
public record Style(boolean colour, boolean unicode, int width, @Nullable Path home) {
  public static final Style PLAIN = new Style(false, false, 0, null);

  /** For a page or a report, which has no colour and no width but can show any sign. */
  public static Style document(@Nullable Path home) {
    return new Style(false, true, 0, home);
  }

  /** Shortens the paths in a text that is for reading, not for pasting. */
  public String abbreviate(String text) {
    if (home == null || home.getNameCount() == 0) {
      return text;
    }
    String folder = home + "/";
    return (text.startsWith(folder) ? "~/" + text.substring(folder.length()) : text)
        .replace(" " + folder, " ~/");
  }
}
