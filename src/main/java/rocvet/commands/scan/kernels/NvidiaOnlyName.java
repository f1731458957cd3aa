package rocvet.commands.scan.kernels;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rocvet.commands.scan.rules.AmdCounterparts;
import rocvet.commands.scan.rules.BuildFiles;
import rocvet.commands.scan.rules.Guards;
import rocvet.commands.scan.rules.Hits;
import rocvet.commands.scan.rules.Message;
import rocvet.commands.scan.rules.Rule;
import rocvet.commands.scan.rules.RuleTable;
import rocvet.commands.scan.syntax.Brackets;
import rocvet.commands.scan.syntax.Language;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.commands.scan.syntax.Span;
import rocvet.diagnosis.Catalog;
import rocvet.findings.Severity;

/** CUDA's names that torch's hipify leaves alone and HIP lacks, or takes with other arguments. */
public final class NvidiaOnlyName implements Rule {
  /** Names with one replacement. The table's heading explains the cells. */
  public record Row(
      String severity,
      String summary,
      String advice,
      Pattern arguments,
      List<String> names,
      Pattern file,
      List<String> shims) {
    Row(String[] cells) {
      this(
          cells[0],
          cells[1],
          cells[2],
          pattern(cells, 3),
          Rule.words(cells[4]),
          pattern(cells, 5),
          cells.length > 6 ? Rule.words(cells[6]) : List.of());
    }

    private static Pattern pattern(String[] cells, int i) {
      return i < cells.length && !cells[i].equals("-") ? Pattern.compile(cells[i]) : ANY;
    }

    public boolean takesAnyArguments() {
      return arguments.equals(ANY);
    }
  }

  private static final Pattern ANY = Pattern.compile("");

  /** Checked against torch's hipify and clang by a test. */
  public static final List<Row> ROWS = RuleTable.read("nvidia-only-names", Row::new);

  private static final List<String> SHIMS =
      ROWS.stream().flatMap(row -> row.shims().stream()).toList();
  private static final int MOST_USES = 500;

  private static final Pattern VARIABLE =
      Pattern.compile("&? ?([A-Za-z_]\\w*)(?: ?[-+].*|\\[.*\\])?");
  private static final Pattern NOT_A_USE = Pattern.compile("(?s)#(?!\\s*define).*|.*(?:\\.|->)");

  private final Map<String, List<Row>> byName = new HashMap<>();
  private final CompiledCode compiled;
  private final BuildFiles build;
  private final AmdCounterparts counterparts;

  /** The names that the project defines for itself, in any file. */
  private final Set<String> defined = ConcurrentHashMap.newKeySet();

  public NvidiaOnlyName(CompiledCode compiled, BuildFiles build, AmdCounterparts counterparts) {
    this.counterparts = counterparts;
    this.compiled = compiled;
    this.build = build;
    for (Row row : ROWS) {
      Stream.concat(row.names().stream(), row.shims().stream())
          .forEach(name -> byName.computeIfAbsent(name, _ -> new ArrayList<>()).add(row));
    }
  }

  @Override
  public List<String> triggers(Language language) {
    return language != Language.C
        ? SHIMS
        : byName.keySet().stream()
            .map(name -> name.replace("cg::", "::"))
            .map(name -> name.equals("::reduce") ? "::reduce(" : name)
            .toList();
  }

  @Override
  public void check(SourceFile file, Hits hits) {
    if (file.language != Language.C) {
      // Whoever names one in a build has seen to it, under whatever condition.
      SHIMS.stream().filter(file.code::contains).forEach(defined::add);
      return;
    }
    String bare = file.bare;
    int uses = 0;
    int start = 0;
    while (start < bare.length() && uses < MOST_USES) {
      int end = start;
      while (end < bare.length() && Character.isJavaIdentifierPart(bare.charAt(end))) {
        end++;
      }
      if (end == start) {
        start++;
        continue;
      }
      boolean group = bare.startsWith("cg::", start - 4) || bare.startsWith("_groups::", start - 9);
      String word = bare.substring(start, end);
      String name = group && !byName.containsKey(word) ? "cg::" + word : word;
      for (Row row : byName.getOrDefault(name, List.of())) {
        uses++;
        check(file, new Span(start, end), name, row, hits);
      }
      start = end + 1;
    }
  }

  private void check(SourceFile file, Span word, String name, Row row, Hits hits) {
    int offset = word.start();
    String before = file.before(offset);
    if (Declaration.at(file, word.of(file.bare), offset) != null) {
      // CUDA's own are often filled in for its old GPUs alone.
      if (!Guards.of(file).isForNvidiaOnly(offset) && takes(file, word, row, true)) {
        defined.add(name);
      }
    } else if (!row.shims().contains(name)
        && !NOT_A_USE.matcher(before).matches()
        && takes(file, word, row, false)
        && file.analysis(Fits.class, Fits::new).row(row)
        && compiled.includes(file, offset)
        && !build.defines(name)
        && !counterparts.hasAmdCounterpart(file)) {
      Severity severity = build.severity(row.severity());
      String summary = filled(row.summary(), name);
      hits.addIf(
          file,
          offset,
          () -> !defined.contains(name) && row.shims().stream().noneMatch(defined::contains),
          Message.of(Catalog.NVIDIA_ONLY_NAME, "", severity, summary, filled(row.advice(), name)));
    }
  }

  /** Remembers whether a file holds what a row asks of it. */
  private record Fits(SourceFile file, Map<Pattern, Boolean> known) {
    Fits(SourceFile file) {
      this(file, new HashMap<>());
    }

    boolean row(Row row) {
      return known.computeIfAbsent(row.file(), pattern -> pattern.matcher(file.bare).find());
    }
  }

  /** Whether the arguments are of the kind that the row is about. A macro stands in for all. */
  private static boolean takes(SourceFile file, Span word, Row row, boolean declared) {
    if (row.takesAnyArguments()) {
      return true;
    }
    int open = file.bare.indexOf('(', word.end());
    if (open < 0 || !file.bare.substring(word.end(), open).isBlank()) {
      return declared;
    }
    String arguments =
        Brackets.items(file.bare, Brackets.inside(file.bare, open)).stream()
            .map(argument -> described(file, argument))
            .collect(Collectors.joining("\n"));
    return (declared && file.before(word.start()).startsWith("#"))
        || row.arguments().matcher(arguments).find();
  }

  private static String described(SourceFile file, Span argument) {
    String text = argument.of(file.bare).strip().replaceAll("[\\s\\\\]+", " ");
    Matcher variable = VARIABLE.matcher(text);
    Declaration found =
        variable.matches() ? Declaration.above(file, variable.group(1), argument.start()) : null;
    if (found == null) {
      return text;
    }
    boolean inferred = found.isMacro() || found.type().contains("auto");
    return variable.group(1) + " " + (inferred ? found.value() : found.type());
  }

  private static String filled(String text, String name) {
    String hip =
        name.replaceFirst("^CUDART_", "HIP_")
            .replaceFirst("^CUBLAS_", "HIPBLAS_")
            .replaceFirst("^__nv_", "__hip_")
            .replaceFirst("^cu(?:da)?", "hip");
    return text.replace("{}", name).replace("{hip}", hip);
  }
}
