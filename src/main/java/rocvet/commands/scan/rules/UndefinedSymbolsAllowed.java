package rocvet.commands.scan.rules;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import rocvet.commands.scan.syntax.Language;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.diagnosis.Catalog;
import rocvet.findings.Severity;

/** Linker flags that put off an undefined symbol until the library is loaded. */
public final class UndefinedSymbolsAllowed implements Rule {

  private static final Pattern FLAG =
      Pattern.compile(
          "(?<![\\w-])(?:--?(?:unresolved-symbols[=, ]ignore-(?:all|in-shared-libs"
              + "|in-object-files)|allow-shlib-undefined|warn-unresolved-symbols)"
              + "|-z[, ]?undefs)\\b");
  private static final Pattern NOT_APPLIED =
      Pattern.compile(
          "(?i)check_\\w*flag|REMOVE_ITEM|\\bREPLACE\\b|filter-out|\\.remove\\("
              + "|\\b(?:sed|grep)\\b|^(?:else)?if\\b(?!.*\\bthen\\b)");

  @Override
  public List<String> triggers(Language language) {
    return language == Language.C
        ? List.of()
        : List.of("unresolved-symbols", "allow-shlib-undefined", "undefs");
  }

  @Override
  public void check(SourceFile file, Hits hits) {
    // These only record how NumPy, SciPy or Python itself was built.
    if (file.name().equals("__config__.py") || file.name().startsWith("_sysconfigdata")) {
      return;
    }
    for (MatchResult match : file.inCode(FLAG)) {
      if (!DisplayOnlyText.holds(file, match.start())
          && !Guards.of(file).isForNvidiaOnly(match.start())
          && !NOT_APPLIED.matcher(file.before(match.start())).find()) {
        hits.add(
            file,
            match.start(),
            Message.of(Catalog.UNDEFINED_SYMBOLS_ALLOWED, "", Severity.WARNING, match.group()));
      }
    }
  }
}
