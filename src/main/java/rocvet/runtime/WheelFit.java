package rocvet.runtime;

import java.util.List;
import org.jspecify.annotations.Nullable;
import rocvet.facts.GfxTarget;
import rocvet.facts.Version;
import rocvet.tables.KnownBad;
import rocvet.tables.TorchBuild;

/** Which ROCm build of torch fits a set of GPUs and a Python, or why none does. */
public sealed interface WheelFit {
  /**
   * A build that can be installed.
   *
   * @param served the GPUs' own targets
   * @param override the target that an override must give the GPUs; null if they need none
   * @param leftOut the GPUs that no build serves together with those, and that must be hidden
   * @param faults known faults that every fitting build has
   */
  record Build(
      TorchBuild build,
      List<GfxTarget> served,
      @Nullable GfxTarget override,
      List<GfxTarget> leftOut,
      List<KnownBad> faults)
      implements WheelFit {}

  /**
   * There are builds, but not for this Python.
   *
   * @param python the newest Python that has one
   * @param newerThanTable whether one may have appeared since rocvet's table was made
   */
  record OtherPython(Version oldest, Version python, Build build, boolean newerThanTable)
      implements WheelFit {}

  /** There are none for this processor or C library. */
  record OtherPlatform(String needs, String has) implements WheelFit {}

  /** None has these GPUs. They may be too old, or newer than rocvet's table. */
  record NoBuild(List<GfxTarget> targets, boolean newerThanTable) implements WheelFit {}

  /** Whether no build is to be had for this GPU, with any Python. */
  default boolean leavesOut(GfxTarget target) {
    return switch (this) {
      case Build build -> build.leftOut().contains(target);
      case OtherPython other -> other.build().leavesOut(target);
      case OtherPlatform _, NoBuild _ -> true;
    };
  }
}
