package rocvet.commands.scan.rules;

import java.util.List;
import java.util.regex.Pattern;
import rocvet.commands.scan.syntax.Block;
import rocvet.commands.scan.syntax.Language;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.commands.scan.syntax.Span;
import rocvet.diagnosis.Catalog;
import rocvet.findings.Severity;

/** Options of nvcc, and NVIDIA's libraries, on their way to hipcc. */
public record NvccOnlyFlag(BuildFiles build) implements Rule {
  /** Flags with one replacement, and a pattern that must match where one of them starts. */
  public record Row(List<String> flags, Pattern context, String advice) {}

  /** Checked against clang by a test. */
  public static final List<Row> ROWS =
      RuleTable.read(
          "nvcc-only-flags",
          cells ->
              new Row(
                  Rule.words(cells[0]),
                  Pattern.compile(cells[1].equals("-") ? "" : cells[1]),
                  cells[2]));

  private static final int HOPS = 3;
  private static final int MOST_USES = 12;
  private static final List<String> THROUGH_TORCH =
      List.of("CUDAExtension", "extra_cuda_cflags", "extra_ldflags=");
  private static final Pattern NOT_PASSED =
      Pattern.compile(
          "(?:add_argument|option|run|Popen|call|check_output|system|remove|replace|startswith)$");
  private static final Pattern TO_HIPCC =
      Pattern.compile("(?is)(?!.*(?:nvcc|cuda_?flags|filter|remove|replace)).*hip(?:cc|_?flags).*");
  private static final Pattern TESTED = Pattern.compile("(?s). *(?:not +)?in\\b.*");

  @Override
  public List<String> triggers(Language language) {
    return switch (language) {
      case PYTHON -> THROUGH_TORCH;
      case CMAKE, MAKE, SHELL -> List.of("hipcc", "HIPCC", "HIP_FLAGS", "HIPFLAGS");
      default -> List.of();
    };
  }

  @Override
  public List<String> extensionTriggers(Language language) {
    return language == Language.PYTHON ? List.of("libraries=[", "libraries = [") : List.of();
  }

  @Override
  public void check(SourceFile file, Hits hits) {
    // Without torch's builder no option reaches hipcc, but the libraries are still linked.
    boolean plain =
        file.language == Language.PYTHON && THROUGH_TORCH.stream().noneMatch(file.code::contains);
    if (plain && (!BuildFiles.isSetupScript(file.path) || Guards.of(file).namesAmd(file.all()))) {
      return;
    }
    checkHalfFlags(file, hits);
    for (Row row : ROWS) {
      for (String flag : row.flags()) {
        for (int offset : file.places(flag)) {
          if ((!plain || (isLibrary(flag) && file.around(offset).isEmpty()))
              && startsFlag(file, offset, row)
              && (flag.endsWith("=")
                  || flag.endsWith("_")
                  || !file.isWordAt(offset + flag.length()))
              && reachesHipcc(file, offset)
              && !(isLibrary(flag) && isBesideAmd(file, offset))) {
            report(file, hits, offset, flag, row.advice());
          }
        }
      }
    }
  }

  /** PyTorch renames these for a setup.py, but not for load(). */
  private static void checkHalfFlags(SourceFile file, Hits hits) {
    if (file.code.contains("extra_cuda_cflags") && !file.code.contains("__HIP_NO_HALF")) {
      file.places("-U__CUDA_NO_HALF").stream()
          .filter(offset -> reachesHipcc(file, offset))
          .limit(1)
          .forEach(
              offset ->
                  hits.add(
                      file, offset, Message.of(Catalog.NVCC_ONLY_FLAG, "half", Severity.WARNING)));
    }
  }

  private static boolean isLibrary(String flag) {
    return !flag.startsWith("-") || flag.startsWith("-l");
  }

  /** Such a function may list a library among its compiler's options, where nothing links it. */
  private static boolean isBesideAmd(SourceFile file, int offset) {
    return file.function(offset) != null && Guards.of(file).scopeNamesAmd(offset);
  }

  private static boolean startsFlag(SourceFile file, int offset, Row row) {
    return offset > 0
        && " \t\n\"'(".indexOf(file.code.charAt(offset - 1)) >= 0
        && row.context()
            .matcher(file.code)
            .useTransparentBounds(true)
            .region(offset, file.code.length())
            .lookingAt();
  }

  private static boolean reachesHipcc(SourceFile file, int offset) {
    Guards guards = Guards.of(file);
    if (DisplayOnlyText.holds(file, offset) || NvidiaOnlyPaths.holds(file, offset)) {
      return false;
    }
    if (file.language != Language.PYTHON) {
      return TO_HIPCC.matcher(file.before(offset)).matches();
    }
    Span string = file.stringAt(offset);
    return string != null
        && (string.start() == offset || string.of(file.code).stripLeading().startsWith("-"))
        && !file.before(string.start()).matches("(?s).*[=!]= *.")
        && !TESTED.matcher(file.after(string.end())).matches()
        && file.calls(offset).stream().noneMatch(NOT_PASSED.asPredicate())
        && (NvidiaOnlyPaths.needsCudaHome(file, offset) || !isHandled(file, guards, offset));
  }

  /** Whether a script that knows of ROCm chooses, replaces or filters the list that holds it. */
  private static boolean isHandled(SourceFile file, Guards guards, int offset) {
    if (guards.chooses(offset)) {
      return true;
    }
    return guards.namesAmd(file.all())
        && (isChosenLater(file, offset, HOPS)
            || file.around(offset).stream()
                .anyMatch(block -> block.kind == Block.Kind.IF && block.head.matches(".*.cuda.")));
  }

  private static boolean isChosenLater(SourceFile file, int offset, int hops) {
    return hops > 0
        && NvidiaOnlyPaths.laterUses(file, offset).stream()
            .limit(MOST_USES)
            .anyMatch(use -> Guards.of(file).chooses(use) || isChosenLater(file, use, hops - 1));
  }

  private void report(SourceFile file, Hits hits, int offset, String flag, String advice) {
    boolean library = isLibrary(flag);
    // The build does not get there yet, but will once it is ported.
    boolean later = NvidiaOnlyPaths.needsCudaHome(file, offset);
    Severity severity = later ? Severity.WARNING : build.ifReached(file, offset);
    String name = flag.replaceFirst("^-l|=.*", "");
    hits.add(
        file,
        offset,
        Message.of(Catalog.NVCC_ONLY_FLAG, library ? "library" : "", severity, name, advice));
  }
}
