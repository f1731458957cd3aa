package rocvet.commands.libs;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.binary.DynamicSection;
import rocvet.facts.Lookup;
import rocvet.facts.Sourced;
import rocvet.facts.Torch;
import rocvet.facts.Version;
import rocvet.host.Host;
import rocvet.host.LibraryWalk;
import rocvet.loader.LinkMap;
import rocvet.survey.files.Gaps;
import rocvet.survey.modules.FileOwners;
import rocvet.survey.modules.LibraryPool;
import rocvet.survey.modules.ModuleFaults;
import rocvet.survey.modules.PackageFiles;
import rocvet.survey.modules.TorchProcess;
import rocvet.survey.python.ImportContext;
import rocvet.tables.LibraryNames;
import rocvet.text.BadInputException;

/** Finds every copy of a library, and the one that torch gets. */
final class LibraryLocator {
  private static final int HIGHEST_SONAME = 40;

  private final Host host;
  private final TorchProcess process;
  private final LibraryPool pool;
  private final ModuleFaults faults;
  private final Path caller;

  /** The Python is the value of --python; null for the usual one. */
  LibraryLocator(Host host, @Nullable String python) {
    this.host = host;
    ImportContext context = ImportContexts.chosen(host, python);
    process = new TorchProcess(host, context);
    pool = new LibraryPool(host, process, () -> PackageFiles.find(host, new Gaps(), context));
    faults = new ModuleFaults(host, new Gaps(), process, pool);
    caller =
        context.torch() == null ? Path.of("/") : context.torch().resolve("lib/libtorch_cpu.so");
  }

  /** The name may lack its "lib", its ".so" and its version. */
  LocatedLibrary find(String asked) {
    if (!asked.matches("[\\w+][\\w.+-]{0,200}")) {
      throw new BadInputException(
          "'"
              + asked
              + "' is not a library's name such as libamdhip64.so; for a file, use `rocvet libs`");
    }
    String start = asked.startsWith("lib") || asked.contains(".so") ? asked : "lib" + asked;
    String name = start.contains(".so") ? start : start + ".so";
    String stem = LibraryNames.stem(name);
    Predicate<String> alike =
        other ->
            LibraryNames.stem(other).equalsIgnoreCase(stem) && LibraryWalk.isLibraryName(other);
    List<Lookup> loaded = new ArrayList<>(process.lookups());
    loaded.addAll(process.map().preloaded());
    Optional<Lookup> atImport =
        loaded.stream()
            .filter(lookup -> alike.test(LibraryNames.of(Path.of(lookup.name()))))
            .filter(
                lookup ->
                    name.endsWith(".so")
                        || lookup.name().equals(name)
                        || name.equals(soname(lookup.path())))
            .findFirst();
    Lookup choice = atImport.orElseGet(() -> onDemand(name));
    return new LocatedLibrary(
        name,
        process.context().prefix(),
        process.version().orElse(null),
        process.version().isEmpty()
            ? null
            : process.hip().isPresent()
                ? Torch.Backend.ROCM
                : process.isCuda() ? Torch.Backend.CUDA : Torch.Backend.CPU,
        copies(stem, alike, choice),
        choice,
        atImport.isPresent(),
        wantedBy(name.endsWith(".so") ? alike : name::equals));
  }

  /** The bare name is only a link for builds, so without it the highest version is asked for. */
  private Lookup onDemand(String name) {
    Lookup exact = process.map().find(name, caller);
    for (int major = HIGHEST_SONAME;
        !exact.loads() && name.endsWith(".so") && major >= 0;
        major--) {
      Lookup numbered = process.map().find(name + "." + major, caller);
      if (numbered.loads()) {
        return numbered;
      }
    }
    return exact;
  }

  private List<LocatedLibrary.Copy> copies(String stem, Predicate<String> alike, Lookup choice) {
    Set<Path> files = new LinkedHashSet<>();
    Optional.ofNullable(choice.path()).ifPresent(files::add);
    Stream.concat(pool.all().stream(), pool.inPackages().stream())
        .filter(file -> alike.test(LibraryNames.of(file)))
        .forEach(files::add);
    for (Sourced<Path> place : process.map().find("\1", caller).tried()) {
      files.addAll(host.children(place.value(), alike));
    }
    for (String folder : List.of("/usr/local/lib", "/usr/local/lib64")) {
      files.addAll(host.children(Path.of(folder), alike));
    }
    LinkMap bare = new LinkMap(host.as(Map.of(), host.workingDirectory()), null);
    for (int major = -1; major <= HIGHEST_SONAME; major++) {
      Optional.ofNullable(
              bare.find(stem + ".so" + (major < 0 ? "" : "." + major), Path.of("/")).path())
          .ifPresent(files::add);
    }
    Set<Path> seen = new HashSet<>();
    return files.stream()
        .filter(file -> seen.add(host.real(file)))
        .map(file -> copy(file, choice.loads() && file.equals(choice.path())))
        .toList();
  }

  private LocatedLibrary.Copy copy(Path file, boolean chosen) {
    String soname = soname(file);
    String version =
        Stream.of(LibraryNames.of(host.real(file)), String.valueOf(soname))
            .filter(name -> name.contains(".so."))
            .map(name -> name.substring(name.indexOf(".so.") + 4))
            .findFirst()
            .orElse(null);
    Version rocm =
        LibraryNames.isRocm(LibraryNames.of(file)) ? faults.rocmLibrary(file, "").release() : null;
    return new LocatedLibrary.Copy(
        file, version, rocm, chosen, process.map().exports().problem(file));
  }

  private @Nullable String soname(@Nullable Path file) {
    DynamicSection dynamic = file == null ? null : process.map().exports().dynamic(file);
    return dynamic == null ? null : dynamic.soname();
  }

  private Map<String, List<Path>> wantedBy(Predicate<String> wanted) {
    FileOwners owners = new FileOwners(host, process.context().roots());
    Map<String, List<Path>> packages = new TreeMap<>();
    for (PackageFiles found : pool.packages()) {
      List<Path> files = new ArrayList<>();
      for (Path file : found.isSupply() ? List.<Path>of() : found.files()) {
        DynamicSection dynamic = process.map().exports().dynamic(file);
        if (dynamic != null && dynamic.needed().stream().anyMatch(wanted)) {
          files.add(file);
        }
      }
      if (!files.isEmpty()) {
        packages
            .computeIfAbsent(
                owners.byRecord(found, files.getFirst()).name(), _ -> new ArrayList<>())
            .addAll(files);
      }
    }
    return packages;
  }
}
