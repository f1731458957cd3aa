package rocvet.facts;

import java.util.Map;
import java.util.Optional;

/**
 * HIP's own version numbers, which {@code torch.version.hip} and HIP's files show. They are ROCm's
 * up to 7.14; ROCm then went on with 10.0, and HIP with 7.15.
 */
public final class HipVersions {
  private static final Map<Version, Version> BY_RELEASE =
      Map.of(
          Version.of("10.0"), Version.of("7.15"),
          Version.of("10.1"), Version.of("7.16"),
          Version.of("10.2"), Version.of("7.17"));

  private HipVersions() {}

  /** HIP's series in a ROCm release; empty for a release that is newer than those known. */
  public static Optional<Version> in(Version release) {
    return release.atLeast(8, 0)
        ? Optional.ofNullable(BY_RELEASE.get(release.series()))
        : Optional.of(release.series());
  }

  /** The ROCm series that has this HIP. A ROCm release stands for its own series. */
  public static Version release(Version hip) {
    return BY_RELEASE.entrySet().stream()
        .filter(entry -> entry.getValue().equals(hip.series()))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse(hip.series());
  }

  /** How far apart two ROCm releases are; empty unless they are known to share a SONAME. */
  public static Optional<Integer> distance(Version one, Version other) {
    if (one.series().equals(other.series())) {
      return Optional.of(0);
    }
    Version first = in(one).orElse(null);
    Version second = in(other).orElse(null);
    return first == null || second == null || first.part(0) != second.part(0)
        ? Optional.empty()
        : Optional.of(Math.abs(first.part(1) - second.part(1)));
  }
}
