package rocvet.commands.install;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import rocvet.facts.GfxTarget;
import rocvet.facts.PackageVersion;
import rocvet.facts.PythonPackage;
import rocvet.facts.Version;
import rocvet.tables.Chip;
import rocvet.tables.TorchBuild;
import rocvet.tables.TorchBuild.Layout;
import rocvet.tables.TorchRelease;
import rocvet.tables.VersionRange;

/**
 * Makes builds of the versions that an index lists. One that is newer than the table is taken to be
 * like the newest of its kind, and is judged from its files once it has been fetched.
 */
final class OfferedBuilds {
  private static final VersionRange ANY_PYTHON = new VersionRange(null, null);

  /** torchvision 0.15 came with torch 2.0. */
  private static final int VISION_AHEAD = 15;

  private static final Comparator<String> OLDEST_FIRST =
      Comparator.<String, PackageVersion>comparing(text -> PackageVersion.parse(text).orElseThrow())
          .thenComparing(Comparator.naturalOrder());

  private OfferedBuilds() {}

  static boolean isNightly(String version) {
    return version.contains(".dev") || TorchBuild.night(version).isPresent();
  }

  /** Newest first. The versions are by package, and have torch's. */
  static List<TorchBuild> of(Map<String, List<String>> versions, List<GfxTarget> wanted) {
    return Objects.requireNonNull(versions.get("torch")).stream()
        .filter(OfferedBuilds::isUsable)
        .sorted(OLDEST_FIRST.reversed())
        .map(torch -> build(torch, versions, wanted))
        .toList();
  }

  /** A row that is never advised, for a user who asks for it. */
  static TorchBuild allowed(TorchBuild known) {
    return with(known, known.versions());
  }

  /** repo.radeon.com's builds have a commit in their version, and need a ROCm of the system's. */
  private static boolean isUsable(String version) {
    return version.matches("[0-9]{1,4}\\.[\\w.]+\\+rocm[0-9]{1,4}(\\.[0-9]{1,4})+((a|rc)[0-9]+)?")
        && PackageVersion.parse(version).isPresent();
  }

  private static TorchBuild build(
      String torch, Map<String, List<String>> offered, List<GfxTarget> wanted) {
    Optional<TorchBuild> known = TorchBuild.of(torch);
    Map<String, String> versions = new HashMap<>(Map.of("torch", torch));
    offered.forEach(
        (name, all) ->
            known
                .map(build -> build.versions().get(name))
                .filter(all::contains)
                .or(() -> companion(torch, name, all))
                .ifPresent(version -> versions.putIfAbsent(name, version)));
    if (known.isPresent()) {
      return with(known.get(), versions);
    }
    Version release = Version.of(torch);
    Version rocm = Version.of(PythonPackage.localPart(torch).substring("rocm".length()));
    Layout layout =
        rocm.parts().size() > 2 && rocm.atLeast(7, 9)
            ? Layout.AMD
            : rocm.atLeast(7, 14) ? Layout.SPLIT : Layout.BUNDLED;
    TorchBuild newest =
        TorchBuild.ALL.stream().filter(build -> build.layout() == layout).toList().getLast();
    Optional<TorchRelease> series = TorchRelease.of(release).filter(_ -> layout == Layout.BUNDLED);
    Set<GfxTarget> targets =
        new HashSet<>(series.map(TorchRelease::targets).orElse(newest.targets()));
    wanted.stream()
        .filter(
            target ->
                Chip.of(target)
                    .map(chip -> chip.onlyNightly() && layout == Layout.AMD && isNightly(torch))
                    .orElse(series.isEmpty()))
        .forEach(targets::add);
    return new TorchBuild(
        layout,
        release,
        rocm,
        versions,
        targets,
        ANY_PYTHON,
        series.map(TorchRelease::glibc).orElse(newest.glibc()));
  }

  /** The newest for the same ROCm and night that is not ahead of that torch. */
  private static Optional<String> companion(String torch, String name, List<String> all) {
    int last = Version.of(torch).part(1) + (name.equals("torchvision") ? VISION_AHEAD : 0);
    String ending = torch.substring(torch.indexOf(torch.contains(".dev") ? ".dev" : "+"));
    // Up to torch 2.11 a companion loads only with the very release that it was built for.
    int first = Version.of(torch).atLeast(2, 12) ? 0 : last;
    return all.stream()
        .filter(version -> isUsable(version) && version.endsWith(ending))
        .filter(
            version -> Version.of(version).part(1) <= last && Version.of(version).part(1) >= first)
        .max(OLDEST_FIRST);
  }

  private static TorchBuild with(TorchBuild known, Map<String, String> versions) {
    return new TorchBuild(
        known.layout(),
        known.release(),
        known.rocm(),
        versions,
        known.targets(),
        Objects.requireNonNullElse(known.pythons(), ANY_PYTHON),
        known.glibc());
  }
}
