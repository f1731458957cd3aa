package rocvet.commands.scan.kernels;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import rocvet.commands.scan.rules.Hits;
import rocvet.commands.scan.rules.Message;
import rocvet.commands.scan.rules.Rule;
import rocvet.commands.scan.rules.RuleTable;
import rocvet.commands.scan.syntax.Language;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.diagnosis.Catalog;
import rocvet.findings.Severity;

/** A row of the table of code that nvcc accepts, and that fails after torch's hipify. */
public record NvccOnlyCode(
    CompiledCode compiled,
    List<String> words,
    Pattern code,
    String also,
    boolean anyFile,
    Message message)
    implements Rule {
  /** A rule for each row, so that a file is searched only for those whose words it holds. */
  public static List<Rule> rows(CompiledCode compiled) {
    return RuleTable.read(
        "nvcc-only-syntax",
        cells -> {
          String variant = cells[4].equals("WARNING") ? "unsure" : "";
          Message message =
              Message.of(
                  Catalog.NVCC_ONLY_CODE, variant, Severity.valueOf(cells[4]), cells[5], cells[6]);
          List<String> words = List.of(cells[0].split(",", -1));
          return new NvccOnlyCode(
              compiled,
              words,
              Pattern.compile(cells[1]),
              cells[2],
              cells[3].equals("any"),
              message);
        });
  }

  @Override
  public List<String> triggers(Language language) {
    return anyFile ? extensionTriggers(language) : List.of();
  }

  @Override
  public List<String> extensionTriggers(Language language) {
    return language == Language.C ? words : List.of();
  }

  @Override
  public void check(SourceFile file, Hits hits) {
    boolean applies = anyFile || file.path.endsWith(".cu") || file.path.endsWith(".cuh");
    for (String word : applies ? words : List.<String>of()) {
      for (MatchResult match : file.startingWith(word, code)) {
        int offset = code.namedGroups().containsKey("at") ? match.start("at") : match.start();
        if (holdsAlso(file, match) && compiled.includes(file, offset)) {
          hits.add(file, offset, message);
        }
      }
    }
  }

  private boolean holdsAlso(SourceFile file, MatchResult match) {
    return switch (also) {
      case "-" -> true;
      case "no braces around it" ->
          file.bare.chars().limit(match.start()).map(c -> c == '{' ? 1 : c == '}' ? -1 : 0).sum()
              == 0;
      case "no <cuda/ header" -> !file.code.contains("<cuda/");
      default -> file.bare.contains(also.replace("$1", match.group(1) + match.group(2)));
    };
  }
}
