package rocvet.facts;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a bug report is expected to tell, and no cause needs. Null is unknown or absent.
 *
 * @param taken when the machine was read, in UTC, as ISO 8601 writes it
 * @param gcc the first line of its --version; likewise clang and cmake
 * @param miopen the version of the MIOpen that torch loads
 * @param packages versions by name, of the packages that torch's own report lists
 */
public record Inventory(
    @Nullable String taken,
    @Nullable String cpu,
    @Nullable Integer cpuThreads,
    @Nullable String gcc,
    @Nullable String clang,
    @Nullable String cmake,
    @Nullable String miopen,
    @Nullable Boolean torchDebug,
    @Nullable String torchCommit,
    Map<String, String> packages) {

  public static final Inventory UNKNOWN =
      new Inventory(null, null, null, null, null, null, null, null, null, Map.of());
}
