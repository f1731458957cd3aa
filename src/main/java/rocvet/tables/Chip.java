package rocvet.tables;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rocvet.facts.GfxTarget;
import rocvet.facts.Version;

/**
 * What is known of one gfx target.
 *
 * @param family the generic target whose code it runs; null if there is none
 * @param smallIgpu whether it is an integrated GPU that few mean to compute on
 * @param firmwareWithoutAtomics the MEC version from which it needs no PCIe atomics; null if none
 * @param inTheRock whether TheRock has released wheels for it
 * @param onlyNightly whether its nightly index alone has
 * @param imageFamily the family whose package has its AOTriton images; null if its own has them
 * @param droppedIn the first ROCm whose runtime no longer knows it; null if none
 */
public record Chip(
    @Nullable String family,
    boolean integrated,
    boolean smallIgpu,
    @Nullable Version firstKernel,
    Version firstRuntime,
    @Nullable Long firmwareWithoutAtomics,
    boolean inTheRock,
    boolean onlyNightly,
    @Nullable String imageFamily,
    @Nullable Version droppedIn) {
  private static final String TABLE = TsvRow.text("chips");
  private static final Map<GfxTarget, Optional<Chip>> PARSED = new ConcurrentHashMap<>();

  /** Empty for a chip that is older than ROCm or newer than the table. */
  public static Optional<Chip> of(GfxTarget target) {
    return PARSED.computeIfAbsent(target, Chip::read);
  }

  private static Optional<Chip> read(GfxTarget target) {
    return TsvRow.find(TABLE, target.toString())
        .map(
            row ->
                new Chip(
                    row.optional(1),
                    !row.cell(2).equals("no"),
                    row.yes(2),
                    row.optional(3, Version::of),
                    row.version(4),
                    row.optional(5, Long::valueOf),
                    row.yes(6),
                    row.cell(6).equals("nightly"),
                    row.optional(7),
                    row.optional(8, Version::of)));
  }

  /** Whether a ROCm release is known to be older than the target. */
  public static boolean isTooNewFor(GfxTarget target, Optional<Version> runtime) {
    return of(target)
        .flatMap(chip -> runtime.filter(own -> own.before(chip.firstRuntime)))
        .isPresent();
  }

  /** The targets that AMD's stable index has packages for. */
  static Set<GfxTarget> releasedByAmd() {
    return TsvRow.all("chips").stream()
        .filter(row -> row.yes(6))
        .map(row -> GfxTarget.of(row.cell(0)))
        .collect(Collectors.toUnmodifiableSet());
  }
}
