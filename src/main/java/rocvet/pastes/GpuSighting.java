package rocvet.pastes;

import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rocvet.facts.GfxTarget;
import rocvet.tables.Chip;
import rocvet.tables.GpuProduct;

/**
 * An AMD GPU, as one place in the text has it.
 *
 * @param real the target of its product or its PCI id, which no override changes
 * @param shown the target that the runtime gave it, after any override
 */
record GpuSighting(
    Witness witness, Line line, String name, @Nullable GfxTarget real, @Nullable GfxTarget shown) {
  static final String UNNAMED = "AMD GPU";
  private static final Pattern ID = Pattern.compile("0x([0-9a-fA-F]{4})\\b");

  /** Who tells of it, the most dependable first. */
  enum Witness {
    /** It is the device that torch computes on. */
    TORCH,
    /** rocminfo, or another program that lists what the runtime has. */
    RUNTIME,
    /** rocm-smi, amd-smi or lspci, which ask the kernel. */
    KERNEL,
    /** The reporter calls it their own, or has put it in a form's field. */
    REPORTER,
    /** It is only mentioned. */
    MENTION
  }

  /** By a name that a program printed, which may be no more than "AMD Radeon Graphics". */
  static GpuSighting named(Witness witness, Line line, String name) {
    return new GpuSighting(witness, line, UNNAMED, null, null).withName(name);
  }

  GpuSighting withName(String text) {
    return GpuNames.in(text).stream()
        .findFirst()
        .map(
            product ->
                new GpuSighting(
                    witness, line, product.name(), real == null ? product.target() : real, shown))
        .orElse(this);
  }

  /** With what the PCI id in the text, such as 0x744c, stands for. */
  GpuSighting withId(String text) {
    return ID.matcher(text)
        .results()
        .findFirst()
        .flatMap(id -> GpuProduct.of(Integer.parseInt(id.group(1), 16), null))
        .map(
            product ->
                new GpuSighting(
                    witness,
                    line,
                    name.equals(UNNAMED) ? product.name() : name,
                    product.target(),
                    shown))
        .orElse(this);
  }

  /** The kernel's word on the target is the real one, and anyone else's may be an override's. */
  GpuSighting withTarget(String text) {
    GfxTarget target = GpuNames.targetsIn(text).stream().findFirst().orElse(null);
    if (target == null) {
      return this;
    }
    return witness.compareTo(Witness.KERNEL) < 0
        ? new GpuSighting(witness, line, name, real, target)
        : new GpuSighting(witness, line, name, real == null ? target : real, shown);
  }

  /** With what another sighting of the same GPU adds. */
  GpuSighting completedBy(GpuSighting other) {
    return new GpuSighting(
        witness,
        line,
        name.equals(UNNAMED) ? other.name : name,
        real == null ? other.real : real,
        shown);
  }

  Optional<GfxTarget> target() {
    return Optional.ofNullable(real == null ? shown : real);
  }

  boolean isIntegrated() {
    return target().flatMap(Chip::of).filter(Chip::integrated).isPresent();
  }

  boolean mayBe(GpuSighting other) {
    return (real != null && other.real != null)
        ? real.equals(other.real)
        : target().equals(other.target()) || (shown != null && Objects.equals(shown, other.shown));
  }
}
