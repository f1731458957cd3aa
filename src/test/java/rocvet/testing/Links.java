package rocvet.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The relative links of Markdown pages. */
public final class Links {
  private Links() {}

  /** Those that lead to no file, or to no heading. */
  public static List<String> broken(List<Path> pages) throws IOException {
    var broken = new ArrayList<String>();
    for (var page : pages) {
      var links =
          Pattern.compile("]\\((?!\\w+:)([^)#]*)(?:#([^)]*))?\\)").matcher(Files.readString(page));
      while (links.find()) {
        var target = links.group(1).isEmpty() ? page : page.resolveSibling(links.group(1));
        if (!Files.exists(target)
            || (links.group(2) != null && !anchors(target).contains(links.group(2)))) {
          broken.add(page + ": " + links.group());
        }
      }
    }
    return broken;
  }

  private static List<String> anchors(Path page) throws IOException {
    return Files.readAllLines(page).stream()
        .filter(line -> line.startsWith("#"))
        .map(
            line ->
                line.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").strip().replace(' ', '-'))
        .toList();
  }
}
