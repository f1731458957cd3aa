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
    return language == Language.C
        ? ROWS.stream().flatMap(row -> row.words().stream()).toList()
        : List.of();
  }

  @Override
  public void check(SourceFile file, Hits hits) {
    for (Row row : ROWS) {
      for (String word : file.name().matches(row.files()) ? row.words() : List.<String>of()) {
        for (MatchResult match : file.startingWith(word, row.code())) {
          if (holdsAlso(file, row, match) && compiled.includes(file, match.start())) {
            hits.add(
                file,
                match.start(),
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
