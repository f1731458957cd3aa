package rocvet.tables;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import rocvet.facts.GfxTarget;

/** A small floating-point format, and the targets that compute in it. */
public record NumberFormat(String name, List<String> targets) {
  public static Optional<NumberFormat> namedIn(String message) {
    return TsvRow.all("number-formats").stream()
        .filter(row -> Pattern.compile("(?i)" + row.cell(1)).matcher(message).find())
        .findFirst()
        .map(row -> new NumberFormat(row.cell(0), row.list(2)));
  }

  /** False for a target that is newer than the tables. */
  public boolean isAbsentFrom(GfxTarget target) {
    return Chip.of(target).isPresent() && !targets.contains(target.toString());
  }
}
