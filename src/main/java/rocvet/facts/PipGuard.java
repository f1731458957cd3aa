package rocvet.facts;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The constraints by which {@code rocvet install} keeps pip from replacing a ROCm stack.
 *
 * @param config the environment's pip.conf
 * @param file the file of constraints that it names
 * @param own whether that is this environment's, which after a move or a copy it is not
 * @param missing that file, or one that it includes, if it is gone; null if all are there
 * @param pins its exact requirements
 * @param writable whether this user can change the two files
 */
public record PipGuard(
    Path config,
    Path file,
    boolean own,
    @Nullable Path missing,
    List<String> pins,
    boolean writable) {
  /** Every line that rocvet adds to pip.conf has this name, so that one command deletes them. */
  public static final String FILE = "rocvet-constraints.txt";

  public List<Requirement> requirements() {
    return pins.stream().flatMap(pin -> Requirement.parse(pin).stream()).toList();
  }
}
