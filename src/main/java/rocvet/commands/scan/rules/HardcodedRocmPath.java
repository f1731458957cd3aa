package rocvet.commands.scan.rules;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rocvet.commands.scan.syntax.Block;
import rocvet.commands.scan.syntax.Language;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.commands.scan.syntax.Span;
import rocvet.diagnosis.Catalog;
import rocvet.findings.Severity;

/** /opt/rocm with no way to override it. A Dockerfile is free to name its own image's folders. */
public final class HardcodedRocmPath implements Rule {

  private static final Pattern PATH =
      Pattern.compile("(?:(?<=-[IL])|(?<=-isystem)|(?<![\\w/.}~)]))/opt/rocm(?![a-zA-Z_])");

  /** A default, one of several places to search, or a test of whether it is there. */
  private static final Pattern OVERRIDABLE =
      Pattern.compile(
          "environ\\.(?:get|setdefault)|getenv|\\bdefault *=|\\$\\{\\w+:?[-=]|\\?=|\\.get\\(.\\w+.,"
              + " |\\$ENV\\{|\\bCACHE\\b(?![^)]*\\bFORCE\\b)|\\b(?:HINTS|PATHS)\\b"
              + "|\\b(?:APPEND|PREPEND)\\s+CMAKE_\\w+_PATH"
              + "|\\$\\{?(?:LD_LIBRARY_|CMAKE_PREFIX_|PYTHON)?PATH\\b|\\b(?:or|else)"
              + " +(?:[\\w.]+\\()?[\"']|exists|\\$\\((?:or|if)"
              + " |is_?dir|is_?file|EXISTS|IS_DIRECTORY|(?:\\[|\\btest|!) +-[defxLnz]"
              + " |wildcard|glob\\(|^def |sys\\.path"
              + "|\\.(?:replace|startswith)\\("
              + "|\\b(?:sed|grep|docker|podman|apptainer|singularity)\\b|[=!]="
              + " *[\"']/opt");

  private static final Pattern FALLBACK_CONDITION =
      Pattern.compile("(?i)(?:rocm|hip)\\w*_(?:path|home|root|dir)|/opt/rocm");

  /** A test of something, which may or may not be another place for ROCm. */
  private static final Pattern PROBES =
      Pattern.compile("(?i)environ|getenv|ENV\\{|exists|is_?dir|is None|\\bnot +DEFINED|-z ");

  private static final Pattern SWITCH =
      Pattern.compile("\\b(?:USE|WITH|BUILD|ENABLE)_(?:ROCM|HIP)\\b");
  private static final Pattern IF_ABSENT =
      Pattern.compile("(?i)if[ (\\[]+(?:not |! )[^|&]*(?:exists|is_?dir|-[de] )[^|&]*");
  private static final Pattern OTHER_DEFAULT =
      Pattern.compile("\\$\\{\\w+:?[-=](?![^}]*/opt/rocm)[^}]*\\}");
  private static final Pattern PIPE = Pattern.compile("(?<!\\|)\\|(?!\\|)");
  private static final int SHORT_STATEMENT = 300;
  private static final Pattern READS_VARIABLE =
      Pattern.compile(
          "(?:environ|getenv|ENV\\{|\\$\\{)[^\\n"
              + "]{0,40}?(?:ROC|HIP)\\w*(?:PATH|HOME|ROOT|DIR|PREFIX)(?!.\\] *=[^=])|\\bin"
              + " [(\\[].(?:ROCM|HIP)_(?:PATH|HOME)|\\bin \"?\\$(?:ROCM|HIP)_|\\bROCM_HOME\\b[^=\\n"
              + "]*\\bimport|hipconfig|which\\W+hipcc");

  @Override
  public List<String> triggers(Language language) {
    return switch (language) {
      case PYTHON, C, SHELL, MAKE, CMAKE, MANIFEST -> List.of("/opt/rocm");
      default -> List.of();
    };
  }

  @Override
  public void check(SourceFile file, Hits hits) {
    for (MatchResult match : file.inCode(PATH)) {
      int offset = match.start();
      if (!DisplayOnlyText.holds(file, offset)
          && !isFallback(file, offset)
          && !isProse(file, offset)) {
        hits.add(file, offset, Message.of(Catalog.HARDCODED_ROCM_PATH, "", Severity.WARNING));
      }
    }
  }

  private static boolean isProse(SourceFile file, int offset) {
    Span string = file.stringAt(offset);
    return string != null
        && file.code
            .substring(Math.max(string.start(), offset - 60), offset)
            .matches("(?s).*\\b[a-z]+ (?:in|to|at|under|is|as|from) ");
  }

