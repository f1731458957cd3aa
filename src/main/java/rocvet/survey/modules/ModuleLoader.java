package rocvet.survey.modules;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Binding;
import rocvet.facts.LoadedObject;
import rocvet.facts.Lookup;
import rocvet.facts.UndefinedSymbol;
import rocvet.host.Host;
import rocvet.host.LibraryWalk;
import rocvet.loader.LinkMap;
import rocvet.tables.LibraryNames;

/** Loads one file into a process that has torch, with whatever its package loads first. */
public record ModuleLoader(Host host, TorchProcess process, LibraryPool pool) {
  /**
   * Binds the file, and where that fails, again after what its package would have loaded.
   *
   * @param top the folder of its package; null if it is in none
   * @param siblings the other files that the package may have loaded before
   */
  public Binding load(Path file, @Nullable Path top, List<Path> siblings) throws IOException {
    Binding plain = tidy(process.map().inspect(file));
    if (top == null || !hasOwnFault(plain)) {
      return plain;
    }
    ManualLoading hand = ManualLoading.of(host, top, file);
    List<Path> offered = new ArrayList<>(broughtInBy(siblings, file));
    if (hand.preloads()) {
      offered.addAll(siblings);
      // NVIDIA's libraries may be left from an earlier torch, and would make nothing work.
      pool.inPackages().stream()
          .filter(other -> process.isCuda() || !LibraryNames.isCuda(LibraryNames.of(other)))
          .forEach(offered::add);
    } else {
      List<String> lacking = plain.missingLibraries().stream().map(Lookup::name).toList();
      for (PackageFiles holder : pool.packages()) {
        if (holder.files().stream().map(LibraryNames::of).anyMatch(lacking::contains)
            && loadsFirst(top, holder)) {
          offered.addAll(holder.files());
        }
      }
    }
    Path folder = file.resolveSibling(".").normalize();
    if (LibraryNames.of(folder).endsWith(".libs")) {
      offered.addAll(host.children(folder, LibraryWalk::isLibraryName));
    }
    List<Path> first = new ArrayList<>(process.map().preloadsFor(file, offered));
    Binding helped = first.isEmpty() ? plain : bindAfter(first, hand.global(), file);
    if (hand.global() && helped.isComplete() && !helped.undefined().isEmpty()) {
      List<String> names = helped.undefined().stream().map(UndefinedSymbol::symbol).toList();
      offered.addAll(siblings);
      for (List<Path> providers : process.exports().providers(names, offered).values()) {
        if (!first.contains(providers.getFirst())) {
          first.add(providers.getFirst());
        }
      }
      return bindAfter(first, true, file);
    }
    return helped;
  }

  /** Whether something is amiss in what this load brought in, and not only in torch. */
  private static boolean hasOwnFault(Binding binding) {
    return !ownMissing(binding).isEmpty()
        || (binding.isComplete() && !binding.undefined().isEmpty());
  }

  /** The libraries that are missing for what this load brought in. */
  static List<Lookup> ownMissing(Binding binding) {
    if (binding.isComplete()) {
      return List.of();
    }
    Set<Path> fresh = fresh(binding);
    return binding.missingLibraries().stream()
        .filter(lookup -> fresh.contains(lookup.neededBy()))
        .toList();
  }

  /** A package opens its own libraries by hand, and another's by importing it. */
  private boolean loadsFirst(Path top, PackageFiles holder) {
    if (holder.top().equals(top)) {
      return ManualLoading.anywhereIn(host, top, ManualLoading::opensLibraries);
    }
    Pattern imports =
        Pattern.compile("(?m)^\\s*(?:import|from) +" + Pattern.quote(holder.name()) + "\\b");
    return !holder.isSupply() && ManualLoading.anywhereIn(host, top, imports.asPredicate());
  }

  static Set<Path> fresh(Binding binding) {
    Set<Path> fresh = new LinkedHashSet<>();
    for (LoadedObject object : binding.objects()) {
      if (object.fresh()) {
        fresh.add(object.path());
      }
    }
    return fresh;
  }

  /** The libraries that another module's RPATH finds, and that stay for those imported later. */
  private Set<Path> broughtInBy(List<Path> siblings, Path file) {
    Set<Path> files = new LinkedHashSet<>();
    for (Path sibling : siblings) {
      if (!sibling.equals(file) && process.exports().isPythonModule(sibling)) {
        try {
          process.map().fork().open(sibling, false).stream()
              .flatMap(lookup -> Stream.ofNullable(lookup.path()))
              .forEach(files::add);
        } catch (IOException e) {
          // It is reported when its own turn comes.
        }
      }
    }
    return files;
  }

  private Binding bindAfter(List<Path> first, boolean global, Path file) throws IOException {
    LinkMap map = process.map().fork();
    Set<Path> brought = new HashSet<>();
    for (Path library : first) {
      try {
        brought.addAll(fresh(map.bind(library, global)));
      } catch (IOException e) {
        // Then the module's own lookup of it fails, and says so.
      }
    }
    Binding binding = tidy(map.bind(file, false));
    // What the package loads by hand is its own to answer for.
    List<LoadedObject> objects =
        binding.objects().stream()
            .map(
                object ->
                    new LoadedObject(
                        object.path(),
                        object.soname(),
                        object.fresh() || brought.contains(object.path()),
                        object.executableStack(),
                        object.problem()))
            .toList();
    return new Binding(
        binding.file(),
        binding.libraries(),
        objects,
        binding.missingVersions(),
        binding.undefined());
  }

  /** Leaves Python's own symbols to an interpreter that cannot be read. */
  public Binding tidy(Binding binding) {
    if (binding.undefined().isEmpty() || process.definesPython()) {
      return binding;
    }
    return new Binding(
        binding.file(),
        binding.libraries(),
        binding.objects(),
        binding.missingVersions(),
        binding.undefined().stream()
            .filter(symbol -> !MangledName.isPythons(symbol.symbol()))
            .toList());
  }
}
