package rocvet.commands.scan.rules;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rocvet.commands.scan.syntax.Block;
import rocvet.commands.scan.syntax.Language;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.commands.scan.tree.SourceTree;
import rocvet.findings.Severity;

/** What the project's setup.py, CMake files and Makefiles say of a build with default options. */
public final class BuildFiles {
  static final Pattern DEFINES =
      Pattern.compile(
          "(?=[-(oO])(?:(?<![\\w-])-D|\\([\"'](?=\\w+[\"'], *(?:None|[\"']?1[\"']?)\\))"
              + "|\\b(?i:option)\\s*\\(\\s*(?=\\w+\\s+\"[^\"]*\"\\s+(?i:ON|TRUE)\\s*\\)))"
              + "(\\w++)(?!=(?:0|OFF|\\W))");
  private static final Pattern CMAKE_DEFINES = Pattern.compile("(?i)compile_definitions\\s*\\(");
  private static final Pattern WORD = Pattern.compile("(?<![\\w${=])([A-Z]\\w++)(?!=(?:0|\\W))");
  private static final Pattern FOR_A_GPU =
      Pattern.compile(
          "(?s)(?!\\W*(?i:not)\\b).*(?:cuda\\.is_available|(?i:(?:with|use|build)_cuda)\\b"
              + "|== *.cuda.|__main__).*");
  private static final Pattern SWITCH =
      Pattern.compile("(!|(?i:not) +)?[($\\s{]*(\\w+)[)}\\s]*(?:, *(?:1|ON|yes|true)\\))?");
  private static final Pattern ON =
      Pattern.compile("\\w+ *(?:[?:]?=|\\s(?:\"[^\"]*\")?)\\s*(?i:true|on|yes|1)\\b.*");
  private static final Pattern FROM_ENVIRONMENT =
      Pattern.compile(
          "(not +)?[\\w.(]*(?:getenv|environ\\.get)\\(\\s*\\S+,\\s*[\"']?(\\w*)[\"']?\\)[\\w.()]*"
              + "(?: *([=!])= *[\"']?(\\w+))?");

  private record Summary(
      Set<String> macros, boolean mayUseHipcc, boolean usesAmdHipify, List<PortedBuild> ports) {}

  private final SourceTree tree;
  private @Nullable Summary summary;

  public BuildFiles(SourceTree tree) {
    this.tree = tree;
  }

  public static boolean isSetupScript(String path) {
    return path.equals("setup.py") || path.endsWith("/setup.py");
  }

  /** Whether a ROCm build defines the macro unless it is told otherwise. */
  public boolean defines(String macro) {
    return summary().macros().contains(macro);
  }

  /** A table's severity. RENAMED is an error that AMD's own HIPIFY tools avoid. */
  public Severity severity(String cell) {
    if (cell.equals("RENAMED")) {
      return summary().usesAmdHipify() ? Severity.WARNING : Severity.ERROR;
    }
    return Severity.valueOf(cell);
  }

  /** Whether one of them knows of ROCm, or leaves the choice of compiler to torch. */
  boolean mayUseHipcc() {
    return summary().mayUseHipcc();
  }

  /** Whether a build file in the path's folder, or above it, knows of ROCm. */
  public boolean isPorted(String path) {
    return summary().ports().stream().anyMatch(port -> port.isAbove(path));
  }

  /** Whether such a file is seen to compile the source on ROCm. For one thread at a time. */
  public boolean portCompiles(String source) {
    return summary().ports().stream().anyMatch(port -> port.compiles(source));
  }

  /** Whether such a file defines the macro for NVIDIA alone, as many do WITH_CUDA. */
  public boolean withholds(String path, String macro) {
    return summary().ports().stream().anyMatch(port -> port.isAbove(path) && port.withholds(macro));
  }

  /** An error, but for a port's function that only other files call: they may hold the guard. */
  Severity ifReached(SourceFile file, int offset) {
    return !isSetupScript(file.path)
            && file.function(offset) != null
            && file.callers(offset).isEmpty()
            && isPorted(file.path)
        ? Severity.WARNING
        : Severity.ERROR;
  }

