package rocvet.diagnosis;

import java.util.ArrayList;
import java.util.List;
import rocvet.findings.Remedy;
import rocvet.host.Resources;

/**
 * The page of a cause, causes/ID.md. Its last section, "General remedy", is for a log that points
 * to the cause where no machine confirms it. Each paragraph there is one remedy, with its commands
 * indented below it.
 *
 * @param text the page as {@code rocvet causes} prints it, which is without that section
 * @param generalRemedies the most exact first, with their blanks still to be filled
 * @param windowsRemedies likewise, from logs/windows-remedies.md; empty for a cause that Windows
 *     cannot have
 */
public record CausePage(String text, List<Remedy> generalRemedies, List<Remedy> windowsRemedies) {
  private static final String INDENT = "    ";

  public static CausePage of(Catalog cause) {
    String[] parts = Resources.text("causes/" + cause + ".md").split("\n## General remedy\n\n", 2);
    List<Remedy> windows = listedIn("logs/windows-remedies.md", cause);
    // A cause that only Windows has needs no second remedy.
    return new CausePage(parts[0], parts.length == 1 ? windows : remedies(parts[1]), windows);
  }

  /** A cause's remedies in a resource that has a section for each cause; empty if it has none. */
  public static List<Remedy> listedIn(String resource, Catalog cause) {
    String[] listed = Resources.text(resource).split("\n## " + cause + "\n\n", 2);
    return listed.length == 1 ? List.of() : remedies(listed[1].split("\n## ", 2)[0]);
  }

  private static List<Remedy> remedies(String section) {
    List<Remedy> remedies = new ArrayList<>();
    for (String block : section.split("\n\n", -1)) {
      List<String> lines = block.lines().map(String::strip).toList();
      remedies.add(
          block.startsWith(INDENT)
              ? Remedy.of(remedies.removeLast().text(), lines)
              : Remedy.of(String.join(" ", lines)));
    }
    return List.copyOf(remedies);
  }

  /** The sentence below the title. */
  public String summary() {
    return text.lines().skip(2).findFirst().orElseThrow();
  }
}
