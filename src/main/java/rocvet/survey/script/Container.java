package rocvet.survey.script;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import rocvet.shell.eval.Place;

/**
 * A container that a script starts.
 *
 * @param engine "docker", "podman" or "apptainer"
 * @param image null if it is not known
 * @param lacks how its command line leaves out the GPU's device files; null if it may not
 * @param renderNodes the numbers of those that it is given; empty if it may be given all
 */
public record Container(
    String engine,
    @Nullable String image,
    Place place,
    @Nullable String lacks,
    Set<Integer> renderNodes) {
  Container withUnknownDevices() {
    return new Container(engine, image, place, null, Set.of());
  }
}
