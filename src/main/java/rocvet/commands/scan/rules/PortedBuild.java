package rocvet.commands.scan.rules;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rocvet.commands.scan.syntax.Block;
import rocvet.commands.scan.syntax.SourceFile;

/** A build file of a project that knows of ROCm, and the sources that it is seen to compile. */
final class PortedBuild {
  private static final Pattern WILDCARD =
      Pattern.compile("[*%]\\.(?:cu|cpp|cc|hip)\\b|\\b(?:walk|listdir)\\(");
  private static final Pattern RECURSIVE =
      Pattern.compile("\\*\\*[/\"']|rglob\\(|\\bwalk\\(|GLOB_RECURSE");
  private static final Pattern CHOICE = Pattern.compile(".{0,200}\\bif\\b.{0,200}\\belse\\b");
  private static final Pattern FOLDERS_BEFORE = Pattern.compile("(?<![\\w$-])(?:[\\w-]+/)*+\\z");

  private final SourceFile file;

  /** The statements that take in sources without naming them. */
  private final List<String> searches;

  /** For each macro that it defines, whether it does so only off ROCm. */
  private final Map<String, Boolean> forNvidiaOnly = new HashMap<>();

  PortedBuild(SourceFile file) {
    this.file = file;
    for (MatchResult define : file.inCode(BuildFiles.DEFINES)) {
      forNvidiaOnly.merge(
          define.group(1), NvidiaOnlyPaths.holds(file, define.start()), Boolean::logicalAnd);
    }
    searches =
        file.inCode(WILDCARD).stream()
            .map(MatchResult::start)
            .filter(this::isReached)
            .map(offset -> file.statement(offset).of(file.code))
            .toList();
  }

  boolean isAbove(String path) {
    return path.startsWith(file.folder());
  }

  boolean withholds(String macro) {
    return forNvidiaOnly.getOrDefault(macro, false);
  }

  /** Whether a default build on ROCm names the source, or searches a folder that holds it. */
  boolean compiles(String path) {
    if (!isAbove(path)) {
      return false;
    }
    List<String> parts = List.of(path.substring(file.folder().length()).split("/", -1));
    List<String> folders = parts.subList(0, parts.size() - 1);
    return searches.stream().anyMatch(search -> finds(search, folders))
        || file.wholeWords(parts.getLast()).stream()
            .filter(offset -> path.endsWith(foldersBefore(offset) + parts.getLast()))
            .anyMatch(this::isReached);
  }

  /** A branch for ROCm counts even under an option: what it lists is meant to compile there. */
  private boolean isReached(int offset) {
    Guards guards = Guards.of(file);
    return BuildFiles.takesBranches(file, offset)
        ? !CHOICE.matcher(file.bare).region(offset, file.bare.length()).lookingAt()
        : !NvidiaOnlyPaths.holds(file, offset)
            && file.around(offset).stream()
                .filter(Block::isBranch)
                .limit(1)
                .anyMatch(block -> guards.value(block.head) == Condition.TRUE);
  }

  private boolean finds(String search, List<String> folders) {
    if (folders.isEmpty()) {
      return !search.matches("(?s).*\\w/\\*.*");
    }
    String folder = RECURSIVE.matcher(search).find() ? folders.getFirst() : folders.getLast();
    return file.wholeWords(folder).stream().anyMatch(this::isReached);
  }

  /** They tell rocm/attention.cu from cuda/attention.cu. */
  private String foldersBefore(int offset) {
    Matcher folders = FOLDERS_BEFORE.matcher(file.code).region(Math.max(0, offset - 200), offset);
    return folders.find() ? folders.group() : "";
  }
}
