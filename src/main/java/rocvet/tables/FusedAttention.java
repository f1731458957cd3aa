package rocvet.tables;

import java.util.List;
import java.util.Optional;
import rocvet.facts.GfxTarget;
import rocvet.facts.Version;

/** Whether a torch release runs AOTriton's attention on one GPU. */
public enum FusedAttention {
  ON,
  EXPERIMENTAL,
  OFF;

  private static final List<TsvRow> ROWS = TsvRow.all("attention");

  /** Empty for a torch that the table does not have, but a later one keeps what was on. */
  public static Optional<FusedAttention> of(Version torch, GfxTarget target) {
    TsvRow last = ROWS.getLast();
    if (last.version(0).before(torch.series())) {
      return Optional.of(ON).filter(_ -> last.lists(1, target));
    }
    return ROWS.stream()
        .filter(row -> row.version(0).equals(torch.series()))
        .findFirst()
        .map(row -> row.lists(1, target) ? ON : row.lists(2, target) ? EXPERIMENTAL : OFF);
  }
}
