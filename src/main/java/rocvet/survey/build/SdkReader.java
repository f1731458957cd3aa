package rocvet.survey.build;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import rocvet.facts.BuildTools;
import rocvet.facts.RocmInstall;
import rocvet.host.Host;
import rocvet.survey.files.Gaps;
import rocvet.survey.rocm.InstallsReader;

/** Examines one folder as the root of a ROCm SDK. */
record SdkReader(Host host, TorchRequirements required) {
  private static final List<String> CLANG_FOLDERS =
      List.of("lib/llvm/bin", "llvm/bin", "lib64/rocm/llvm/bin", "bin");

  BuildTools.Sdk read(Path root) {
    if (!host.isDirectory(root)) {
      return new BuildTools.Sdk(
          root, false, null, null, null, null, false, false, false, List.of(), List.of(), null);
    }
    Optional<RocmInstall> install =
        InstallsReader.at(host, new Gaps(), host.real(root))
            .or(() -> InstallsReader.at(host, new Gaps(), host.real(root.resolve("core"))));
    RocmInstall.Layout layout = install.map(RocmInstall::layout).orElse(RocmInstall.Layout.OTHER);
    Optional<Path> found = usualDeviceLibs(root).filter(this::hasDeviceLibs).findFirst();
    Optional<Path> anywhere =
        found.or(() -> otherDeviceLibs(root).filter(this::hasDeviceLibs).findFirst());
    boolean distribution = layout == RocmInstall.Layout.DISTRIBUTION;
    Optional<Path> clang =
        Stream.concat(
                distribution
                    ? llvmsWithDeviceLibs(root, anywhere).map(llvm -> llvm.resolve("bin"))
                    : Stream.empty(),
                CLANG_FOLDERS.stream().map(root::resolve))
            .flatMap(folder -> clangIn(folder).stream())
            .findFirst();
    // These packagers patch their compiler to find their own layout.
    boolean patched = distribution || layout == RocmInstall.Layout.CONDA;
    Path hipcc = root.resolve("bin/hipcc");
    return new BuildTools.Sdk(
        root,
        true,
        install.map(RocmInstall::version).orElse(null),
        host.isFile(hipcc) ? hipcc : null,
        clang.orElse(null),
        anywhere.orElse(null),
        found.isPresent() || (patched && anywhere.isPresent()),
        distribution && found.isEmpty() && anywhere.filter(SdkReader::isResourceRoot).isPresent(),
        layout == RocmInstall.Layout.CONDA || clang.filter(this::isGivenCxx).isPresent(),
        required.headers().stream().filter(header -> !hasHeader(root, header)).toList(),
        required.packages().stream().filter(name -> !hasPackage(root, name)).toList(),
        hipModules(root).orElse(null));
  }

  private Optional<Path> hipModules(Path root) {
    String arguments = host.variable("CMAKE_ARGS").orElse("");
    return InstallsReader.LIBRARY_FOLDERS.stream()
        .map(folder -> root.resolve(folder + "/cmake/hip"))
        .filter(folder -> required.needsFindHip() && host.isFile(folder.resolve("FindHIP.cmake")))
        .findFirst()
        .filter(
            folder ->
                !folder.equals(root.resolve("lib/cmake/hip"))
                    && !arguments.contains(folder.toString()));
  }

  Optional<Path> clangIn(Path folder) {
    return host
        .children(
            folder,
            name -> name.contains("clang") && name.matches("(amd)?clang(\\+\\+)?(-[0-9]+)?"))
        .stream()
        .filter(host::isFile)
        .findFirst();
  }

  boolean hasDeviceLibs(Path folder) {
    return host.isFile(folder.resolve("ocml.bc"));
  }

  /** The entries of variables that are lists of folders. */
  List<Path> folders(String... variables) {
    return Stream.of(variables)
        .flatMap(name -> host.entries(name).stream())
        .filter(entry -> !entry.isEmpty())
        .map(host::absolute)
        .toList();
  }

