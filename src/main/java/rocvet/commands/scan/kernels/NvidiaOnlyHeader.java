package rocvet.commands.scan.kernels;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import rocvet.commands.scan.rules.BuildFiles;
import rocvet.commands.scan.rules.Hits;
import rocvet.commands.scan.rules.Message;
import rocvet.commands.scan.rules.Rule;
import rocvet.commands.scan.rules.RuleTable;
import rocvet.commands.scan.syntax.Language;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.diagnosis.Catalog;
import rocvet.findings.Severity;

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
                  cells[0], Rule.words(cells[1]), Pattern.compile(cells[2]), cells[3], cells[4]));

  @Override
  public List<String> triggers(Language language) {
    return language == Language.C
        ? FAMILIES.stream().flatMap(family -> family.triggers().stream()).toList()
        : List.of();
  }

  @Override
  public void check(SourceFile file, Hits hits) {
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
            && !(family.severity().equals("RENAMED") && includes.has(header))) {
          Severity severity = build.severity(family.severity());
          hits.add(
              file,
              include.start(),
              Message.of(Catalog.NVIDIA_ONLY_HEADER, "", severity, family.name(), family.advice()));
        }
      }
    }
  }
}
