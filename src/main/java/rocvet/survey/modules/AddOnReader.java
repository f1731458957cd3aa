package rocvet.survey.modules;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import rocvet.binary.DeviceCodeReader;
import rocvet.binary.DynamicSection;
import rocvet.binary.ElfFile;
import rocvet.facts.Binding;
import rocvet.facts.DeviceCode;
import rocvet.facts.Lookup;
import rocvet.facts.NativeModule;
import rocvet.facts.NativePackage;
import rocvet.facts.PythonPackage;
import rocvet.host.BinaryFile;
import rocvet.host.Host;
import rocvet.loader.Exports;
import rocvet.survey.files.Gaps;
import rocvet.tables.LibraryNames;
import rocvet.tables.RocmRoute;

/** Loads the files of one package that Python would, and tells its faults from spare back ends. */
final class AddOnReader {
  private final Host host;
  private final Gaps gaps;
  private final TorchProcess process;
  private final Exports exports;
  private final ModuleLoader loader;
  private final ModuleFaults faults;
  private final FileOwners owners;

  /**
   * A file that nothing else in its package needs, and so something that Python code loads.
   *
   * @param certain whether it is a Python module or a library of torch operators, and not merely a
   *     library that the package may load
   */
  private record LoadAttempt(Binding binding, NativeModule module, boolean certain) {
    boolean links(Predicate<String> library) {
      return AddOnReader.links(binding, library);
    }

    boolean lacks(Predicate<String> library) {
      return module.missing().stream().anyMatch(absent -> library.test(absent.lookup().name()));
    }

    /** Its path without numbers, which builds for several versions of something share. */
    String series() {
      return module.path().toString().replaceAll("[0-9]+", "#");
    }
  }

  AddOnReader(
      Host host, Gaps gaps, TorchProcess process, ModuleLoader loader, ModuleFaults faults) {
    this.host = host;
    this.gaps = gaps;
    this.process = process;
    this.exports = process.exports();
    this.loader = loader;
    this.faults = faults;
    owners = new FileOwners(host, process.context().roots());
  }

  /** Null if it has nothing that Python loads. */
  @Nullable NativePackage read(PackageFiles found) {
    List<LoadAttempt> all = loadEach(found);
    List<NativeModule> troubled = new ArrayList<>();
    Set<Path> withHip = new LinkedHashSet<>();
    boolean related = false;
    int count = 0;
    for (LoadAttempt attempt : all) {
      NativeModule module =
          attempt.module().isSound() ? attempt.module() : moduleToReport(attempt, all, found);
      if (module == null) {
        continue;
      }
      if (!module.binds() && module.noexec() == null && RocmRoute.runsUncompiled(found.name())) {
        module = module.asOptional();
      }
      count++;
      related = related || (!module.optional() && attempt.links(LibraryNames::isTorchOrGpu));
      if (!module.isSound()) {
        troubled.add(module);
      }
      if (!module.optional() && process.hip().isPresent() && attempt.links(LibraryNames::isRocm)) {
        withHip.addAll(ModuleLoader.fresh(attempt.binding()));
      }
    }
    if (count == 0) {
      return null;
    }
    List<DeviceCode> kernels = kernels(found, withHip);
    Path nvidiaCode = troubled.isEmpty() ? nvidiaCode(found, all) : null;
    FileOwners.Owner owner =
        !troubled.isEmpty()
            ? owners.byRecord(found, troubled.getFirst().path())
            : kernels.isEmpty()
                ? owners.byName(found)
                : owners.byRecord(found, kernels.getFirst().source());
    return new NativePackage(
        owner.name(),
        owner.version(),
        troubled.isEmpty() && kernels.isEmpty() ? null : owners.origin(owner),
        found.top(),
        related,
        count,
        List.copyOf(troubled),
        kernels,
        nvidiaCode);
  }

  /**
   * A build that links CUDA's runtime statically loads anywhere, and fails only when it is used.
   */
  private @Nullable Path nvidiaCode(PackageFiles found, List<LoadAttempt> all) {
    if (process.hip().isEmpty()
        || !RocmRoute.isKnown(PythonPackage.normalName(found.name()))
        || all.stream().anyMatch(attempt -> attempt.links(LibraryNames::isRocm))) {
      return null;
    }
    for (LoadAttempt attempt : all) {
      for (Path path : ModuleLoader.fresh(attempt.binding())) {
        try (BinaryFile file = host.open(path)) {
          if (new ElfFile(file).section(".nv_fatbin").isPresent()) {
            return path;
          }
        } catch (IOException e) {
          // The loader needs no sections, so a file without them is sound.
        }
      }
    }
    return null;
  }

