package rocvet.survey.modules;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import rocvet.binary.DynamicSection;
import rocvet.binary.ElfFile;
import rocvet.facts.Binding;
import rocvet.facts.Gap;
import rocvet.facts.LoadedObject;
import rocvet.facts.Lookup;
import rocvet.facts.MissingVersion;
import rocvet.facts.NativeCode;
import rocvet.facts.NativeModule;
import rocvet.facts.Sourced;
import rocvet.facts.UndefinedSymbol;
import rocvet.facts.Version;
import rocvet.host.BinaryFile;
import rocvet.host.Host;
import rocvet.survey.files.Gaps;
import rocvet.survey.rocm.InstallsReader;
import rocvet.tables.LibraryNames;

/** Boils what the loader did down to a module's own faults, and looks for what would mend them. */
public final class ModuleFaults {
  private static final int MOST_SYMBOLS = 20;

  private final Host host;
  private final Gaps gaps;
  private final TorchProcess process;
  private final LibraryPool pool;
  private final SymbolTracer tracer;
  private final Set<String> torchLacks = new HashSet<>();
  private final Set<String> torchRuntimes = new HashSet<>();

  public ModuleFaults(Host host, Gaps gaps, TorchProcess process, LibraryPool pool) {
    this.host = host;
    this.gaps = gaps;
    this.process = process;
    this.pool = pool;
    tracer = new SymbolTracer(process.exports(), pool);
    for (Lookup lookup : process.lookups()) {
      if (!lookup.loads()) {
        torchLacks.add(lookup.name());
      } else if (LibraryNames.isRocmRuntime(lookup.name())) {
        torchRuntimes.add(LibraryNames.stem(lookup.name()));
      }
    }
  }

  /** The faults of one of torch's own loads. */
  NativeModule ofTorch(Binding binding) {
    List<Lookup> missing = new ArrayList<>();
    for (Lookup lookup : ModuleLoader.ownMissing(binding)) {
      if (lookup.problem() == null || lookup.problem().startsWith("truncated")) {
        missing.add(lookup);
      } else {
        gaps.add(
            Gap.decisive(lookup.name() + ", which PyTorch needs", lookup.problem(), lookup.path()));
      }
    }
    return ownFaults(binding, missing, true, List.of());
  }

  /**
   * The faults of an add-on, less those that are torch's.
   *
   * @param traced whether it matters enough to find out why a symbol is undefined
   */
  NativeModule ofAddOn(Binding binding, boolean traced) {
    List<Lookup> missing = new ArrayList<>();
    for (Lookup lookup : ModuleLoader.ownMissing(binding)) {
      if (isTorchsToSupply(lookup.name())) {
        if (process.context().torch() != null) {
          gaps.add(
              Gap.minor(
                  "whether PyTorch's add-ons will load",
                  "PyTorch's own libraries could not be read",
                  process.context().torch().resolve("lib")));
        }
      } else if (!torchLacks.contains(lookup.name())) {
        missing.add(lookup);
      }
    }
    List<NativeCode.RocmLibrary> second = new ArrayList<>();
    Set<Path> fresh = ModuleLoader.fresh(binding);
    for (Lookup lookup : binding.libraries()) {
      if (lookup.path() != null
          && fresh.contains(lookup.path())
          && torchRuntimes.contains(LibraryNames.stem(lookup.name()))) {
        second.add(rocmLibrary(lookup.path(), String.valueOf(lookup.via())));
      }
    }
    return ownFaults(binding, missing, traced, second);
  }

  /**
   * Every fault of a file and of all that it needs, whoever's it is.
   *
   * @param unpacked whether the file is a temporary copy, so that its mount says nothing
   */
  public NativeModule whole(Binding binding, List<Path> nearby, boolean unpacked) {
    List<Path> stacks = wantingExecutableStack(binding, _ -> true);
    return new NativeModule(
        binding.file(),
        false,
        needs(binding),
        binding.missingLibraries().stream().map(this::absent).toList(),
        binding.missingVersions().stream().map(this::outdated).toList(),
        tracer.trace(binding, binding.undefined(), nearby),
        stacks,
        withoutStackHeader(stacks),
        ofAddOn(binding, false).secondRuntimes(),
        unpacked ? null : noexec(binding.objects().stream().map(LoadedObject::path).toList()));
  }