  /** clang looks under the root, and in its own resource folder. */
  private Stream<Path> usualDeviceLibs(Path root) {
    return Stream.concat(
        Stream.of(root.resolve("amdgcn/bitcode")),
        Stream.of("lib/llvm/lib/clang", "llvm/lib/clang")
            .flatMap(folder -> host.children(root.resolve(folder), _ -> true).stream())
            .map(resources -> resources.resolve("lib/amdgcn/bitcode")));
  }

  /**
   * Whether the folder is lib/clang/N/amdgcn/bitcode. clang tries lib/clang/N only as one of its
   * guesses at ROCm's root, and makes no guesses once ROCM_PATH is set.
   */
  private static boolean isResourceRoot(Path deviceLibs) {
    return deviceLibs.resolve("../../..").normalize().endsWith("lib/clang");
  }

  /** Debian keeps its LLVMs side by side. ROCm's is the one that has the device libraries. */
  private Stream<Path> llvmsWithDeviceLibs(Path root, Optional<Path> deviceLibs) {
    return llvmFolders(root)
        .filter(llvm -> deviceLibs.filter(libs -> libs.startsWith(llvm)).isPresent());
  }

  /** The newest first. */
  private Stream<Path> llvmFolders(Path root) {
    return host.children(root.resolve("lib"), name -> name.startsWith("llvm")).reversed().stream();
  }

  private Stream<Path> otherDeviceLibs(Path root) {
    Stream<Path> resources =
        Stream.concat(Stream.of("", "lib64/rocm/llvm").map(root::resolve), llvmFolders(root))
            .flatMap(llvm -> host.children(llvm.resolve("lib/clang"), _ -> true).stream())
            .flatMap(folder -> Stream.of(folder, folder.resolve("lib")));
    return Stream.of(
            Stream.of("lib/llvm", "llvm").map(root::resolve),
            InstallsReader.LIBRARY_FOLDERS.stream().map(root::resolve),
            resources)
        .flatMap(Function.identity())
        .map(folder -> folder.resolve("amdgcn/bitcode"));
  }

  private boolean isGivenCxx(Path clang) {
    return host.children(clang.resolveSibling(""), name -> name.endsWith(".cfg")).stream()
        .map(file -> host.value(file).orElse(""))
        .anyMatch(
            text ->
                text.contains("--gcc-")
                    || text.contains("-stdlib=libc++")
                    || text.contains("--sysroot"));
  }

  private boolean hasHeader(Path root, String header) {
    return Stream.concat(
            Stream.of(
                root.resolve("include"), Path.of("/usr/local/include"), Path.of("/usr/include")),
            folders("CPATH", "CPLUS_INCLUDE_PATH").stream())
        .filter(folder -> !host.isAbsent(folder.resolve(header)))
        .anyMatch(folder -> !header.startsWith("thrust/") || !isNvidias(folder.resolve("thrust")));
  }

  private boolean isNvidias(Path thrust) {
    return host.exists(thrust.resolve("system/cuda")) && !host.exists(thrust.resolve("system/hip"));
  }

  private boolean hasPackage(Path root, String name) {
    if (host.variable(name + "_DIR").or(() -> host.variable(name + "_ROOT")).isPresent()) {
      return true;
    }
    List<Path> prefixes =
        new ArrayList<>(List.of(root, root.resolve(name), Path.of("/usr"), Path.of("/usr/local")));
    prefixes.addAll(folders("CMAKE_PREFIX_PATH"));
    folders("PATH")
        .forEach(
            folder -> prefixes.add(folder.endsWith("bin") ? folder.resolveSibling("") : folder));
    return prefixes.stream()
        .distinct()
        .flatMap(
            prefix ->
                Stream.concat(InstallsReader.LIBRARY_FOLDERS.stream(), Stream.of("share"))
                    .map(prefix::resolve))
        .anyMatch(
            folder -> !host.children(folder.resolve("cmake"), name::equalsIgnoreCase).isEmpty());
  }
}
