package rocvet.host;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.stream.Stream;

/** The files that are packed with rocvet: tables, pages and scripts. */
public final class Resources {
  private Resources() {}

  /** The text of a resource, named from the folder {@code rocvet/}. */
  public static String text(String name) {
    try (InputStream in = Resources.class.getModule().getResourceAsStream("rocvet/" + name)) {
      if (in == null) {
        throw new IllegalStateException("this build lacks " + name);
      }
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The cells of each line of a tab-separated table, less its comments and empty lines. */
  public static Stream<String[]> rows(String table) {
    return table
        .lines()
        .filter(line -> !line.isEmpty() && !line.startsWith("#"))
        .map(line -> line.split("\t", -1));
  }
}
