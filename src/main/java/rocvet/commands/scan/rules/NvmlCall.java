package rocvet.commands.scan.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import rocvet.commands.scan.syntax.Language;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.diagnosis.Catalog;
import rocvet.findings.Severity;

/**
 * Calls of NVIDIA's management library. Importing its bindings is harmless; the first call fails.
 */
public final class NvmlCall implements Rule {
  private static final Pattern START =
      Pattern.compile(
          "\\bnvmlInit(?:_v2|WithFlags)?\\s*\\(|\\bnvidia_smi\\.getInstance\\("
              + "|\\bgpustat\\.(?:GPUStatCollection\\.)?new_query\\("
              + "|(\\bGPUtil\\.getAvailable|\\b(?:getGPUs|getFirstAvailable|showUtilization))\\("
              + "|\\b(?:CDLL|LoadLibrary)\\([\"']libnvidia-ml");
  private static final Pattern QUERY = Pattern.compile("\\bnvml(?:Device|System)[A-Z]\\w+\\s*\\(");
  private static final Pattern EXCEPTIONS = Pattern.compile("NVMLError|\\b(?:OS|Value)Error\\b");

  @Override
  public List<String> triggers(Language language) {
    return switch (language) {
      case PYTHON ->
          Rule.words("nvmlInit nvmlDevice nvmlSystem nvidia_smi. gpustat. GPUtil libnvidia-ml");
      case C -> List.of("nvmlInit", "nvmlDevice", "nvmlSystem");
      default -> List.of();
    };
  }

  @Override
  public void check(SourceFile file, Hits hits) {
    // A vendored copy of the bindings is harmless until something calls it.
    if (file.bare.contains("def nvmlInitWithFlags(")) {
      return;
    }
    Guards guards = Guards.of(file);
    List<String> words = new ArrayList<>(triggers(file.language));
    if (file.language == Language.PYTHON && file.bare.contains("GPUtil")) {
      words.addAll(List.of("getGPUs", "getFirstAvailable", "showUtilization"));
    }
    // Where the library is started elsewhere, the first call stands for all.
    boolean startsHere = file.code.contains("nvmlInit");
    List<MatchResult> calls =
        new ArrayList<>(file.inCodeLines(START, words.toArray(String[]::new)));
    List<MatchResult> queries = startsHere ? List.of() : file.inBareLines(QUERY, "nvml");
    calls.addAll(queries);
    for (MatchResult match : calls) {
      int offset = match.start();
      String before = file.before(offset);
      boolean definition =
          before.endsWith("def ") || before.matches("(?s).*(?:nvmlReturn_t|DECLDIR)\\s+");
      // Through a pointer, the library was looked up at run time and may be absent.
      boolean optional = file.language == Language.C && file.bare.contains("dlopen");
      if (file.stringAt(offset) != null
          || definition
          || optional
          || guards.covers(offset, EXCEPTIONS)) {
        continue;
      }
      boolean query = queries.contains(match);
      boolean wrapper = !query && match.group(1) != null;
      // The file that starts it may also keep an AMD machine from calling this function.
      boolean unsure = query && file.language == Language.PYTHON && !file.around(offset).isEmpty();
      Severity severity = wrapper || unsure ? Severity.WARNING : Severity.ERROR;
      hits.add(
          file,
          offset,
          Message.of(Catalog.NVIDIA_SMI_MISSING, wrapper ? "gputil" : "nvml", severity));
      if (query) {
        return;
      }
    }
  }
}
