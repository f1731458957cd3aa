package rocvet.facts;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What keeps one file from loading, or from working once it has.
 *
 * @param optional whether its package is made to do without it, as with one of several back ends
 * @param needs the libraries that the file itself names
 * @param undefined the first of them, if they are very many
 * @param executableStack the libraries that it brings in and that ask for one
 * @param noStackHeader those of them that ask by having no PT_GNU_STACK, and so no flag to clear
 * @param secondRuntimes copies of a ROCm runtime that it brings in beside torch's
 * @param noexec the first file that it brings in from a noexec mount; null if there is none
 */
public record NativeModule(
    Path path,
    boolean optional,
    List<String> needs,
    List<Absent> missing,
    List<Outdated> outdated,
    List<TracedSymbol> undefined,
    List<Path> executableStack,
    List<Path> noStackHeader,
    List<NativeCode.RocmLibrary> secondRuntimes,
    @Nullable Noexec noexec) {

  /** A library whose code the kernel will not map, and the mount point that forbids it. */
  public record Noexec(Path file, Path mount) {}

  /**
   * A library that is not found, or cannot be loaded.
   *
   * @param copies files of that name in places that the loader does not try
   */
  public record Absent(Lookup lookup, List<Path> copies) {}

  /**
   * A library that is too old.
   *
   * @param better another copy that has the version; null if none was found
   */
  public record Outdated(MissingVersion need, @Nullable Path better) {}

  /** Whether the loader finds, maps and binds everything. */
  public boolean binds() {
    return missing.isEmpty() && outdated.isEmpty() && undefined.isEmpty() && noexec == null;
  }

  public boolean isSound() {
    return binds() && executableStack.isEmpty() && secondRuntimes.isEmpty();
  }

  public NativeModule asOptional() {
    return new NativeModule(
        path,
        true,
        needs,
        missing,
        outdated,
        undefined,
        executableStack,
        noStackHeader,
        secondRuntimes,
        noexec);
  }
}
