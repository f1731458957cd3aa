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
 */
public record CausePage(String text, List<Remedy> generalRemedies) {
  private static final String INDENT = "    ";

  public static CausePage of(Catalog cause) {
    String[] parts = Resources.text("causes/" + cause + ".md").split("\n## General remedy\n\n", 2);
    List<Remedy> remedies = new ArrayList<>();
    for (String block : parts.length == 1 ? new String[0] : parts[1].split("\n\n", -1)) {
      List<String> lines = block.lines().map(String::strip).toList();
      remedies.add(
          block.startsWith(INDENT)
              ? Remedy.of(remedies.removeLast().text(), lines)
              : Remedy.of(String.join(" ", lines)));
    }
    return new CausePage(parts[0], List.copyOf(remedies));
  }

  /** The sentence below the title. */
  public String summary() {
    return text.lines().skip(2).findFirst().orElseThrow();
  }
}
