package rocvet.commands.scan.rules;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rocvet.commands.scan.syntax.Brackets;
import rocvet.commands.scan.syntax.Language;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.diagnosis.Catalog;
import rocvet.findings.Severity;

/** RTLD_LAZY, which hides an undefined function until it is first called. */
public final class LazyBinding implements Rule {
  /** Any other call may be the project's own wrapper of dlopen. */
  private static final Pattern ONLY_LOOKS =
      Pattern.compile(
          "(?i)(?:^|\\.)(?:if|while|switch|defined|sizeof|int|str|repr|hex|bool|format|isinstance"
              + "|\\w*(?:print|assert|expect)\\w*|log|debug|info|warn\\w*|error|def|attr|value"
              + "|PyModule_\\w+)$");

  private static final Pattern COMPARED =
      Pattern.compile("(?:[=!]=|(?<!&)&) *[\\w.]*RTLD_LAZY|RTLD_LAZY *(?:[=!]=|&(?!&))");

  private static final Pattern SPACED = Pattern.compile("\\bdlopen +\\([^;]*$");
  private static final Pattern NAMED = Pattern.compile("((?<=define )\\w+|\\w+(?= *\\|?=[^=]*$))");

  /** Nothing new is loaded, or it is a system's library, which the project's build cannot break. */
  private static final Pattern NOT_ITS_OWN =
      Pattern.compile(
          "RTLD_NOLOAD|\\w"
              + " *\\(\\s*(?:(?:NULL|nullptr|None|0) *,|(?i:(?:lib_?)?(?:hip|cuda|nvml)_?lib)"
              + "|[\"']lib(?:[\\w+-]+\\.so\\.\\d"
              + "|(?:cu(?:da|blas|dnn|fft|rand|solver|sparse|pti|file|tensor)"
              + "|nv|amd|hip|roc|hsa|[nr]ccl|mpi|mkl)))|^#\\s*define\\s+(?:RTLD|\\w+\\()|~"
              + " *\\w*\\.?RTLD_LAZY");

  @Override
  public List<String> triggers(Language language) {
    return language == Language.PYTHON || language == Language.C ? List.of("RTLD_LAZY") : List.of();
  }

  @Override
  public void check(SourceFile file, Hits hits) {
    for (int offset : file.uses("RTLD_LAZY", file.all())) {
      if (isUsedToLoad(file, offset)
          && !COMPARED.matcher(file.statement(offset).of(file.bare)).find()
          && !Guards.of(file).isForNvidiaOnly(offset)
          && !NOT_ITS_OWN.matcher(file.statement(offset).of(file.code)).find()) {
        hits.add(
            file, offset, Message.of(Catalog.UNDEFINED_SYMBOLS_ALLOWED, "lazy", Severity.WARNING));
      }
    }
  }

  private static boolean isUsedToLoad(SourceFile file, int offset) {
    // C's statements are single lines, and a call may span more.
    int from =
        file.language == Language.C ? Math.max(0, offset - 300) : file.statement(offset).start();
    if (loads(Brackets.calls(file.bare, from, offset))) {
      return true;
    }
    if (SPACED.matcher(file.bare).region(from, offset).find()) {
      return true;
    }
    Matcher assigned = NAMED.matcher(file.before(offset));
    return assigned.find()
        && file.uses(assigned.group(1), file.scope(offset)).stream()
            .anyMatch(use -> loads(file.calls(use)));
  }

  private static boolean loads(List<String> calls) {
    return calls.stream().anyMatch(call -> !ONLY_LOOKS.matcher(call).find());
  }
}
