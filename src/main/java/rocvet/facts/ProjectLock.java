package rocvet.facts;

import java.nio.file.Path;
import java.util.List;

/**
 * A uv project's lock that has torch or a companion in a build that is not for ROCm.
 *
 * @param pins those that a plain {@code uv run} installs here, as exact requirements
 * @param sourced whether pyproject.toml says where one of them comes from
 */
public record ProjectLock(Path file, List<String> pins, boolean sourced) {}
