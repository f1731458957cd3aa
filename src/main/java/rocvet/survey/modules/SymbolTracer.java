package rocvet.survey.modules;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.binary.DynamicSection;
import rocvet.facts.Binding;
import rocvet.facts.LoadedObject;
import rocvet.facts.TracedSymbol;
import rocvet.facts.TracedSymbol.Reason;
import rocvet.facts.UndefinedSymbol;
import rocvet.host.Demangler;
import rocvet.loader.Exports;
import rocvet.tables.LibraryNames;

/** Finds out why symbols are undefined. It reads whole symbol tables, so it is only for faults. */
final class SymbolTracer {

  /** The similar names that are tried for each undefined symbol. */
  private static final int MOST_SIMILAR = 64;

  private final Exports exports;
  private final LibraryPool pool;
  private final Map<Path, List<String>> exported = new HashMap<>();

  SymbolTracer(Exports exports, LibraryPool pool) {
    this.exports = exports;
    this.pool = pool;
  }

  /** With no explanation, and so at no cost. */
  static List<TracedSymbol> untraced(List<UndefinedSymbol> symbols) {
    return symbols.stream()
        .map(symbol -> new TracedSymbol(symbol, symbol.symbol(), Reason.UNKNOWN, null, null))
        .toList();
  }

  /**
   * @param nearby libraries to try as providers before all others
   */
  List<TracedSymbol> trace(Binding binding, List<UndefinedSymbol> symbols, List<Path> nearby) {
    if (symbols.isEmpty()) {
      return List.of();
    }
    List<Path> loaded = binding.objects().stream().map(LoadedObject::path).toList();
    List<Path> candidates = new ArrayList<>(nearby);
    candidates.addAll(pool.all());
    Map<String, List<Path>> providers =
        exports.providers(symbols.stream().map(UndefinedSymbol::symbol).toList(), candidates);
    Set<String> stems = new HashSet<>();
    loaded.forEach(file -> stems.add(LibraryNames.stem(LibraryNames.of(file))));
    List<TracedSymbol> traced = new ArrayList<>();
    for (UndefinedSymbol symbol : symbols) {
      traced.add(
          explain(symbol, providers.getOrDefault(symbol.symbol(), List.of()), stems, binding));
    }
    return traced;
  }

  private TracedSymbol explain(
      UndefinedSymbol symbol, List<Path> providers, Set<String> stems, Binding binding) {
    MangledName name = MangledName.of(symbol.symbol());
    String readable = Demangler.demangle(symbol.symbol());
    List<Path> loaded = binding.objects().stream().map(LoadedObject::path).toList();
    boolean linksHip =
        stems.stream().anyMatch(LibraryNames::isRocm) && needsRocm(symbol.neededBy());
    if (MangledName.isPythons(symbol.symbol())) {
      return new TracedSymbol(symbol, readable, Reason.OTHER_PYTHON, null, null);
    }
    // Another copy of a library that is loaded already cannot be linked as well.
    for (Path provider : providers) {
      if (!stems.contains(LibraryNames.stem(LibraryNames.of(provider))) && !name.isCudas()) {
        return new TracedSymbol(symbol, readable, Reason.NOT_LINKED, provider, null);
      }
    }
    if (!binding.isComplete()) {
      return new TracedSymbol(symbol, readable, Reason.FOLLOWS, null, null);
    }
    if (name.isCudas() || (name.isTorchsCuda() && !linksHip && !stems.contains("libc10_cuda"))) {
      return new TracedSymbol(symbol, readable, Reason.CUDA, null, null);
    }
    boolean torchs = name.isTorchs() && !LibraryNames.isTorch(LibraryNames.of(symbol.neededBy()));
    TracedSymbol similar = similar(symbol, name, readable, loaded, torchs);
    if (similar != null) {
      return similar;
    }
    if (torchs) {
      return new TracedSymbol(symbol, readable, Reason.OTHER_TORCH, null, null);
    }
    Path owner = owner(symbol, name, providers, loaded);
    if (owner != null && !owner.equals(symbol.neededBy())) {
      return new TracedSymbol(symbol, readable, Reason.OTHER_VERSION, owner, null);
    }
    // A module that hides its own symbols shows no namespace, but then no library has it either.
    boolean own = owner != null || !name.scopes().isEmpty();
    Reason reason = own ? Reason.NOT_COMPILED : Reason.UNKNOWN;
    return new TracedSymbol(symbol, readable, reason, null, null);
  }

  /** A function of the same name: for the other string ABI, or else with other parameters. */
  private @Nullable TracedSymbol similar(
      UndefinedSymbol symbol,
      MangledName name,
      String readable,
      List<Path> loaded,
      boolean torchs) {
    TracedSymbol overload = null;
    for (Path file : name.scopes().isEmpty() ? List.<Path>of() : loaded) {
      for (String other : starting(file, name.start())) {
        String similar = Demangler.demangle(other);
        if (other.contains("cxx11") != symbol.symbol().contains("cxx11")
            && MangledName.withoutAbi(similar).equals(MangledName.withoutAbi(readable))) {
          return new TracedSymbol(symbol, readable, Reason.OTHER_ABI, file, similar);
        }
        if (overload == null && !file.equals(symbol.neededBy()) && isOverload(readable, similar)) {
          Reason reason = torchs ? Reason.OTHER_TORCH : Reason.OTHER_VERSION;
          overload = new TracedSymbol(symbol, readable, reason, file, similar);
        }
      }
    }
    return overload;
  }

  /** The loaded file that the symbol should have come from. */
  private @Nullable Path owner(
      UndefinedSymbol symbol, MangledName name, List<Path> providers, List<Path> loaded) {
    List<String> names = new ArrayList<>(providers.stream().map(LibraryNames::of).toList());
    if (symbol.library() != null) {
      names.add(symbol.library());
    }
    List<String> stems = names.stream().map(LibraryNames::stem).toList();
    for (Path file : loaded) {
      if (stems.contains(LibraryNames.stem(LibraryNames.of(file)))) {
        return file;
      }
    }
    String family = name.family();
    return family == null
        ? null
        : Stream.concat(Stream.of(symbol.neededBy()), loaded.stream())
            .filter(file -> !starting(file, family).isEmpty())
            .findFirst()
            .orElse(null);
  }

  private boolean needsRocm(Path file) {
    DynamicSection dynamic = exports.dynamic(file);
    return dynamic != null && dynamic.needed().stream().anyMatch(LibraryNames::isRocm);
  }

  private static boolean isOverload(String one, String other) {
    int end = one.indexOf('(');
    return end > 0 && other.startsWith(one.substring(0, end + 1));
  }

  private List<String> starting(Path file, String start) {
    List<String> names = exported.computeIfAbsent(file, this::read);
    int found = Collections.binarySearch(names, start);
    int from = found < 0 ? -found - 1 : found;
    int to = from;
    while (to < names.size() && to - from < MOST_SIMILAR && names.get(to).startsWith(start)) {
      to++;
    }
    return names.subList(from, to);
  }

  private List<String> read(Path file) {
    try {
      // The standard library's templates are half of most tables, and explain nothing.
      return exports.exported(file, name -> !name.startsWith("_ZNSt") && !name.startsWith("_ZSt"));
    } catch (IOException e) {
      return List.of();
    }
  }
}
