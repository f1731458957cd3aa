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
 * @param inherited the variables that come in unasked, and so give way to the image's own
 */
public record Container(
    String engine,
    @Nullable String image,
    Place place,
    @Nullable String lacks,
    Set<Integer> renderNodes,
    Set<String> inherited) {
  /** A stock image that is given no GPU is there to build the docs, say, and not for torch. */
  boolean isForChores() {
    return lacks != null
        && lacks.contains(" and no --device")
        && image != null
        && image.matches("(docker\\.io/)?(library/)?(python|ubuntu|debian|alpine|node)([:@].*)?");
  }

  Container withUnknownDevices() {
    return new Container(engine, image, place, null, Set.of(), inherited);
  }
}
