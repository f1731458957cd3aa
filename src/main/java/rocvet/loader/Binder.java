package rocvet.loader;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rocvet.binary.Relocations;
import rocvet.binary.SymbolReference;
import rocvet.binary.SymbolTable;
import rocvet.binary.SymbolVersions;
import rocvet.facts.MissingVersion;
import rocvet.facts.UndefinedSymbol;
import rocvet.facts.Version;

/** Checks one object's versions and symbols against the scope that it was loaded in. */
final class Binder {
  private final Mapped mapped;
  private final Symbols own;
  private final List<Symbols> scope = new ArrayList<>();
  private final Set<Symbols> providers = new HashSet<>();

  /** What one object lacks. */
  record Faults(List<MissingVersion> versions, List<UndefinedSymbol> symbols) {}

  private Binder(Mapped mapped) {
    this.mapped = mapped;
    this.own = mapped.object().symbols();
    for (Mapped member : mapped.scope()) {
      scope.add(member.object().symbols());
    }
  }

  /** Leaves files of the object's scope open, to be released by the caller. */
  static Faults bind(Mapped mapped) {
    Binder binder = new Binder(mapped);
    try {
      return new Faults(binder.missingVersions(), binder.undefinedSymbols());
    } catch (IOException e) {
      binder.own.fail(e);
      return new Faults(List.of(), List.of());
    }
  }

  /** glibc's _dl_check_map_versions. A library that is missing has been reported as such. */
  private List<MissingVersion> missingVersions() throws IOException {
    List<MissingVersion> missing = new ArrayList<>();
    for (SymbolVersions.Need need : own.table().versions().needs()) {
      Mapped library = named(need.library());
      SymbolVersions offered = library == null ? null : library.object().symbols().versions();
      if (library != null && offered != null && !offered.satisfies(need)) {
        String newest = newest(offered.definitions(), need.name());
        missing.add(
            new MissingVersion(need.name(), mapped.path(), need.library(), library.path(), newest));
      }
    }
    return missing;
  }

  private @Nullable Mapped named(String name) {
    for (Mapped.Need need : mapped.needs()) {
      if (need.lookup().name().equals(name)) {
        return need.target();
      }
    }
    for (Mapped member : mapped.scope()) {
      if (name.equals(member.object().dynamic().soname())) {
        return member;
      }
    }
    return null;
  }

  private List<UndefinedSymbol> undefinedSymbols() throws IOException {
    if (own.isSatisfiedBy(scope)) {
      return List.of();
    }
    SymbolTable table = own.table();
    boolean program = mapped.object().isProgram();
    List<SymbolReference> unbound = unbound(program ? table.importsInUse() : table.imports());
    if (program) {
      scope.remove(own);
      unbound.addAll(unbound(table.copies()));
    }
    List<UndefinedSymbol> undefined =
        unbound.isEmpty() ? List.of() : inUse(unbound, table.relocations());
    if (undefined.isEmpty()) {
      own.satisfiedBy(providers);
    }
    return undefined;
  }

  private List<SymbolReference> unbound(List<SymbolReference> references) {
    Symbols[] order = scope.toArray(new Symbols[0]);
    List<SymbolReference> unbound = new ArrayList<>();
    for (SymbolReference reference : references) {
      if (!binds(reference, order)) {
        unbound.add(reference);
      }
    }
    return unbound;
  }

  /** Only whether a symbol is defined matters, not where, so the last provider is asked first. */
  private boolean binds(SymbolReference reference, Symbols[] order) {
    for (int i = 0; i < order.length; i++) {
      Symbols candidate = order[i];
      if (candidate.defines(reference)) {
        providers.add(candidate);
        System.arraycopy(order, 0, order, 1, i);
        order[0] = candidate;
        return true;
      }
    }
    return false;
  }

  private List<UndefinedSymbol> inUse(List<SymbolReference> unbound, Relocations relocations) {
    boolean bindsNow = mapped.object().dynamic().bindsNow();
    List<UndefinedSymbol> undefined = new ArrayList<>();
    for (SymbolReference reference : unbound) {
      if (relocations.uses(reference)) {
        SymbolVersions.Need version = reference.version();
        undefined.add(
            new UndefinedSymbol(
                reference.name(),
                version == null ? null : version.name(),
                version == null ? null : version.library(),
                mapped.path(),
                !bindsNow && relocations.onlyCalls(reference)));
      }
    }
    undefined.sort(Comparator.comparing(UndefinedSymbol::symbol));
    return undefined;
  }

  /** The highest of the versions that differ from the wanted one only in the number at the end. */
  private static @Nullable String newest(List<String> versions, String wanted) {
    String family = wanted.substring(0, wanted.lastIndexOf('_') + 1);
    Pattern numbered = Pattern.compile(Pattern.quote(family) + "\\d{1,9}(\\.\\d{1,9}){0,8}");
    return versions.stream()
        .filter(numbered.asMatchPredicate())
        .max(Comparator.comparing(name -> Version.of(name.substring(family.length()))))
        .orElse(null);
  }
}