  public NativeCode.RocmLibrary rocmLibrary(Path file, String via) {
    Path torch = process.context().torch();
    boolean shipped =
        torch != null
            && (host.real(file).startsWith(host.real(torch))
                || process.supply().stream().anyMatch(file::startsWith));
    Optional<Version> release =
        shipped ? process.rocm() : InstallsReader.releaseOf(host, file).map(Sourced::value);
    return new NativeCode.RocmLibrary(file, via, release.map(Version::series).orElse(null));
  }

  /** With no torch, or one that lacks its own files, the add-on is not to blame. */
  private boolean isTorchsToSupply(String name) {
    return LibraryNames.isInEveryTorch(name)
        || (LibraryNames.isTorch(name)
            && name.endsWith(".so")
            && (process.context().torch() == null
                || (LibraryNames.isCuda(name) ? process.isCuda() : process.hip().isPresent())));
  }

  private NativeModule ownFaults(
      Binding binding, List<Lookup> missing, boolean traced, List<NativeCode.RocmLibrary> second) {
    Set<Path> fresh = ModuleLoader.fresh(binding);
    List<NativeModule.Outdated> outdated = new ArrayList<>();
    Set<String> versions = new HashSet<>();
    for (MissingVersion need : binding.missingVersions()) {
      if (fresh.contains(need.neededBy()) && versions.add(need.version())) {
        outdated.add(outdated(need));
      }
    }
    List<UndefinedSymbol> undefined = new ArrayList<>();
    for (UndefinedSymbol symbol :
        binding.isComplete() ? binding.undefined() : List.<UndefinedSymbol>of()) {
      if (undefined.size() < MOST_SYMBOLS
          && fresh.contains(symbol.neededBy())
          && !versions.contains(symbol.version())) {
        undefined.add(symbol);
      }
    }
    List<Path> stacks = wantingExecutableStack(binding, LoadedObject::fresh);
    return new NativeModule(
        binding.file(),
        false,
        needs(binding),
        missing.isEmpty() ? List.of() : missing.stream().map(this::absent).toList(),
        List.copyOf(outdated),
        traced || undefined.isEmpty()
            ? tracer.trace(binding, undefined, List.of())
            : SymbolTracer.untraced(undefined),
        stacks,
        withoutStackHeader(stacks),
        List.copyOf(second),
        noexec(fresh));
  }

  private static List<Path> wantingExecutableStack(Binding binding, Predicate<LoadedObject> among) {
    List<Path> wanting = new ArrayList<>();
    for (LoadedObject object : binding.objects()) {
      if (object.executableStack() && among.test(object)) {
        wanting.add(object.path());
      }
    }
    return List.copyOf(wanting);
  }

  private NativeModule.@Nullable Noexec noexec(Collection<Path> files) {
    for (Path file : files) {
      Path mount = process.exports().noexecMount(file);
      if (mount != null) {
        return new NativeModule.Noexec(file, mount);
      }
    }
    return null;
  }

  private List<Path> withoutStackHeader(List<Path> libraries) {
    List<Path> found = new ArrayList<>();
    for (Path library : libraries) {
      try (BinaryFile file = host.open(library)) {
        if (new ElfFile(file).segment(ElfFile.PT_GNU_STACK).isEmpty()) {
          found.add(library);
        }
      } catch (IOException e) {
        // It was read a moment ago, and a repair reads it again and says what is wrong.
      }
    }
    return List.copyOf(found);
  }

  private List<String> needs(Binding binding) {
    DynamicSection dynamic = process.exports().dynamic(binding.file());
    return dynamic == null ? List.of() : dynamic.needed();
  }

  private NativeModule.Absent absent(Lookup lookup) {
    return new NativeModule.Absent(
        lookup, lookup.path() == null ? pool.named(lookup.name()) : List.of());
  }

  /** A library exports each of its versions as a symbol too. */
  private NativeModule.Outdated outdated(MissingVersion need) {
    List<Path> copies =
        process
            .exports()
            .providers(List.of(need.version()), pool.named(need.library()))
            .getOrDefault(need.version(), List.of());
    return new NativeModule.Outdated(need, copies.isEmpty() ? null : copies.getFirst());
  }
}
