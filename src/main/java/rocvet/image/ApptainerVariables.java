package rocvet.image;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import rocvet.facts.Gap;
import rocvet.host.Host;

/** The variables that Apptainer gives a program in an image. */
final class ApptainerVariables {
  static final Path SCRIPTS = Path.of("/.singularity.d/env");

  private ApptainerVariables() {}

  static Map<String, String> read(Host image, Map<String, String> outside, List<Gap> gaps) {
    gaps.add(Gap.decisive("the image's variables", "its scripts are not read", SCRIPTS));
    return image.variables();
  }
}
