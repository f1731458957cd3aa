package rocvet.survey.build;

import java.nio.file.AccessMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import rocvet.facts.BuildTools;
import rocvet.facts.BuildTools.GccInstall;
import rocvet.facts.Facts;
import rocvet.facts.Gap;
import rocvet.facts.Torch;
import rocvet.facts.Version;
import rocvet.host.Host;
import rocvet.host.Permission;
import rocvet.survey.files.Gaps;

/** Finds every SDK and GCC that a build could take. It runs none of them. */
public final class BuildToolsReader {
  private BuildToolsReader() {}

  public static BuildTools read(Host host, Gaps gaps, Facts facts) {
    Torch torch = facts.python().torch();
    if (torch == null || torch.stack() == null) {
      return BuildTools.UNKNOWN;
    }
    TorchRequirements required = TorchRequirements.read(host, torch, facts.runtime());
    SdkReader reader = new SdkReader(host, required);
    Optional<Path> hipccRoot = host.which("hipcc").map(hipcc -> rootOf(host.real(hipcc)));
    Optional<Path> core =
        Optional.of(torch.path().resolveSibling("_rocm_sdk_core")).filter(host::isDirectory);
    Optional<Path> devel =
        Optional.of(torch.path().resolveSibling("_rocm_sdk_devel")).filter(host::isDirectory);

    Set<String> roots = new LinkedHashSet<>(List.of("/opt/rocm"));
    Stream.of("ROCM_HOME", "ROCM_PATH").forEach(name -> host.variable(name).ifPresent(roots::add));
    Stream.of(hipccRoot, core, devel)
        .forEach(root -> root.map(Path::toString).ifPresent(roots::add));
    facts.installs().forEach(install -> roots.add(install.root().toString()));
    Map<String, BuildTools.Sdk> sdks = new LinkedHashMap<>();
    for (String root : roots) {
      Path path = host.absolute(root);
      if (host.access(path, AccessMode.EXECUTE) == Permission.DENIED && !host.isFile(path)) {
        gaps.add(Gap.minor("a ROCm SDK", "permission denied", path));
      } else {
        sdks.put(root, reader.read(path));
      }
    }
    List<String> homes =
        Stream.concat(roots.stream(), Stream.of(BuildTools.ABOVE_USR)).distinct().toList();
    return new BuildTools(
        Collections.unmodifiableMap(sdks),
        hipccRoot.orElse(null),
        core.orElse(null),
        devel.filter(_ -> host.which("rocm-sdk").isPresent()).orElse(null),
        host.which("rocm_agent_enumerator").isPresent(),
        required.file(),
        reader.folders("HIP_CLANG_PATH").stream()
            .anyMatch(folder -> reader.clangIn(folder).isPresent()),
        reader.folders("HIP_DEVICE_LIB_PATH", "DEVICE_LIB_PATH").stream()
            .filter(reader::hasDeviceLibs)
            .map(Path::toString)
            .toList(),
        gccs(
            host,
            reader.folders("CPLUS_INCLUDE_PATH", "CPATH").stream()
                .anyMatch(folder -> host.isFile(folder.resolve("cmath")))),
        host.exists(Path.of("/usr/include/c++"))
            || host.variable("CXX").isPresent()
            || Stream.of("c++", "g++").anyMatch(name -> host.which(name).isPresent()),
        required.clangFolder(),
        clangFolders(host, sdks.values(), required),
        homes.stream().filter(root -> linksToSystem(host, host.absolute(root))).toList(),
        homes.stream()
            .filter(
                root ->
                    required.passesInclude()
                        && host.real(host.absolute(root).resolve("include"))
                            .equals(BuildTools.USR.resolve("include")))
            .toList());
  }

  private static List<Path> clangFolders(
      Host host, Collection<BuildTools.Sdk> sdks, TorchRequirements required) {
    List<Path> folders = new ArrayList<>();
    host.variable("HIP_CLANG_PATH").map(Path::of).ifPresent(folders::add);
    for (BuildTools.Sdk sdk : sdks) {
      Optional.ofNullable(sdk.clang()).map(Path::getParent).ifPresent(folders::add);
      Optional.ofNullable(required.clangFolder()).map(sdk.root()::resolve).ifPresent(folders::add);
    }
    return folders.stream()
        .distinct()
        .filter(folder -> host.isFile(folder.resolve("clang++")))
        .toList();
  }

  private static boolean linksToSystem(Host host, Path root) {
    Path hipcc = root.resolve("bin/hipcc");
    return host.isFile(hipcc)
        && host.real(hipcc).equals(BuildTools.USR.resolve("bin/hipcc"))
        && !host.real(root).equals(BuildTools.USR);
  }

  /** As torch.utils.cpp_extension derives it. */
  private static Path rootOf(Path hipcc) {
    Path root = hipcc.resolve("../..").normalize();
    return root.endsWith("hip") ? root.resolveSibling("") : root;
  }

  /** clang takes the newest GCC that has a crtbegin.o, and Red Hat's toolsets before /usr. */
  private static List<GccInstall> gccs(Host host, boolean headersOnPath) {
    List<GccInstall> toolsets = new ArrayList<>();
    for (Path toolset :
        host.children(Path.of("/opt/rh"), name -> name.matches("(gcc-|dev)toolset-[0-9]+"))) {
      toolsets.addAll(gccsUnder(host, toolset.resolve("root/usr"), headersOnPath));
    }
    return Stream.of(toolsets, gccsUnder(host, Path.of("/usr"), headersOnPath))
        .flatMap(list -> list.stream().sorted(Comparator.comparing(GccInstall::version).reversed()))
        .toList();
  }

  private static List<GccInstall> gccsUnder(Host host, Path prefix, boolean headersOnPath) {
    List<GccInstall> found = new ArrayList<>();
    for (String lib : List.of("lib/gcc", "lib64/gcc")) {
      for (Path triple :
          host.children(
              prefix.resolve(lib),
              name -> name.startsWith(host.architecture()) && name.contains("-linux"))) {
        for (Path folder : host.children(triple, name -> Version.parse(name).isPresent())) {
          String name = String.valueOf(folder.getFileName());
          Version version = Version.of(name);
          if (host.exists(folder.resolve("crtbegin.o"))) {
            boolean headers =
                Stream.of(
                        prefix.resolve("include/c++/" + name),
                        folder.resolve("include/c++"),
                        folder.resolve("include/g++-v" + version.part(0)))
                    .anyMatch(include -> !host.isAbsent(include.resolve("cmath")));
            found.add(new GccInstall(folder, version, headers || headersOnPath));
          }
        }
      }
    }
    return found;
  }
}
