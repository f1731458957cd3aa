package rocvet.commands.scan.rules;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rocvet.commands.scan.syntax.Block;
import rocvet.commands.scan.syntax.Language;
import rocvet.commands.scan.syntax.SourceFile;

/** Follows a value in a build script through variables and functions, to see if ROCm gets it. */
public final class NvidiaOnlyPaths {
  private static final int HOPS = 3;
  private static final int MOST_USES = 6;
  private static final Pattern RECEIVER =
      Pattern.compile("(\\w+)(?:\\[[^\\]]*\\])* *(?:\\.(?:append|extend|insert)\\(|[+:]|=(?!=))");

  private NvidiaOnlyPaths() {}

  /** Whether an AMD machine never gets there, or never uses what is made there. */
  public static boolean holds(SourceFile file, int offset) {
    return !needsCudaHome(file, offset) && holds(file, offset, HOPS);
  }

  /**
   * Whether only a test of CUDA_HOME keeps ROCm from the place, in a script that is yet to be
   * ported. That test means "there is a GPU", so a port will take this path.
   */
  static boolean needsCudaHome(SourceFile file, int offset) {
    return file.blocks().stream()
            .takeWhile(block -> block.start < offset)
            .anyMatch(block -> block.head.contains("CUDA_HOME") && keepsAway(file, block, offset))
        && !Guards.of(file).namesAmd(file.all());
  }

  private static boolean keepsAway(SourceFile file, Block test, int offset) {
    Guards guards = Guards.of(file);
    return offset < test.end
        ? guards.unforced(test.head) == Condition.FALSE
            && test.body().of(file.bare).contains("CUDAExtension")
        : guards.leaves(test)
            && (test.parent == null || offset < test.parent.end)
            && !guards.isForNvidiaOnly(offset);
  }

  private static boolean holds(SourceFile file, int offset, int hops) {
    Guards guards = Guards.of(file);
    if (guards.isForNvidiaOnly(offset) || guards.isPassedOver(offset)) {
      return true;
    }
    if (hops == 0 || file.language != Language.PYTHON) {
      return false;
    }

    return allHold(file, laterUses(file, offset), hops)
        || allHold(file, file.callers(offset), hops);
  }

  private static boolean allHold(SourceFile file, List<Integer> uses, int hops) {
    return !uses.isEmpty()
        && uses.size() <= MOST_USES
        && uses.stream().allMatch(use -> holds(file, use, hops - 1));
  }

  /**
   * The later uses of the variable that the statement there fills, but for those that add to it.
   */
  static List<Integer> laterUses(SourceFile file, int offset) {
    String name = receiver(file, offset);
    return name == null
        ? List.of()
        : file.uses(name, file.rest(offset)).stream().filter(use -> !grows(file, use)).toList();
  }

  private static boolean grows(SourceFile file, int use) {
    return file.statement(use).start() == use
        && file.after(use).matches("(?s)\\w+(?:\\[[^\\]]*\\])* *(?:\\+=|\\.(?:append|extend)).*");
  }

  private static @Nullable String receiver(SourceFile file, int offset) {
    Matcher matcher = RECEIVER.matcher(file.before(offset));
    return matcher.lookingAt() ? matcher.group(1) : null;
  }
}
