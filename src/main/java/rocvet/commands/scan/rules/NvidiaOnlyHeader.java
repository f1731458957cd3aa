package rocvet.commands.scan.rules;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import rocvet.commands.scan.syntax.Language;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.diagnosis.Catalog;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.host.Resources;

/** Headers that ROCm lacks and that torch's hipify leaves as they are. */
public final class NvidiaOnlyHeader implements Rule {

  static final Pattern INCLUDE = Pattern.compile("#[ \\t]*include[ \\t]*([<\"])([^>\"\\n]+)[>\"]");

  /** Headers of one library, and what to do about it on ROCm. */
  public record Family(
      String name, List<String> triggers, Pattern headers, Severity severity, String advice) {}

  /** Checked against torch's cuda_to_hip_mappings.py by a test. */
  public static final List<Family> FAMILIES =
      Resources.text("scan/nvidia-only-headers.tsv")
          .lines()
          .filter(line -> !line.startsWith("#"))
          .map(line -> line.split("\t", -1))
          .map(
              cells ->
                  new Family(
                      cells[0],
                      List.of(cells[1].split(" ", -1)),
                      Pattern.compile(cells[2]),
                      Severity.valueOf(cells[3]),
                      cells[4]))
          .toList();

  @Override
  public List<String> triggers(Language language) {
    return language == Language.C
        ? FAMILIES.stream().flatMap(family -> family.triggers().stream()).toList()
        : List.of();
  }

  @Override
  public void check(SourceFile file, Hits hits) {
    Set<String> reported = new HashSet<>();
    for (MatchResult include : file.inCodeLines(INCLUDE, "include")) {
      String header = include.group(2);
      for (Family family : FAMILIES) {
        // In quotes, these names are as likely to be the project's own files.
        boolean own =
            include.group(1).equals("\"")
                && (header.startsWith("cuda/") || header.matches("mma\\.h|math_constants\\.h"));
        if (!own
            && family.headers().matcher(header).matches()
            && file.stringAt(include.start()) == null
            && !Guards.of(file).covers(include.start())
            && reported.add(family.name())) {
          hits.add(
              file,
              include.start(),
              Catalog.NVIDIA_ONLY_HEADER
                  .finding(
                      family.severity(),
                      "torch's hipify does not translate the headers of " + family.name())
                  .effect("The compiler does not find the file, or cannot build it."),
              Remedy.of(
                  "Put the include, and the code that needs it, under #ifndef __HIP_PLATFORM_AMD__."
                      + " "
                      + family.advice()));
        }
      }
    }
  }
}
