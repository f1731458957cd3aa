package rocvet.commands.scan.kernels;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import rocvet.commands.scan.rules.BuildFiles;
import rocvet.commands.scan.rules.Hits;
import rocvet.commands.scan.rules.Rule;
import rocvet.commands.scan.rules.RuleTable;
import rocvet.commands.scan.syntax.Language;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.diagnosis.Catalog;
import rocvet.findings.Remedy;

/** Headers that ROCm lacks and that torch's hipify leaves as they are. */
public record NvidiaOnlyHeader(CompiledCode compiled, BuildFiles build, LocalIncludes includes)
    implements Rule {

  static final Pattern INCLUDE = Pattern.compile("#[ \\t]*include[ \\t]*([<\"])([^>\"\\n]+)[>\"]");

  /** Headers of one library, and what to do about it on ROCm. */
  public record Family(
      String name, List<String> triggers, Pattern headers, String severity, String advice) {}

  /** Checked against torch's cuda_to_hip_mappings.py by a test. */
  public static final List<Family> FAMILIES =
      RuleTable.read(
          "nvidia-only-headers",
          cells ->
              new Family(
                  cells[0],
                  List.of(cells[1].split(" ", -1)),
                  Pattern.compile(cells[2]),
                  cells[3],
                  cells[4]));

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
            && compiled.includes(file, include.start())
            && !(family.severity().equals("RENAMED") && includes.has(header))
            && reported.add(family.name())) {
          hits.add(
              file,
              include.start(),
              Catalog.NVIDIA_ONLY_HEADER
                  .finding(
                      build.severity(family.severity()),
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
