package rocvet.commands.scan.rules;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rocvet.commands.scan.syntax.Block;
import rocvet.commands.scan.syntax.Language;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.diagnosis.Catalog;
import rocvet.findings.Severity;

/** nvcc or CUDA_HOME demanded, or taken as the test for a GPU, with no path for ROCm. */
public record CudaToolkitExpected(BuildFiles build) implements Rule {

  private static final String USUAL_FOLDER = "/usr/local/cuda";
  private static final Pattern PLAIN_EXTENSION = Pattern.compile("\\bExtension\\(");
  private static final Pattern CMAKE =
      Pattern.compile(
          "(?i:\\b(?:project|enable_language)\\s*\\()[^)]{0,300}?(?<![\\w-])CUDA"
              + "(?![\\w-])|(?i:\\bfind_package)\\s*\\(\\s*CUDA"
              + "(?:Toolkit)?\\s[^)]{0,100}REQUIRED"
              + "|(?i:\\bfind_program)\\s*\\([^)]{0,100}\\bnvcc\\b");
  private static final Pattern MAKE_LOOKUP =
      Pattern.compile("\\$\\(shell +(?:which|command -v) +nvcc\\b");
  private static final Pattern MAKE_COMPILER =
      Pattern.compile(
          "^(?:export +|override +)?\\w+[ \\t]*[:?]?=[ \\t]*\"?(?:\\S*/)?nvcc(?![\\w./-])");
  private static final Pattern AS_PATH =
      Pattern.compile("(?:(?:path|osp)\\.join|\\bPath|bare_metal_version)\\(\\s*(?:[\\w.]+\\.)?$");
  private static final Pattern NAMES = Pattern.compile("(?m)^ *(\\w+(?:, *\\w+)*) *=(?!=)");
  private static final Pattern FROM_ENVIRONMENT =
      Pattern.compile(
          "environ\\[.CUDA_HOME.\\](?! *=[^=])|(?:environ\\.get|getenv)\\(.CUDA_HOME.(?:,"
              + " *None)?\\)(?! +or\\b)");
  private static final Pattern EXCEPTIONS = Pattern.compile("\\b(?:Key|Type)Error\\b");
  private static final Pattern TORCH_HOME =
      Pattern.compile("cpp_extension(?:\\.| import[\\w\\s,(]{0,300}?\\b)CUDA_HOME");

  @Override
  public List<String> triggers(Language language) {
    return switch (language) {
      case PYTHON -> List.of("nvcc\"", "nvcc'", "nvcc -", "CUDA_HOME", USUAL_FOLDER);
      case SHELL, MAKE -> List.of("nvcc");
      case CMAKE -> List.of("CUDA", "nvcc");
      case C -> List.of("/nvcc ", "\"nvcc ");
      default -> List.of();
    };
  }

  @Override
  public void check(SourceFile file, Hits hits) {
    Guards guards = Guards.of(file);
    // A build file that knows of ROCm has chosen its compiler somewhere.
    boolean forNvidia = file.language != Language.C && AmdCounterparts.namesNvidia(file.path);
    if (guards.namesAmd(file.all()) || forNvidia) {
      return;
    }
    if (file.language == Language.CMAKE) {
      // A subfolder may be added for CUDA builds only.
      for (MatchResult match :
          file.path.contains("/") ? List.<MatchResult>of() : file.inBare(CMAKE)) {
        if (file.around(match.start()).isEmpty()) {
          report(file, hits, match.start(), "the CUDA toolkit", false);
        }
      }
      return;
    }
    for (MatchResult match : file.inBareLines(MAKE_LOOKUP, "nvcc")) {
      report(file, hits, match.start(), "nvcc", false);
    }
    if (file.language == Language.MAKE) {
      for (MatchResult match : file.inCodeLines(MAKE_COMPILER, "nvcc")) {
        if (!guards.covers(match.start())) {
          report(file, hits, match.start(), "nvcc", false);
        }
      }
    }
    for (ProgramUses.Use use : ProgramUses.find(file, "nvcc")) {
      if (use.effect() == ProgramUses.Effect.NO_OUTPUT) {
        hits.add(file, use.offset(), message("", false, "nvcc"));
      } else {
        report(file, hits, use.offset(), "nvcc", use.effect() == ProgramUses.Effect.NO_GPU);
      }
    }
    if (!file.inBare(TORCH_HOME).isEmpty()) {
      NvidiaCheck test = new NvidiaCheck(file, guards);
      for (int offset : file.uses("CUDA_HOME", file.all())) {
        NvidiaCheck.Outcome outcome = test.at(offset);
        if (outcome != NvidiaCheck.Outcome.HARMLESS) {
          report(file, hits, offset, "CUDA_HOME", outcome == NvidiaCheck.Outcome.NO_GPU);
        } else if (isUsedAsPath(file, offset) && !guards.covers(offset, EXCEPTIONS)) {
          report(file, hits, offset, "CUDA_HOME", false);
        }
      }
      checkLeftUnset(file, hits);
    } else if (file.language == Language.PYTHON) {
      checkEnvironment(file, hits);
      checkPlainExtension(file, hits);
    }
  }

