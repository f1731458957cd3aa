package rocvet.commands.scan.rules;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import rocvet.commands.scan.syntax.Language;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.diagnosis.Catalog;
import rocvet.findings.Severity;

/**
 * torch.version.cuda, which is None on ROCm, parsed as a version or taken as the test for a GPU.
 */
public record CudaVersionAssumed(BuildFiles build) implements Rule {

  private static final String NAME = "torch.version.cuda";
  private static final Pattern USED_AS_TEXT =
      Pattern.compile("\\.\\w+\\(|\\[| *(?:[<>]=?|\\+) *[\"'\\w]");
  private static final Pattern PARSED =
      Pattern.compile(
          "(?:\\b(?:float|int|parse|parse_version|Version|LooseVersion)\\(\\s*"
              + "|[\"'] *(?:\\+|in) +)$");
  private static final Pattern TORCH_AS = Pattern.compile("\\bimport torch as (\\w+)");
  private static final Pattern VERSION_IMPORTED =
      Pattern.compile("\\bfrom torch import [\\w, ]*\\bversion\\b(?! as)");
  private static final Pattern IMPORTED =
      Pattern.compile("\\bfrom torch\\.version import [\\w, ]*\\bcuda\\b(?: as (\\w+))?");
  private static final Pattern BY_GETATTR =
      Pattern.compile("getattr\\(torch\\.version, *.cuda.(?:, *None)?\\)");
  private static final Pattern CAREFUL = Pattern.compile("\\b(?:if|and|try|hip)\\b|\\|\\|");
  private static final Pattern EXCEPTIONS = Pattern.compile("\\b(?:Attribute|Type)Error\\b");

  @Override
  public List<String> triggers(Language language) {
    if (language == Language.PYTHON) {
      return List.of(
          "version.cuda",
          "version import cuda",
          "version import hip",
          "version, \"cuda",
          "version, 'cuda");
    }
    return language.runsCommands() ? List.of(NAME) : List.of();
  }

  @Override
  public void check(SourceFile file, Hits hits) {
    if (file.language != Language.PYTHON) {
      checkOneLiners(file, hits);
      return;
    }
    Set<String> names = new HashSet<>(imported(file));
    names.add(NAME);
    file.inBareLines(TORCH_AS, "torch as ").forEach(m -> names.add(m.group(1) + ".version.cuda"));
    file.inCodeLines(BY_GETATTR, "torch.version,").forEach(m -> names.add(m.group()));
    if (!file.inBareLines(VERSION_IMPORTED, "from torch import").isEmpty()) {
      names.add("version.cuda");
    }
    names.forEach(name -> checkName(file, hits, name));
  }

  /** The names under which the file imports the value itself. */
  static List<String> imported(SourceFile file) {
    return file.inBareLines(IMPORTED, "torch.version import").stream()
        .map(match -> match.group(1) == null ? "cuda" : match.group(1))
        .toList();
  }

  /** python -c "..." in a script. */
  private void checkOneLiners(SourceFile file, Hits hits) {
    for (int offset : file.places(NAME)) {
      String statement = file.statement(offset).of(file.code);
      if (file.before(offset).contains(" -c ")
          && crashes(file, offset, NAME)
          && !CAREFUL.matcher(statement).find()
          && !Guards.of(file).scopeNamesAmd(offset)
          && !Guards.of(file).covers(offset)) {
        reportCrash(file, hits, offset);
      }
    }
  }

  private void reportCrash(SourceFile file, Hits hits, int offset) {
    Severity severity = build.ifReached(file, offset);
    hits.add(file, offset, Message.of(Catalog.CUDA_VERSION_ASSUMED, "parsed", severity));
  }

  private void checkName(SourceFile file, Hits hits, String name) {
    Guards guards = Guards.of(file);
    NvidiaCheck test = new NvidiaCheck(file, guards);
    for (int offset : file.uses(name, file.all())) {
      boolean another = !name.equals(NAME) && file.code.startsWith(".", offset - 1);
      if (another || guards.covers(offset, EXCEPTIONS)) {
        continue;
      }
      if (crashes(file, offset, name) || crashesLater(file, guards, offset, name)) {
        reportCrash(file, hits, offset);
        continue;
      }
      NvidiaCheck.Outcome outcome = test.at(offset);
      if (outcome != NvidiaCheck.Outcome.HARMLESS) {
        boolean stops = outcome == NvidiaCheck.Outcome.STOPS;
        Severity severity = stops ? build.ifReached(file, offset) : Severity.WARNING;
        hits.add(
            file, offset, Message.of(Catalog.CUDA_VERSION_ASSUMED, stops ? "stops" : "", severity));
      }
    }
  }

  private static boolean crashes(SourceFile file, int offset, String name) {
    String after = file.after(offset);
    String rest = after.substring(Math.min(name.length(), after.length()));
    return USED_AS_TEXT.matcher(rest).lookingAt()
        || (!rest.matches("(?s)\\s+(?:or|if)\\b.*") && PARSED.matcher(file.before(offset)).find());
  }

  private static boolean crashesLater(SourceFile file, Guards guards, int offset, String spelling) {
    String name = guards.assignedAt(offset);
    if (name == null || !file.after(offset).strip().equals(spelling)) {
      return false;
    }
    return file.uses(name, file.rest(offset)).stream()
        .takeWhile(use -> !file.after(use).matches("(?s)[\\w.]+ *=[^=].*"))
        .anyMatch(use -> crashes(file, use, name) && !guards.covers(use, EXCEPTIONS));
  }
}
