package rocvet.survey.python;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * An environment or a kernel that a search has found.
 *
 * @param path its folder, which --python takes
 * @param python null for a kernel whose Python is not known
 * @param problem why it is not; empty if it is
 */
public record KnownEnvironment(
    String name, Path path, boolean kernel, @Nullable PythonChoice python, String problem) {}
