package rocvet.facts;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What bears on compiling an extension.
 *
 * @param deadPaths the libraries that torch's CMake files name and that do not exist
 * @param staleLinks what is left of a repair of such paths in an earlier torch
 * @param tools null unless builds were asked about
 */
public record BuildSetup(
    List<DeadPath> deadPaths, List<StaleLink> staleLinks, @Nullable BuildTools tools) {
  public static final BuildSetup NONE = new BuildSetup(List.of(), List.of(), null);

  public BuildSetup withoutTools() {
    return new BuildSetup(deadPaths, staleLinks, null);
  }
}
