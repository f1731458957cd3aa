package rocvet.survey.script;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rocvet.shell.eval.Doubt;
import rocvet.shell.eval.Place;

/**
 * What a script would start.
 *
 * @param launches at least one, in order, and no two alike
 * @param oneLiners the `python -c` commands that use torch, beside Python programs. They count only
 *     if none of those has torch, since most are probes that run before the variables are set.
 * @param stop why it ends before it has started any Python; null if it does not
 * @param skipped the first command that was left out because there are too many; null if none
 */
public record Script(
    Path file,
    List<Launch> launches,
    List<Launch> oneLiners,
    @Nullable Doubt stop,
    @Nullable Place skipped) {}
