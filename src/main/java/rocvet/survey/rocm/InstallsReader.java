package rocvet.survey.rocm;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rocvet.facts.Gap;
import rocvet.facts.HipVersions;
import rocvet.facts.RocmInstall;
import rocvet.facts.RocmInstall.Layout;
import rocvet.facts.Sourced;
import rocvet.facts.Version;
import rocvet.host.Host;
import rocvet.survey.files.Gaps;
import rocvet.tables.LibraryNames;

/** Finds ROCm installations, in every layout that ROCm is shipped in. */
public final class InstallsReader {
  private static final Pattern NUMBERED =
      Pattern.compile("(?:rocm|core|hip)-([0-9]+\\.[0-9]+(?:\\.[0-9]+)?).*");
  private static final Pattern DEFINE =
      Pattern.compile("(?:ROCM|HIP)_VERSION_(?:MAJOR|MINOR)[ =\\t]+([0-9]{1,4})");
  public static final List<String> LIBRARY_FOLDERS =
      List.of("lib", "lib64", "lib/x86_64-linux-gnu", "lib/aarch64-linux-gnu");

  private InstallsReader() {}

  /** Those in the usual places, on the variables' paths and under the given roots. */
  public static List<RocmInstall> read(Host host, Gaps gaps, List<Path> otherRoots) {
    List<Path> roots =
        new ArrayList<>(host.children(Path.of("/opt/rocm"), name -> name.startsWith("core")));
    roots.addAll(host.children(Path.of("/opt"), name -> name.startsWith("rocm")));
    for (String name : List.of("ROCM_PATH", "ROCM_HOME", "ROCM_ROOT", "HIP_PATH", "CONDA_PREFIX")) {
      host.variable(name).map(host::absolute).ifPresent(roots::add);
    }
    for (String name : List.of("PATH", "LD_LIBRARY_PATH")) {
      for (String folder : host.entries(name)) {
        Optional.ofNullable(host.real(host.absolute(folder)).getParent()).ifPresent(roots::add);
      }
    }
    roots.add(Path.of("/usr"));
    roots.addAll(otherRoots);
    return roots.stream()
        .map(host::real)
        .distinct()
        .flatMap(root -> at(host, gaps, root).stream())
        .toList();
  }

  /** The installation that holds a file or folder. */
  public static Optional<RocmInstall> holding(Host host, Path path) {
    Path folder = host.real(path);
    for (int up = 0; up < 6 && folder != null; up++, folder = folder.getParent()) {
      Optional<RocmInstall> install = at(host, new Gaps(), folder);
      // Not everything under /usr is the distribution's ROCm.
      if (install.isPresent() && (install.get().layout() != Layout.DISTRIBUTION || up < 4)) {
        return install;
      }
    }
    return Optional.empty();
  }

  /**
   * The release that a library belongs to. A distribution can have several in one folder, and then
   * only the runtime's own name tells.
   */
  public static Optional<Sourced<Version>> releaseOf(Host host, Path library) {
    return holding(host, library)
        .filter(
            install ->
                install.layout() != Layout.DISTRIBUTION
                    || runtimes(host, install.root()).map(host::real).distinct().count() < 2)
        .map(RocmInstall::version)
        .or(
            () ->
                LibraryNames.of(library).startsWith("libamdhip64.")
                    ? versionOfRuntime(host, library)
                    : Optional.empty());
  }

  /** The one that builds link comes first, and then the newest. */
  private static Stream<Path> runtimes(Host host, Path root) {
    return LIBRARY_FOLDERS.stream()
        .map(root::resolve)
        .flatMap(
            folder ->
                Stream.of("", ".7", ".6", ".5").map(end -> folder.resolve("libamdhip64.so" + end)))
        .filter(host::isFile);
  }

  /** The version in a name such as libamdhip64.so.6.3.42134, whose third number is a build's. */
  private static Optional<Sourced<Version>> versionOfRuntime(Host host, Path library) {
    Path file = host.real(library);
    String name = String.valueOf(file.getFileName());
    return Version.parse(name.substring(Math.min(name.length(), "libamdhip64.so.".length())))
        .filter(version -> version.parts().size() > 1)
        .map(version -> new Sourced<>(HipVersions.release(version), file.toString()));
  }

