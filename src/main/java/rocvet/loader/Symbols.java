package rocvet.loader;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rocvet.binary.DynamicTables;
import rocvet.binary.SymbolReference;
import rocvet.binary.SymbolTable;
import rocvet.binary.SymbolVersions;
import rocvet.host.Host;
import rocvet.host.IoErrors;

/**
 * The symbols of one file, read when they are first asked for. A table that turns out to be damaged
 * counts as empty from then on, and {@link #problem} says why.
 */
final class Symbols {
  private final Host host;
  private final Path path;
  private final DynamicTables tables;
  private @Nullable SymbolTable table;
  private @Nullable String problem;
  private @Nullable Set<Symbols> sufficient;

  Symbols(Host host, Path path, DynamicTables tables) {
    this.host = host;
    this.path = path;
    this.tables = tables;
  }

  SymbolTable table() throws IOException {
    if (problem != null) {
      throw new IOException(problem);
    }
    if (table == null) {
      table = SymbolTable.open(host, path, tables);
    }
    return table;
  }

  boolean defines(SymbolReference reference) {
    try {
      return problem == null && table().defines(reference);
    } catch (IOException e) {
      fail(e);
      return false;
    }
  }

  /** Null if they cannot be read. */
  @Nullable SymbolVersions versions() {
    try {
      return table().versions();
    } catch (IOException e) {
      fail(e);
      return null;
    }
  }

  /** Whether it is known to bind in this scope. A hundred modules may share one vendored BLAS. */
  boolean isSatisfiedBy(List<Symbols> scope) {
    return sufficient != null && scope.containsAll(sufficient);
  }

  /** Notes that these files together define all that this one imports. */
  void satisfiedBy(Set<Symbols> providers) {
    sufficient = providers;
  }

  void fail(IOException failure) {
    if (problem == null) {
      problem = IoErrors.describe(failure);
    }
  }

  @Nullable String problem() {
    return problem;
  }

  /** Drops what was read too, after a search through many files that are not loaded. */
  void forget() {
    release();
    table = null;
  }

  /** Gives the file descriptor back, and keeps what was read. */
  void release() {
    try {
      if (table != null) {
        table.close();
      }
    } catch (IOException e) {
      fail(e);
    }
  }
}
