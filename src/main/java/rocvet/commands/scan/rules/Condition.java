package rocvet.commands.scan.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rocvet.commands.scan.syntax.Brackets;

/** What a condition comes to on an AMD machine, in any of the languages, judged by its names. */
enum Condition {
  TRUE,
  FALSE,
  UNKNOWN;

  /** The words must stand apart: "chip", "ship" and "amd64" are not about AMD's GPUs. */
  private static final Pattern AMD =
      Pattern.compile(
          "(?=[rRhHaA/])(?:(?<![pP])(?:rocm|ROCM|ROCm|Rocm)|rocminfo|/dev/kfd"
              + "|(?<![A-Za-z])(?:hip(?:cc|ify|blas)?(?![a-z])|HIP(?:CC|IFY)?(?![A-Z]))"
              + "|Hip(?![a-z])|(?<![A-Za-z])(?i:amd(?!64|ahl))|(?<=[a-z])(?:Amd|AMD|HIP)(?!64))");

  private static final Pattern NVIDIA =
      Pattern.compile(
          "(?i:nvidia|nvml|nvcc|version(?:\\.|, *.)cuda|cuda_(?:home|path|version|ver\\b)"
              + "|nv_?smi)|__CUDA_ARCH|__CUDACC_VER|CUDART_VERSION|GOOGLE_CUDA|__NVPTX__"
              + "|_is_cuda\\b|\\bis_cuda\\(|_MSC_VER|\\b_?WIN32\\b|__APPLE__|\\bAPPLE\\b"
              + "|(?i:\\b(?:is_)?(?:darwin|win32|windows)\\b)|os\\.name *[=!]= *.nt\\b");

  /**
   * A part of a project that is for one of these is built only on request, if a variable says so.
   */
  private static final Pattern NVIDIA_PRODUCT =
      Pattern.compile("(?<![A-Z])(?:TRT|TENSORRT|CUDNN|CUTLASS|OPTIX|NVJPEG|NVSHMEM)(?![A-Z])");

  private static final Pattern NOT_A_NAME = Pattern.compile("[^\\w.]+");
  private static final Pattern OR = Pattern.compile("\\|\\||\\b(?:or|OR)\\b");
  private static final Pattern AND = Pattern.compile("&&|\\b(?:and|AND)\\b");
  private static final Pattern NOT =
      Pattern.compile("(?:\\[+\\s*)?(?:!(?!=)|(?:not|NOT)\\b|-z\\b)");
  private static final Pattern ABSENT =
      Pattern.compile(
          "(?:\\bis|==|-eq) +(?:None|False|0|\"\")(?![\\w.])|\\bnot in\\b|<=? *\\d+\\s*$"
              + "|(?:!=|-ne)(?! *(?:None|False|0|\"\")(?![\\w.]))");

  /** Tests of an exit status, where 0 means that the program is there. */
  private static final Pattern STATUS = Pattern.compile("\\b(?:os\\.system|call)\\(|returncode");

  static boolean namesAmd(String text) {
    // The pattern is slow, and most text has none of its words.
    String lower = text.toLowerCase(Locale.ROOT);
    return (lower.contains("rocm")
            || lower.contains("hip")
            || lower.contains("amd")
            || lower.contains("kfd"))
        && AMD.matcher(text).find();
  }

  static boolean namesNvidia(String text) {
    return NVIDIA.matcher(text).find();
  }

  /**
   * Evaluates a condition.
   *
   * @param absent further names that hold None, or nothing, on an AMD machine
   */
  static Condition onAmd(String condition, Set<String> absent) {
    String text = condition.replace("\\\n", " ").strip();
    if (text.length() > 2000) {
      return UNKNOWN;
    }
    List<String> parts = split(text, OR);
    if (parts.size() > 1) {
      return combine(parts, TRUE, absent);
    }
    parts = split(text, AND);
    if (parts.size() > 1) {
      return combine(parts, FALSE, absent);
    }
    Matcher not = NOT.matcher(text);
    if (not.lookingAt()) {
      return onAmd(text.substring(not.end()), absent).negate();
    }
    if (text.startsWith("(") && Brackets.inside(text, 0).end() == text.length() - 1) {
      return onAmd(text.substring(1, text.length() - 1), absent);
    }
    return atom(text, absent);
  }

  private static Condition atom(String text, Set<String> absent) {
    Boolean unasked = NVIDIA_PRODUCT.matcher(text).find() ? BuildFiles.byDefault(text) : null;
    if (unasked != null) {
      return unasked ? TRUE : FALSE;
    }
    Condition value = UNKNOWN;
    if (namesAmd(text)) {
      value = TRUE;
    } else if (text.equals("0")
        || text.equals("False")
        || namesNvidia(text)
        || NOT_A_NAME.splitAsStream(text).anyMatch(absent::contains)) {
      value = FALSE;
    }
    boolean status = STATUS.matcher(text).find();
    return ABSENT.matcher(text).find() != status ? value.negate() : value;
  }

  private static Condition combine(List<String> parts, Condition decisive, Set<String> absent) {
    List<Condition> values = parts.stream().map(part -> onAmd(part, absent)).toList();
    if (values.contains(decisive)) {
      return decisive;
    }
    return values.contains(UNKNOWN) ? UNKNOWN : decisive.negate();
  }

  private static List<String> split(String text, Pattern operator) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    for (MatchResult match : operator.matcher(text).results().toList()) {
      String part = text.substring(start, match.start());
      if (part.replace("(", "").length() == part.replace(")", "").length()) {
        parts.add(part);
        start = match.end();
      }
    }
    parts.add(text.substring(start));
    return parts;
  }

  private Condition negate() {
    return switch (this) {
      case TRUE -> FALSE;
      case FALSE -> TRUE;
      case UNKNOWN -> UNKNOWN;
    };
  }
}