  private List<LoadAttempt> loadEach(PackageFiles found) {
    Set<String> needed = new HashSet<>();
    for (Path file : found.files()) {
      DynamicSection dynamic = exports.dynamic(file);
      needed.addAll(dynamic == null ? List.of() : dynamic.needed());
    }
    List<LoadAttempt> all = new ArrayList<>();
    for (Path file : found.files()) {
      String name = LibraryNames.of(file);
      DynamicSection dynamic = exports.dynamic(file);
      boolean tagged = name.contains(".cpython-") || name.endsWith(".abi3.so");
      boolean module = tagged || exports.isPythonModule(file);
      if (process.context().ignores(name) || (!module && isNoEntryPoint(file, dynamic, needed))) {
        continue;
      }
      try {
        Binding binding = loader.load(file, found.top(), found.files());
        boolean certain =
            module
                || (dynamic != null && dynamic.needed().stream().anyMatch(LibraryNames::isTorch));
        all.add(
            new LoadAttempt(binding, faults.ofAddOn(binding, isWorthTracing(binding)), certain));
      } catch (IOException e) {
        if (tagged) {
          gaps.minor("a native module of " + found.name(), e, file);
        }
      }
    }
    return all;
  }

  /** A module can use torch's symbols and name none of its libraries. */
  private static boolean isWorthTracing(Binding binding) {
    return !binding.undefined().isEmpty()
        && (links(binding, LibraryNames::isTorchOrGpu)
            || (binding.isComplete()
                && binding.undefined().stream()
                    .anyMatch(symbol -> MangledName.of(symbol.symbol()).isTorchs())));
  }

  private static boolean links(Binding binding, Predicate<String> library) {
    for (Lookup lookup : binding.libraries()) {
      if (library.test(lookup.name())) {
        return true;
      }
    }
    return false;
  }

  /** A dependency is judged with the file that needs it, whose RPATH it may rely on. */
  private static boolean isNoEntryPoint(
      Path file, @Nullable DynamicSection dynamic, Set<String> needed) {
    String name = LibraryNames.of(file);
    return dynamic == null
        || needed.contains(name)
        || needed.contains(dynamic.soname())
        || file.toString().contains(".libs/")
        || LibraryNames.isTorchOrGpu(name);
  }

  /** The module, as optional if its package can do without it, or null if it is of no interest. */
  private @Nullable NativeModule moduleToReport(
      LoadAttempt attempt, List<LoadAttempt> all, PackageFiles found) {
    NativeModule module = attempt.module();
    List<LoadAttempt> working =
        all.stream().filter(other -> other.module().binds() && !other.equals(attempt)).toList();
    boolean hasRocm = working.stream().anyMatch(other -> other.links(LibraryNames::isRocm));
    if (hasRocm && attempt.lacks(LibraryNames::isCuda)) {
      return null;
    }
    if (!module.missing().isEmpty()) {
      String series = attempt.series();
      List<LoadAttempt> alike =
          all.stream().filter(other -> other.series().equals(series)).toList();
      if (alike.stream().anyMatch(working::contains)) {
        return null;
      }
      if (alike.size() > 1 && !attempt.lacks(LibraryNames::isTorchOrGpu)) {
        return attempt.equals(alike.getLast()) ? module.asOptional() : null;
      }
    }
    if (attempt.certain() || working.isEmpty()) {
      return module;
    }
    // The builds of these packages are named for one GPU back end, which is why they are installed.
    if (!hasRocm
        && attempt.lacks(LibraryNames::isTorchOrGpu)
        && RocmRoute.isKnown(PythonPackage.normalName(found.name()))) {
      return module;
    }
    if (!attempt.links(LibraryNames::isRocm)) {
      return null;
    }
    // With a ROCm torch, a ROCm library that the package asks for by name is no spare.
    String name = LibraryNames.stem(LibraryNames.of(module.path()));
    return process.hip().isPresent()
            && module.missing().isEmpty()
            && ManualLoading.anywhereIn(host, found.top(), source -> source.contains(name))
        ? module
        : module.asOptional();
  }

  private List<DeviceCode> kernels(PackageFiles found, Set<Path> files) {
    List<DeviceCode> kernels = new ArrayList<>();
    for (Path file : files) {
      try {
        if (file.startsWith(found.top())) {
          DeviceCodeReader.read(host, file)
              .filter(code -> code.packed() || code.unitCount() > 0)
              .ifPresent(kernels::add);
        }
      } catch (IOException e) {
        gaps.minor("the kernels of " + found.name(), e, file);
      }
    }
    return List.copyOf(kernels);
  }
}
