package rocvet.facts;

import java.nio.file.Path;
import java.util.List;

/**
 * What the dynamic loader makes of one file and all that it needs. The faults of libraries that
 * were loaded before are included, each with the file that has it.
 *
 * @param libraries breadth first, each name once; the file itself is not among them
 * @param objects the file, and then every library that could be loaded for it
 */
public record Binding(
    Path file,
    List<Lookup> libraries,
    List<LoadedObject> objects,
    List<MissingVersion> missingVersions,
    List<UndefinedSymbol> undefined) {

  /** The libraries that are not found or cannot be loaded. */
  public List<Lookup> missingLibraries() {
    return libraries.stream().filter(lookup -> !lookup.loads()).toList();
  }

  /** Whether every library was found and read. If not, any undefined symbol may be in those. */
  public boolean isComplete() {
    for (Lookup lookup : libraries) {
      if (!lookup.loads()) {
        return false;
      }
    }
    for (LoadedObject object : objects) {
      if (object.problem() != null) {
        return false;
      }
    }
    return true;
  }

  /** Whether nothing at all is missing. */
  public boolean binds() {
    return isComplete() && missingVersions.isEmpty() && undefined.isEmpty();
  }
}
