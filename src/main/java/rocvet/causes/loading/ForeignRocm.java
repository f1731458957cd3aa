package rocvet.causes.loading;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.causes.CauseContext;
import rocvet.facts.HipVersions;
import rocvet.facts.Lookup;
import rocvet.facts.NativeCode.RocmLibrary;
import rocvet.facts.Variables;
import rocvet.facts.Version;
import rocvet.findings.Action;
import rocvet.findings.Remedy;
import rocvet.tables.KnownVariable;
import rocvet.tables.LibraryNames;
import rocvet.text.Words;

/**
 * All that variables bring into torch's process from another ROCm. Its libraries and kernel files
 * may work together where a part of them fails, so they are removed together.
 */
final class ForeignRocm {
  private final CauseContext context;
  private final List<RocmLibrary> libraries;
  private final Map<String, Action> changes = new LinkedHashMap<>();

  /** The two that clash are either copies of one runtime, or of different releases. */
  ForeignRocm(
      CauseContext context, List<RocmLibrary> loaded, List<RocmLibrary> clash, boolean copies) {
    this.context = context;
    libraries = foreign(loaded, clash, copies);
    // LD_PRELOAD may also name libraries of that ROCm which torch itself never loads.
    filter(
        Lookup.PRELOAD,
        "[: ]",
        entry ->
            libraries.stream().anyMatch(library -> library.path().normalize().endsWith(entry))
                || (isBeside(entry.getParent()) && isSwappedByMistake(LibraryNames.of(entry))));
    filter(
        Lookup.LIBRARY_PATH,
        ":",
        entry ->
            libraries.stream()
                .anyMatch(
                    library ->
                        library.via().equals(Lookup.LIBRARY_PATH)
                            && folder(library).endsWith(entry)));
    if (!changes.isEmpty()) {
      for (KnownVariable known : KnownVariable.ALL) {
        if (known.role().isPath() && known.role() != KnownVariable.Role.SDK_PATH) {
          filter(known.name(), ":", this::holdsItsFiles);
        }
      }
    }
  }

  /** A library's release, which some sources give as HIP's own version. */
  static Optional<Version> release(RocmLibrary library) {
    return Optional.ofNullable(library.release()).map(HipVersions::release);
  }

  /** The variables that bring it in; empty if none does. */
  List<String> variables() {
    return List.copyOf(changes.keySet());
  }

  /** It has no actions: the loader has read its variables before any hook could change them. */
  Remedy removal() {
    return Remedy.of(
        "Remove the other ROCm from "
            + Words.and(variables())
            + " before Python starts."
            + (libraries.size() > 1 || changes.size() > 1
                ? " Make all of these changes together: removing only a part can make things worse."
                : "")
            + variables().stream().map(context::whereSet).distinct().collect(Collectors.joining()),
        changes.values().stream().map(Action::command).toList());
  }

  /** The strangers among the two, the others from their ROCm, and other releases' preloads. */
  private List<RocmLibrary> foreign(
      List<RocmLibrary> loaded, List<RocmLibrary> clash, boolean copies) {
    Optional<Version> own = context.facts().toolkit().map(HipVersions::release);
    List<RocmLibrary> seeds = new ArrayList<>();
    for (RocmLibrary library : loaded) {
      boolean stranger = clash.contains(library) && (copies || !release(library).equals(own));
      boolean otherRelease =
          release(library).isPresent()
              && !release(library).equals(own)
              && !LibraryNames.of(library.path()).startsWith("librccl");
      if (library.via().equals(Lookup.PRELOAD) && (stranger || otherRelease)) {
        seeds.add(library);
      }
    }
    if (seeds.isEmpty()) {
      clash.stream()
          .filter(library -> library.via().equals(Lookup.LIBRARY_PATH))
          .filter(library -> copies || !release(library).equals(own))
          .min(Comparator.comparing(library -> release(library).equals(own)))
          .ifPresent(seeds::add);
    }
    return loaded.stream()
        .filter(library -> List.of(Lookup.PRELOAD, Lookup.LIBRARY_PATH).contains(library.via()))
        .filter(
            library ->
                seeds.stream()
                    .anyMatch(
                        seed ->
                            folder(seed).equals(folder(library))
                                || (release(seed).isPresent()
                                    && !release(seed).equals(own)
                                    && release(seed).equals(release(library)))))
        .toList();
  }

  /** On WSL, the system's HSA runtime is preloaded on purpose. */
  private boolean isSwappedByMistake(String name) {
    return LibraryNames.isRocm(name)
        && (context.facts().platform().wsl() == null
            || !(name.startsWith("libhsa") || name.startsWith("librocdxg")));
  }

  private boolean isBeside(@Nullable Path folder) {
    return libraries.stream().anyMatch(library -> folder(library).equals(folder));
  }

  private boolean holdsItsFiles(Path entry) {
    List<Version> releases =
        context.variables().folders().entrySet().stream()
            .filter(folder -> Path.of(folder.getKey()).normalize().equals(entry))
            .map(Map.Entry::getValue)
            .map(Variables.Folder::rocm)
            .flatMap(Stream::ofNullable)
            .map(HipVersions::release)
            .toList();
    return libraries.stream()
        .anyMatch(
            library ->
                entry.startsWith(folder(library))
                    || release(library).filter(releases::contains).isPresent());
  }

  private void filter(String name, String separator, Predicate<Path> isForeign) {
    List<String> entries =
        Stream.of(context.variables().get(name).orElse("").split(separator, -1))
            .filter(entry -> !entry.isEmpty())
            .toList();
    List<String> rest =
        entries.stream().filter(entry -> !isForeign.test(Path.of(entry).normalize())).toList();
    if (rest.size() < entries.size()) {
      changes.put(name, Action.VariableChange.toRest(name, String.join(":", rest)));
    }
  }

  private static Path folder(RocmLibrary library) {
    return library.path().resolveSibling("").normalize();
  }
}