  public static Optional<RocmInstall> at(Host host, Gaps gaps, Path root) {
    // With TheRock's packages /opt/rocm holds only links into the real installs below it.
    if (root.getNameCount() == 0
        || (root.equals(Path.of("/opt/rocm")) && host.exists(root.resolve("core")))) {
      return Optional.empty();
    }
    Path info = root.resolve(".info/version");
    Optional<Path> runtime = runtimes(host, root).findFirst();
    if (runtime.isEmpty()
        && Stream.of(
                ".info/version", "bin/hipcc", "bin/rocminfo", "share/hip/version", "share/therock")
            .map(root::resolve)
            .noneMatch(mark -> isOwn(host, root, mark))
        && condaVersion(host, root).isEmpty()
        && !root.toString().matches("/opt/rocm(-|/core-)[0-9.]+")) {
      return Optional.empty();
    }
    Optional<String> stated = gaps.text(host, "a ROCm install's version", info).map(String::trim);
    if (stated.isPresent() && stated.flatMap(Version::parse).isEmpty()) {
      gaps.add(Gap.minor("a ROCm install's version", "this file has no version number", info));
    }
    Matcher name = NUMBERED.matcher(String.valueOf(root.getFileName()));
    Optional<Version> numbered = Version.parse(name.matches() ? name.group(1) : null);
    Optional<Sourced<Version>> version =
        stated
            .flatMap(Version::parse)
            .map(release -> new Sourced<>(release, info.toString()))
            .or(() -> condaVersion(host, root))
            .or(() -> numbered.map(release -> new Sourced<>(release, root.toString())))
            .or(() -> definedVersion(host, root))
            .or(() -> runtime.flatMap(library -> versionOfRuntime(host, library)));
    return Optional.of(new RocmInstall(root, layout(host, root), version.orElse(null)));
  }

  /** Links in /usr lead to a ROCm elsewhere, and a link into /usr to the distribution's. */
  private static boolean isOwn(Host host, Path root, Path mark) {
    return host.exists(mark)
        && !(host.isLink(mark)
            && (root.startsWith("/usr") || host.real(mark).startsWith("/usr/bin")));
  }

  private static Layout layout(Host host, Path root) {
    String path = root.toString();
    if (path.startsWith("/opt/rocm/core")) {
      return Layout.THEROCK_PACKAGES;
    } else if (String.valueOf(root.getFileName()).startsWith("_rocm_sdk_")) {
      return Layout.THEROCK_WHEELS;
    } else if (host.exists(root.resolve("share/therock"))) {
      return Layout.THEROCK_TARBALL;
    } else if (host.exists(root.resolve("conda-meta"))) {
      return Layout.CONDA;
    } else if (host.exists(root.resolve(".spack")) || path.contains("/spack/")) {
      return Layout.SPACK;
    } else if (path.equals("/usr")) {
      return Layout.DISTRIBUTION;
    }
    return path.startsWith("/opt/rocm") || host.exists(root.resolve(".info"))
        ? Layout.AMD_PACKAGES
        : Layout.OTHER;
  }

  private static Optional<Sourced<Version>> condaVersion(Host host, Path root) {
    List<Path> records =
        host.children(root.resolve("conda-meta"), name -> name.contains("-runtime-"));
    for (String prefix : List.of("hip-runtime-amd-", "rocr-runtime-")) {
      for (Path record : records) {
        String name = String.valueOf(record.getFileName());
        if (name.startsWith(prefix)) {
          return Version.parse(name.substring(prefix.length()))
              .map(version -> new Sourced<>(version, record.toString()));
        }
      }
    }
    return Optional.empty();
  }

  private static Optional<Sourced<Version>> definedVersion(Host host, Path root) {
    for (String name :
        List.of(
            "include/rocm-core/rocm_version.h",
            "include/rocm_version.h",
            "share/hip/version",
            "include/hip/hip_version.h")) {
      List<Integer> parts =
          DEFINE
              .matcher(host.value(root.resolve(name)).orElse(""))
              .results()
              .map(match -> Integer.valueOf(match.group(1)))
              .toList();
      if (parts.size() >= 2) {
        return Optional.of(
            new Sourced<>(HipVersions.release(new Version(parts)), root.resolve(name).toString()));
      }
    }
    return Optional.empty();
  }
}
