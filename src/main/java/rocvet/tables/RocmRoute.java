package rocvet.tables;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import rocvet.facts.GfxTarget;
import rocvet.facts.Version;

/**
 * One way to get an add-on that works beside a ROCm torch, and the set-ups that it serves.
 *
 * @param torch the releases of torch; null for any
 * @param rocm likewise, of the ROCm that torch loads
 * @param targets the GPUs that the build has kernels for; empty for any
 * @param prepare a line of shell that comes first; null if none
 * @param arguments for the installer, with the requirement first
 */
public record RocmRoute(
    Kind kind,
    @Nullable VersionRange torch,
    @Nullable VersionRange rocm,
    List<String> targets,
    @Nullable String prepare,
    List<String> arguments,
    String text) {
  /** What the user does, from the least change to the most. */
  public enum Kind {
    /** Installs a published build. Only the first that serves is offered. */
    WHEEL,
    /** Compiles the same release again, as for any package. Not offered for a CUDA build. */
    REBUILD,
    /** Compiles it in a way of its own. */
    SOURCE,
    /** Installs it in an environment of its own. */
    APART,
    REMOVE
  }

  private static final String TABLE = TsvRow.text("routes");

  /** The routes for a distribution, best first. */
  public static List<RocmRoute> of(String name) {
    List<RocmRoute> routes = new ArrayList<>();
    for (TsvRow row : TsvRow.all("routes")) {
      if (covers(row.cell(0), name)) {
        routes.add(
            new RocmRoute(
                Kind.valueOf(row.cell(1).toUpperCase(Locale.ROOT)),
                row.optional(2, VersionRange::of),
                row.optional(3, VersionRange::of),
                row.list(4),
                row.optional(5),
                row.list(6),
                row.cell(7)));
      }
    }
    return routes;
  }

  /** Whether it has a route. This is asked of every package, so it splits no rows. */
  public static boolean isKnown(String name) {
    for (int at = TABLE.indexOf('\n') + 1; at < TABLE.length(); at = TABLE.indexOf('\n', at) + 1) {
      if (TABLE.charAt(at) != '#' && covers(TABLE.substring(at, TABLE.indexOf('\t', at)), name)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Whether a package is mostly Python, and goes on when its compiled part does not load, as
   * torchao's __init__.py does.
   */
  public static boolean runsUncompiled(String name) {
    return name.equals("torchao");
  }

  /** A release that is not known lies in no range. */
  public boolean serves(
      @Nullable Version torchRelease, @Nullable Version rocmRelease, Collection<GfxTarget> gpus) {
    return within(torchRelease, torch)
        && within(rocmRelease, rocm)
        && (targets.isEmpty()
            || (!gpus.isEmpty()
                && gpus.stream().allMatch(gpu -> targets.contains(gpu.toString()))));
  }

  private static boolean covers(String names, String name) {
    for (String start : names.split(",", -1)) {
      if (start.endsWith("*")
          ? name.startsWith(start.substring(0, start.length() - 1))
          : name.equals(start)) {
        return true;
      }
    }
    return false;
  }

  private static boolean within(@Nullable Version release, @Nullable VersionRange range) {
    return range == null || (release != null && range.contains(release));
  }
}