  /** A setup.py that finds the toolkit by itself, for an extension that torch does not build. */
  private static void checkPlainExtension(SourceFile file, Hits hits) {
    if (!BuildFiles.isSetupScript(file.path)
        || file.bare.contains("CUDAExtension")
        || file.inBare(PLAIN_EXTENSION).isEmpty()) {
      return;
    }
    file.places(USUAL_FOLDER).stream()
        .filter(offset -> !DisplayOnlyText.holds(file, offset))
        .findFirst()
        .ifPresent(offset -> hits.add(file, offset, message("plain", false)));
  }

  /** A variable that gets its value only under a test of CUDA_HOME, and is read regardless. */
  private void checkLeftUnset(SourceFile file, Hits hits) {
    Guards guards = Guards.of(file);
    for (Block block : file.blocks()) {
      if (block.arms.size() > 1
          || !block.head.contains("CUDA_HOME")
          || guards.value(block.head) != Condition.FALSE) {
        continue;
      }
      NAMES
          .matcher(block.body().of(file.bare))
          .results()
          .flatMap(names -> Stream.of(names.group(1).split(", *", -1)))
          .flatMap(name -> firstUseOutside(file, name, block).stream())
          .filter(use -> use >= block.end && !guards.covers(use) && !isTarget(file, use))
          .findFirst()
          .ifPresent(
              use ->
                  hits.add(
                      file, use, message("unset", stopsTheBuild(file, use), nameAt(file, use))));
    }
  }

  private static Optional<Integer> firstUseOutside(SourceFile file, String name, Block block) {
    return file.uses(name, file.scope(block.start)).stream()
        .filter(use -> !block.whole().contains(use) && !file.before(use).endsWith("."))
        .filter(use -> Objects.equals(file.function(use), file.function(block.start)))
        .findFirst();
  }

  private static String nameAt(SourceFile file, int offset) {
    return file.after(offset).replaceFirst("(?s)\\W.*", "");
  }

  private static boolean isTarget(SourceFile file, int use) {
    return file.after(use).matches("(?s)[\\w, ]+(?:=(?!=)|\\bin\\b).*")
        || file.before(use).endsWith(" as ");
  }

  /** Whether the project has no way to build without it. */
  private boolean stopsTheBuild(SourceFile file, int offset) {
    return switch (file.language) {
      case PYTHON -> BuildFiles.isSetupScript(file.path);
      case CMAKE, MAKE ->
          !file.path.contains("/")
              && file.around(offset).isEmpty()
              && !file.statement(offset).of(file.code).matches("(?s).*(?:\\?=|find_program).*")
              && !build.mayUseHipcc();
      default -> false;
    };
  }

  private static boolean isUsedAsPath(SourceFile file, int offset) {
    return (AS_PATH.matcher(file.before(offset)).find()
            || file.after(offset).matches("(?s)CUDA_HOME *[+/].*"))
        && !file.after(offset).matches("(?s)CUDA_HOME\\s+(?:or|if)\\b.*");
  }

  private void checkEnvironment(SourceFile file, Hits hits) {
    Guards guards = Guards.of(file);
    for (MatchResult match : file.inCodeLines(FROM_ENVIRONMENT, "CUDA_HOME")) {
      int offset = match.start();
      if (file.stringAt(offset) != null || guards.covers(offset, EXCEPTIONS)) {
        continue;
      }
      NvidiaCheck.Outcome outcome = new NvidiaCheck(file, guards).at(offset);
      // The first mention decides: a later one may follow a default that was put there.
      boolean demanded = match.group().endsWith("]") && file.code.indexOf("CUDA_HOME") > offset;
      if (demanded || outcome != NvidiaCheck.Outcome.HARMLESS) {
        report(file, hits, offset, "CUDA_HOME", outcome == NvidiaCheck.Outcome.NO_GPU);
      }
    }
  }

  private void report(SourceFile file, Hits hits, int offset, String what, boolean asTest) {
    hits.add(
        file, offset, message(asTest ? "test" : "", !asTest && stopsTheBuild(file, offset), what));
  }

  private static Message message(String variant, boolean fatal, String... blanks) {
    Severity severity = fatal ? Severity.ERROR : Severity.WARNING;
    return Message.of(Catalog.CUDA_TOOLKIT_EXPECTED, variant, severity, blanks);
  }
}
