package rocvet.tables;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import rocvet.facts.GfxTarget;

/** What comes of running one GPU as another, and why. */
public record OverrideRule(Safety safety, String why) {
  private static final List<TsvRow> ROWS = TsvRow.all("overrides");

  /** From best to worst. */
  public enum Safety {
    SOUND,
    WORKABLE,
    RISKY,
    UNSAFE
  }

  public static OverrideRule of(GfxTarget real, GfxTarget overrideTarget) {
    if (real.equals(overrideTarget)) {
      return new OverrideRule(Safety.SOUND, "it is the GPU's own target");
    }
    for (TsvRow row : ROWS) {
      if (row.lists(0, real) && row.lists(1, overrideTarget)) {
        return new OverrideRule(Safety.valueOf(row.cell(2).toUpperCase(Locale.ROOT)), row.cell(3));
      }
    }
    if (real.major() != overrideTarget.major()) {
      return new OverrideRule(Safety.UNSAFE, "they are different generations of GPU");
    }
    return real.major() >= 11 && Chip.of(real).isEmpty()
        ? new OverrideRule(Safety.WORKABLE, "this GPU is newer than rocvet's table of overrides")
        : new OverrideRule(Safety.UNSAFE, "their instruction sets differ");
  }

  /** The target that this GPU may safely be given by an override. */
  public static Optional<GfxTarget> sound(GfxTarget real) {
    return ROWS.stream()
        .filter(row -> row.cell(2).equals("sound") && row.lists(0, real))
        .map(row -> GfxTarget.of(row.cell(1)))
        .findFirst();
  }

  public boolean isSound() {
    return safety == Safety.SOUND;
  }

  public boolean isUnsafe() {
    return safety == Safety.UNSAFE;
  }
}
