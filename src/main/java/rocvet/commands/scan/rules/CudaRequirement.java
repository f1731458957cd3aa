package rocvet.commands.scan.rules;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rocvet.commands.scan.syntax.Language;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.diagnosis.Catalog;
import rocvet.findings.Severity;

/** Requirements, install commands and base images that bring a CUDA build. */
public final class CudaRequirement implements Rule {

  private static final String START = "(?<![\\w./-])";
  private static final String TORCH = "torch(?:vision|audio)?";

  private record Kind(Pattern pattern, Severity severity, String problem, String remedy) {
    Kind(String[] cells) {
      this(
          Pattern.compile(cells[0].replace("{start}", START)),
          Severity.valueOf(cells[1]),
          cells[2],
          cells[3]);
    }
  }

  /** A match of any kind holds one of these. */
  private static final String[] IN_EVERY_KIND = {"cu", "gpu", "xformers", "tensorrt"};

  private static final List<Kind> KINDS = RuleTable.read("cuda-requirements", Kind::new);

  private static final Pattern PIN =
      Pattern.compile(
          START
              + TORCH
              + " *(?:== *\\d[\\d.]*|~= *\\d+\\.\\d+\\.\\d+|(?:>=[\\d. ]+, *)?<=? *[12]\\.[\\d.]+)"
              + "(?![\\w.+])");
  private static final Pattern REINSTALLS =
      Pattern.compile("pip3? install\\b[^;&|]*\\s(?:-U|--upgrade|--force-reinstall)(?!\\S)");
  private static final Pattern NAMES_INDEX = Pattern.compile("index-url|find-links| -[if] |\\$");
  private static final Pattern FOR_CUDA = Pattern.compile("(?i)cuda|cu\\d|xformers|tensorrt");
  private static final Pattern RUNS =
      Pattern.compile("(?:run\\w*|call|check_output|system|Popen|main)$");
  private static final Pattern UPGRADE = Pattern.compile(START + TORCH + "(?![\\w.-])");
  private static final Pattern IMAGE =
      Pattern.compile(
          "(?im)^FROM +(?:--\\S+ +)?((?:docker\\.io/)?(?:nvidia/cuda|nvcr\\.io/nvidia/"
              + "|pytorch/pytorch:\\S*cuda)\\S*)");
  private static final Pattern INSTALLS =
      Pattern.compile(
          "\\b(?:pip3?|conda|mamba|micromamba|uv|poetry)\\b[^;&"
              + "|]{0,60}\\b(?:install|add|create)\\b[^;&|]*$|PIP_(?:EXTRA_)?INDEX_URL");
  private static final Pattern REQUIRED_IN_SETUP =
      Pattern.compile(
          "(?i)\\b(\\w*(?:requires?|requirements|deps|dependencies"
              + "|dependency_links)\\w*)[\"']?\\]? *[=:]");
  private static final Pattern OTHER_SYSTEMS_FILE =
      Pattern.compile("(?i)(?<![a-z])(?:windows|win|mac|macos|osx|darwin|jetson)(?![a-z])");
  private static final Pattern SECTION = Pattern.compile("(?m)^\\[+([^\\]\\n]+)\\]+ *$");
  private static final Pattern KEY = Pattern.compile("(?m)^([\\w.-]+) *=");
  private static final Pattern OTHER_SYSTEM =
      Pattern.compile(
          "; *(?:sys_platform|platform_system) *(?:== *.(?i:win|darwin)|!= *.(?i:linux))"
              + "|; *extra *==|optional *= *true|explicit *= *true");

  @Override
  public List<String> triggers(Language language) {
    return switch (language) {
      case REQUIREMENTS, MANIFEST, YAML ->
          Rule.words("torch cuda nvidia -gpu _gpu xformers tensorrt -cu1 +cu1 /cu1");
      case SHELL, MAKE, DOCKER -> List.of("install", "FROM", "create", "INDEX_URL");
      case PYTHON -> List.of("install_requires", "pytorch.org/whl", "+cu1");
      default -> List.of();
    };
  }

  @Override
  public void check(SourceFile file, Hits hits) {
    if (file.language == Language.PYTHON
        && !file.code.contains("install")
        && !file.code.contains("setup(")) {
      return;
    }
    Guards guards = Guards.of(file);
    // A file that is named for CUDA, or that offers ROCm too, leaves the choice to the user.
    boolean offersRocm = file.language != Language.REQUIREMENTS && file.code.contains("whl/rocm");
    if (AmdCounterparts.namesNvidia(file.path)
        || offersRocm
        || OTHER_SYSTEMS_FILE.matcher(file.path).find()) {
      return;
    }
    for (Kind kind : KINDS) {
      for (MatchResult match : file.allInCodeLines(kind.pattern(), IN_EVERY_KIND)) {
        boolean fromRocm = match.group().equals("xformers") && file.code.contains("/rocm");
        if (!fromRocm && isRequired(file, guards, match.start())) {
          String summary = match.group(match.groupCount()) + " " + kind.problem();
          hits.add(file, match.start(), message("", kind.severity(), summary, kind.remedy()));
        }
      }
    }
    if (file.language == Language.DOCKER && !guards.namesAmd(file.all())) {
      for (MatchResult match : file.inCode(IMAGE)) {
        hits.add(file, match.start(), message("image", Severity.WARNING, match.group(1)));
      }
    }
    checkTorch(file, guards, hits);
  }

