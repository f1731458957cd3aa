package rocvet.commands.scan.kernels;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import rocvet.commands.scan.rules.Hits;
import rocvet.commands.scan.rules.Rule;
import rocvet.commands.scan.rules.RuleTable;
import rocvet.commands.scan.syntax.Language;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.diagnosis.Catalog;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;

/** Syntax that nvcc accepts, and that fails after torch's hipify. */
public record NvccOnlyCode(CompiledCode compiled) implements Rule {
  private record Row(
      List<String> words, Pattern code, String also, String files, String summary, String remedy) {}

  private static final List<Row> ROWS =
      RuleTable.read(
          "nvcc-only-syntax",
          cells ->
              new Row(
                  List.of(cells[0].split(",", -1)),
                  Pattern.compile(cells[1]),
                  cells[2],
                  cells[3],
                  cells[4],
                  cells[5]));

  @Override
  public List<String> triggers(Language language) {
    return words(language, true);
  }

  @Override
  public List<String> extensionTriggers(Language language) {
    return words(language, false);
  }

  private static List<String> words(Language language, boolean inAnyFile) {
    return ROWS.stream()
        .filter(row -> language == Language.C && row.files().equals(".*") == inAnyFile)
        .flatMap(row -> row.words().stream())
        .toList();
  }

  @Override
  public void check(SourceFile file, Hits hits) {
    for (Row row : ROWS) {
      for (String word : file.name().matches(row.files()) ? row.words() : List.<String>of()) {
        for (MatchResult match : file.startingWith(word, row.code())) {
          int offset =
              row.code().namedGroups().containsKey("at") ? match.start("at") : match.start();
          if (holdsAlso(file, row, match) && compiled.includes(file, offset)) {
            hits.add(
                file,
                offset,
                Catalog.NVCC_ONLY_CODE
                    .finding(Severity.ERROR, row.summary())
                    .effect("The compiler stops at this line."),
                Remedy.of(row.remedy()));
          }
        }
      }
    }
  }

  private static boolean holdsAlso(SourceFile file, Row row, MatchResult match) {
    return row.also().equals("-")
        || file.bare.contains(row.also().replace("$1", match.group(1) + match.group(2)));
  }
}
