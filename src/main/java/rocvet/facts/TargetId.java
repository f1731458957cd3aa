package rocvet.facts;

import java.util.Optional;

/** What a code object was compiled for, as a binary spells it: {@code gfx90a:xnack-}. */
public record TargetId(String spelling) implements Comparable<TargetId> {
  /** Code that the runtime compiles at load time, for any GPU. */
  public static final TargetId SPIRV = new TargetId("amdgcnspirv");

  /** The part before the features: a target, a generic family or SPIR-V. */
  public String processor() {
    int colon = spelling.indexOf(':');
    return colon < 0 ? spelling : spelling.substring(0, colon);
  }

  /** The processor, if it is one GPU's own. */
  public Optional<GfxTarget> gfx() {
    return GfxTarget.parse(processor());
  }

  /** Whether the code needs a feature (xnack, sramecc) on or off; empty if either will do. */
  public Optional<Boolean> feature(String name) {
    if (spelling.contains(":" + name + "+")) {
      return Optional.of(true);
    }
    return spelling.contains(":" + name + "-") ? Optional.of(false) : Optional.empty();
  }

  @Override
  public int compareTo(TargetId other) {
    Optional<GfxTarget> mine = gfx();
    Optional<GfxTarget> theirs = other.gfx();
    int order =
        mine.isPresent() && theirs.isPresent()
            ? mine.get().compareTo(theirs.get())
            : Boolean.compare(mine.isEmpty(), theirs.isEmpty());
    return order != 0 ? order : spelling.compareTo(other.spelling);
  }

  @Override
  public String toString() {
    return spelling;
  }
}
