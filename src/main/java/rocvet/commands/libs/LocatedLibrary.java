package rocvet.commands.libs;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Lookup;
import rocvet.facts.Torch;
import rocvet.facts.Version;

/**
 * Every copy of a library, and what torch makes of its name.
 *
 * @param name as it was asked for, with "lib" and ".so" filled in
 * @param python the environment; null if there is none
 * @param torch its version; null if there is none
 * @param backend null likewise
 * @param choice the loader's answer to torch
 * @param atImport whether importing torch loads it; if not, the choice is what dlopen would give
 * @param wantedBy for each package that needs it, the files that do
 */
record LocatedLibrary(
    String name,
    @Nullable Path python,
    @Nullable String torch,
    Torch.@Nullable Backend backend,
    List<Copy> copies,
    Lookup choice,
    boolean atImport,
    Map<String, List<Path>> wantedBy) {

  /**
   * One file, however many links lead to it.
   *
   * @param version from its real name, or else from its SONAME
   * @param rocm the ROCm release that it belongs to, if any
   * @param problem why the loader would not take it; null if it would
   */
  record Copy(
      Path path,
      @Nullable String version,
      @Nullable Version rocm,
      boolean chosen,
      @Nullable String problem) {}
}