  /** With no index named, any torch that pip has to fetch is PyPI's, which is the CUDA build. */
  private static void checkTorch(SourceFile file, Guards guards, Hits hits) {
    if (file.language.runsCommands()) {
      for (MatchResult match : file.inCode(UPGRADE)) {
        String command = command(file, match.start());
        if (REINSTALLS.matcher(command).find()
            && !NAMES_INDEX.matcher(command).find()
            && !file.code.contains("INDEX_URL")
            && isRequired(file, guards, match.start())) {
          hits.add(file, match.start(), message("upgrade", Severity.WARNING));
        }
      }
    }
    boolean onRocmImage = file.language == Language.DOCKER && file.code.contains("FROM rocm/");
    if (!file.code.contains("/whl")
        && !file.code.contains("INDEX_URL")
        && (onRocmImage || !file.code.contains("rocm"))) {
      for (MatchResult match : file.allInCodeLines(PIN, "torch")) {
        boolean indexed =
            file.language.runsCommands()
                && NAMES_INDEX.matcher(command(file, match.start())).find();
        if (!indexed && isRequired(file, guards, match.start())) {
          Severity severity = onRocmImage ? Severity.WARNING : Severity.NOTE;
          hits.add(file, match.start(), message("pin", severity, match.group()));
        }
      }
    }
  }

  /** The one command of a chain that holds the place. */
  private static String command(SourceFile file, int offset) {
    return file.before(offset).replaceFirst("(?s)^.*[;&|]", "")
        + file.after(offset).replaceFirst("(?s)[;&|].*", "");
  }

  private static boolean isRequired(SourceFile file, Guards guards, int offset) {
    if (OTHER_SYSTEM.matcher(file.excerpt(offset)).find()
        || guards.covers(offset)
        || DisplayOnlyText.holds(file, offset)) {
      return false;
    }
    String before = file.before(offset);
    return switch (file.language) {
      case REQUIREMENTS -> true;
      case YAML -> before.startsWith("-") && file.code.contains("dependencies:");
      case MANIFEST -> isInRequiredSection(file, offset);
      case PYTHON ->
          file.stringAt(offset) != null
              && (isInInstallRequires(file, offset)
                  || isPassedToSetup(file, offset)
                  || isRunByPip(file, offset));
      default -> isInstalled(file, offset) || isInstalledLater(file, offset);
    };
  }

  private static boolean isInstalled(SourceFile file, int offset) {
    return INSTALLS.matcher(file.before(offset)).find() && !isChosen(file, offset);
  }

  private static boolean isChosen(SourceFile file, int offset) {
    return file.around(offset).stream().anyMatch(block -> FOR_CUDA.matcher(block.head).find());
  }

  /** Whether it is the only value of a shell variable that an install command uses. */
  private static boolean isInstalledLater(SourceFile file, int offset) {
    String name = Guards.of(file).assignedAt(offset);
    return name != null
        && !file.before(offset).matches("(?s).*(?:\\$|\\?=).*")
        && file.assignments(name, file.all()).size() == 1
        && file.uses(name, file.all()).stream()
            .anyMatch(use -> isInstalled(file, use) && !Guards.of(file).covers(use));
  }

  private static boolean isPassedToSetup(SourceFile file, int offset) {
    String name = Guards.of(file).assignedAt(offset);
    return name != null
        && !isChosen(file, offset)
        && !file.before(offset).contains("{")
        && file.uses(name, file.all()).stream()
            .anyMatch(use -> file.before(use).matches("(?s).*\\binstall_requires *= *"));
  }

  /** A pip command that is run, as opposed to one that is quoted as advice. */
  private static boolean isRunByPip(SourceFile file, int offset) {
    String before = file.before(offset);
    if (!before.contains("pip") || !before.contains("install") || isChosen(file, offset)) {
      return false;
    }
    String name = Guards.of(file).assignedAt(offset);
    List<Integer> uses = name == null ? List.of() : file.uses(name, file.all());
    return Stream.concat(Stream.of(offset), uses.stream())
        .anyMatch(use -> file.calls(use).stream().anyMatch(RUNS.asPredicate()));
  }

  private static boolean isInInstallRequires(SourceFile file, int offset) {
    List<MatchResult> keys = REQUIRED_IN_SETUP.matcher(file.before(offset)).results().toList();
    return !keys.isEmpty()
        && !keys.getLast().group(1).matches("(?i).*(?:extra|test|dev|optional|cuda|gpu|doc).*");
  }

  private static boolean isInRequiredSection(SourceFile file, int offset) {
    List<MatchResult> sections = SECTION.matcher(file.code).region(0, offset).results().toList();
    if (sections.isEmpty()) {
      return false;
    }
    String section = sections.getLast().group(1);
    if (section.equals("project") || section.equals("options") || section.equals("build-system")) {
      List<MatchResult> keys = KEY.matcher(file.code).region(0, offset).results().toList();
      return !keys.isEmpty()
          && keys.getLast().group(1).matches("dependencies|(?:install_)?requires|dependency_links");
    }
    // uv and Poetry tie an index to an extra where the user has a choice.
    return section.matches("tool\\.poetry\\.dependencies|packages")
        || (section.matches("tool\\.uv(?:\\.index|\\.pip)?|tool\\.(?:poetry|pdm)\\.source|source")
            && !file.bare.matches("(?s).*\\bextra *=.*"));
  }

  private static Message message(String variant, Severity severity, String... blanks) {
    return Message.of(Catalog.CUDA_REQUIREMENT, variant, severity, blanks);
  }
}