  private synchronized Summary summary() {
    if (summary == null) {
      Set<String> macros = new HashSet<>();
      List<SourceFile> scripts = new ArrayList<>();
      Set<String> ported = new HashSet<>();
      boolean hipcc = false;
      boolean hipify = false;
      for (SourceTree.Entry entry : tree.entries()) {
        SourceTree.Content content = isBuildFile(entry) ? tree.read(entry) : null;
        if (content != null) {
          SourceFile file = content.lex();
          boolean amd = Condition.namesAmd(file.code);
          hipcc |= amd || file.code.contains("CUDAExtension");
          amd = amd && file.language != Language.SHELL && Guards.of(file).namesAmd(file.all());
          if (amd) {
            ported.add(file.folder());
          }
          if (amd || isSetupScript(file.path)) {
            scripts.add(file);
          }
          hipify |= file.code.contains("hipify-perl") || file.code.contains("hipify-clang");
          if (file.language != Language.SHELL) {
            addMacros(file, macros);
          }
        }
      }
      scripts.removeIf(script -> !ported.contains(script.folder()));
      summary = new Summary(macros, hipcc, hipify, scripts.stream().map(PortedBuild::new).toList());
    }
    return summary;
  }

  private static boolean isBuildFile(SourceTree.Entry entry) {
    return switch (entry.language()) {
      case CMAKE, MAKE -> true;
      case SHELL -> Condition.namesAmd(entry.path());
      default -> isSetupScript(entry.path());
    };
  }

  private static void addMacros(SourceFile file, Set<String> macros) {
    for (MatchResult define : file.inCode(DEFINES)) {
      if (runsByDefault(file, define.start()) && !isTurnedOff(file, define.group(1))) {
        macros.add(define.group(1));
      }
    }
    for (MatchResult call : file.inBareLines(CMAKE_DEFINES, "compile_definitions")) {
      if (runsByDefault(file, call.start())) {
        WORD.matcher(file.after(call.start())).results().forEach(m -> macros.add(m.group(1)));
      }
    }
  }

  private static boolean isTurnedOff(SourceFile file, String option) {
    return file.language == Language.CMAKE
        && file.wholeWords(option).stream()
            .anyMatch(
                i -> file.before(i).endsWith("(") && file.after(i).matches("(?s)\\w+\\s+OFF\\b.*"));
  }

  private static boolean runsByDefault(SourceFile file, int offset) {
    return takesBranches(file, offset)
        && !file.statement(offset).of(file.bare).matches("(?s).*\\bif\\b.*\\belse\\b.*");
  }

  /** Whether a default build on ROCm gets to the statement. */
  static boolean takesBranches(SourceFile file, int offset) {
    Guards guards = Guards.of(file);
    return !NvidiaOnlyPaths.holds(file, offset)
        && file.around(offset).stream()
            .filter(Block::isBranch)
            .allMatch(block -> block.equals(guards.taken(block)) || isOnByDefault(file, block));
  }

  private static boolean isOnByDefault(SourceFile file, Block block) {
    if (!block.equals(block.arms.getFirst())) {
      return false;
    }
    Matcher name = SWITCH.matcher(block.head);
    if (FOR_A_GPU.matcher(block.head).matches() || !name.matches()) {
      return FOR_A_GPU.matcher(block.head).matches() || Boolean.TRUE.equals(byDefault(block.head));
    }
    for (int use : file.wholeWords(name.group(2))) {
      if (use < block.start && file.before(use).matches("(?i)|(?:option|set)\\s*\\(\\s*")) {
        Boolean value = ON.matcher(file.after(use)).lookingAt() ? Boolean.TRUE : null;
        value = value != null ? value : byDefault(file.after(use));
        boolean changed = file.assignments(name.group(2), file.all()).size() > 1;
        return value != null && !changed && value == (name.group(1) == null);
      }
    }
    return false;
  }

  /** What a test of an environment variable comes to if that is unset; null for other code. */
  static @Nullable Boolean byDefault(String code) {
    Matcher test = FROM_ENVIRONMENT.matcher(code);
    if (!test.find() || code.contains(" and ")) {
      return null;
    }
    boolean value =
        test.group(3) == null
            ? test.group(2).matches("(?i)1|true|on|yes")
            : test.group(2).equalsIgnoreCase(test.group(4)) == test.group(3).equals("=");
    return value == (test.group(1) == null);
  }
}
