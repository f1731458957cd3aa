package rocvet.survey.script;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rocvet.shell.eval.Doubt;

/**
 * What a script would start.
 *
 * @param launches at least one, in order, and no two alike
 * @param stop why it ends before it has started any Python; null if it does not
 */
public record Script(Path file, List<Launch> launches, @Nullable Doubt stop) {}
