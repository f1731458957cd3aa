package rocvet.survey.modules;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.facts.RocmInstall;
import rocvet.facts.Version;
import rocvet.host.Host;
import rocvet.host.LibraryWalk;
import rocvet.survey.files.Gaps;
import rocvet.survey.rocm.InstallsReader;
import rocvet.tables.LibraryNames;

/** Every library that could be meant: torch's, ROCm's and the environment's. Read on first use. */
public final class LibraryPool {
  private static final List<String> FOLDERS =
      List.of("lib", "lib64", "lib/x86_64-linux-gnu", "lib/aarch64-linux-gnu", "lib/llvm/lib");

  private final Host host;
  private final TorchProcess process;
  private final Supplier<List<PackageFiles>> source;
  private @Nullable List<PackageFiles> packages;
  private @Nullable List<Path> all;

  public LibraryPool(Host host, TorchProcess process, Supplier<List<PackageFiles>> source) {
    this.host = host;
    this.process = process;
    this.source = source;
  }

  public List<PackageFiles> packages() {
    if (packages == null) {
      packages = source.get();
    }
    return packages;
  }

  /** The files of every package, torch's first. */
  public List<Path> inPackages() {
    List<Path> files = torchLibraries();
    packages().forEach(found -> files.addAll(found.files()));
    return files;
  }

  /** Those that are best to link with first. Python modules are not among them. */
  public List<Path> all() {
    if (all == null) {
      Set<Path> files = new LinkedHashSet<>(torchLibraries());
      for (RocmInstall install : installs()) {
        boolean shared = install.layout() == RocmInstall.Layout.DISTRIBUTION;
        for (String folder : FOLDERS) {
          files.addAll(
              shared ? rocmIn(install.root().resolve(folder)) : in(install.root().resolve(folder)));
        }
      }
      // A distribution's ROCm libraries can be installed without the runtime that marks an install.
      FOLDERS.forEach(folder -> files.addAll(rocmIn(Path.of("/usr", folder))));
      Path prefix = process.context().prefix();
      if (prefix != null && !prefix.equals(Path.of("/usr"))) {
        files.addAll(in(prefix.resolve("lib")));
      }
      files.addAll(inPackages());
      for (String folder : host.entries("LD_LIBRARY_PATH")) {
        files.addAll(folder.isEmpty() ? List.of() : in(host.absolute(folder)));
      }
      all = files.stream().filter(file -> LibraryNames.of(file).startsWith("lib")).toList();
    }
    return all;
  }

  /** The loadable files of that name, each once. */
  List<Path> named(String name) {
    Set<Path> seen = new HashSet<>();
    return Stream.concat(all().stream(), system(name).stream())
        .filter(file -> file.endsWith(name) && process.exports().dynamic(file) != null)
        .filter(file -> !process.exports().isStaleLink(file))
        .filter(file -> seen.add(host.real(file)))
        .toList();
  }

  /** The installs of torch's own release come first. */
  private List<RocmInstall> installs() {
    Optional<Version> own = process.rocm().map(Version::series);
    return InstallsReader.read(host, new Gaps(), List.of()).stream()
        .sorted(
            Comparator.comparing(install -> !install.release().map(Version::series).equals(own)))
        .toList();
  }

  /** Where a system keeps libraries, MPI's among them, that a given loader may not try. */
  private List<Path> system(String name) {
    List<Path> files = new ArrayList<>();
    if (!name.contains("/")) {
      for (String root : List.of("/usr", "/usr/local")) {
        FOLDERS.forEach(folder -> files.add(Path.of(root, folder, name)));
      }
      files.add(Path.of("/usr/lib64/openmpi/lib", name));
      files.add(Path.of("/usr/lib64/mpich/lib", name));
      for (Path suse : host.children(Path.of("/usr/lib64/mpi/gcc"), _ -> true)) {
        files.add(suse.resolve("lib64").resolve(name));
      }
    }
    return files;
  }

  private List<Path> torchLibraries() {
    List<Path> files = new ArrayList<>();
    Path torch = process.context().torch();
    if (torch != null) {
      files.addAll(in(torch.resolve("lib")));
    }
    process.supply().forEach(folder -> files.addAll(in(folder)));
    return files;
  }

  private List<Path> in(Path folder) {
    return host.children(folder, LibraryWalk::isLibraryName);
  }

  private List<Path> rocmIn(Path folder) {
    return host.children(
        folder, name -> LibraryWalk.isLibraryName(name) && LibraryNames.isRocm(name));
  }
}