  private static boolean isFallback(SourceFile file, int offset) {
    Span statement = file.statement(offset);
    if (isDemanded(file, offset)) {
      return false;
    }
    if (OVERRIDABLE.matcher(context(file, statement, offset)).find()
        || ((file.language == Language.PYTHON || file.before(offset).startsWith("for "))
            && statement.end() - statement.start() < SHORT_STATEMENT
            && READS_VARIABLE.matcher(file.before(offset).replaceFirst("^[^=(]*=", "")).find())) {
      return true;
    }
    for (Block block : file.around(offset)) {
      if (block.kind == Block.Kind.EXCEPT
          || (block.isBranch()
              && block.arms.stream().anyMatch(arm -> triesAnother(file, arm.head, offset)))) {
        return true;
      }
    }
    if (file.language == Language.C) {
      return !file.inCode(READS_VARIABLE).isEmpty();
    }
    if (isOnlyTried(file, offset)) {
      return true;
    }
    String before = file.before(offset);
    String name = Guards.of(file).assignedAt(offset);
    if (file.language.runsCommands() && name != null) {
      return isOnlyDefault(file, name, offset);
    }
    // A default that is set first, or a last resort, in code that also asks the environment.
    boolean rootAlone =
        before.matches("(?s)(?:return |[\\w. :]+= *|for \\w+ in )(?:Path)?[(\\[]?\\s*[\"']?")
            || before.matches("(?i)set\\s*\\(\\w+ +\"?");
    boolean clobbers =
        file.language != Language.PYTHON
            && (file.language == Language.CMAKE
                || before.matches("(?s).*\\b(?:ROCM|HIP)_PATH\\b.*"))
            && !file.code.substring(offset).contains("ENV{");
    boolean inFunction = file.language == Language.PYTHON && file.function(offset) != null;
    boolean candidates =
        inFunction && before.matches("(?is)\\w*(?:search|candidate|paths|roots)\\w* *\\+?=.*");
    return (rootAlone || candidates)
        && !clobbers
        && READS_VARIABLE.matcher(file.scope(offset).of(file.code)).find();
  }

  /** Whether a script's variable is later given a value from outside, or is another's default. */
  private static boolean isOnlyDefault(SourceFile file, String name, int offset) {
    Span rest = new Span(offset, file.code.length());
    return file.assignments(name, rest).stream()
            .anyMatch(
                use ->
                    file.after(use)
                        .matches("(?s)\\w+=\"?\\$(?!\\{?" + Pattern.quote(name) + "\\b).*"))
        || file.uses(name, rest).stream()
            .anyMatch(
                use -> file.before(use).matches("(?s).*(?:\\$\\{\\w+:?[-=]\"?|\\?= *)\\$[{(]?"));
  }

  /** Whether the program stops if the path is not there. */
  private static boolean isDemanded(SourceFile file, int offset) {
    List<Block> around = file.around(offset);
    return !around.isEmpty()
        && offset < around.getFirst().bodyStart
        && IF_ABSENT.matcher(file.before(offset)).matches()
        && !around.getFirst().head.matches("(?is).*(?:\\band\\b|&&).*")
        && Guards.of(file).fails(around.getFirst().body())
        && !READS_VARIABLE.matcher(file.scope(offset).of(file.code)).find();
  }

  /** Whether a condition around the path makes it one choice among others. */
  private static boolean triesAnother(SourceFile file, String condition, int offset) {
    if (FALLBACK_CONDITION.matcher(condition).find()) {
      return true;
    }
    String name = Guards.of(file).assignedAt(offset);
    return PROBES.matcher(condition).find()
        && !SWITCH.matcher(condition).find()
        && (name == null
            || condition.contains(name)
            || file.assignments(name, file.scope(offset)).size() > 1);
  }

  /**
   * Whether the path goes into a variable that is tested, and either is given another value if that
   * fails or comes after the environment was asked.
   */
  private static boolean isOnlyTried(SourceFile file, int offset) {
    String name = Guards.of(file).assignedAt(offset);
    return name != null
        && file.uses(name, file.rest(offset)).stream()
            .flatMap(
                use ->
                    file.around(use).stream()
                        .limit(1)
                        .filter(block -> block.start < use && use < block.bodyStart))
            .anyMatch(
                block ->
                    block.head.matches("(?s).*(?:exists|is_?dir|is_?file|-[defx] ).*")
                        && (block
                                .whole()
                                .of(file.bare)
                                .matches("(?s).*\\b" + Pattern.quote(name) + " *=[^=].*")
                            || READS_VARIABLE
                                .matcher(new Span(file.scope(offset).start(), offset).of(file.code))
                                .find()));
  }

  /** A whole setup() call is one statement, so in a long Python one only the near lines count. */
  private static String context(SourceFile file, Span statement, int offset) {
    if (file.language.runsCommands()) {
      // Neither what the output is piped to nor another variable's default bears on the path.
      Matcher pipe = PIPE.matcher(file.bare).region(offset, statement.end());
      Span command = new Span(statement.start(), pipe.find() ? pipe.start() : statement.end());
      return OTHER_DEFAULT
          .matcher(command.of(file.code))
          .replaceAll(m -> m.group().contains("PATH") ? "\\$PATH" : "");
    }
    if (file.language != Language.PYTHON) {
      return statement.of(file.code);
    }
    int start = Math.max(statement.start(), file.code.lastIndexOf('\n', offset));
    int end = file.code.indexOf('\n', offset);
    return String.join("( ", file.calls(offset))
        + "(\n"
        + (file.before(offset).startsWith("def ") ? "default=" : "")
        + file.code.substring(start, end < 0 ? statement.end() : Math.min(end, statement.end()));
  }
}
