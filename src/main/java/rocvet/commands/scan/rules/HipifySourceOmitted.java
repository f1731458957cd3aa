package rocvet.commands.scan.rules;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rocvet.commands.scan.syntax.Language;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.commands.scan.tree.Glob;
import rocvet.commands.scan.tree.SourceTree;
import rocvet.diagnosis.Catalog;
import rocvet.findings.Severity;

/** CUDA sources that the project's own hipify lists neither include nor ignore. */
public final class HipifySourceOmitted implements Rule {

  private static final Pattern FOREIGN =
      Pattern.compile(
          "(?:^|/)(?:third[-_]?party|3rdparty|external|extern|vendor|tests?|examples?"
              + "|benchmarks?|docs?)/");
  private static final Pattern CUDA_HEADER =
      Pattern.compile(
          "#\\s*include\\s*[<\"](?:cuda_runtime(?:_api)?|cuda|cublas_v2|ATen/cuda/\\w+"
              + "|c10/cuda/\\w+)\\.h");

  private final List<HipifyList> lists = new ArrayList<>();
  private final List<Glob> excluded = new ArrayList<>();
  private final Map<HipifyList, String> reach = new HashMap<>();

  @Override
  public List<String> triggers(Language language) {
    return switch (language) {
      case PYTHON ->
          List.of("hipify(", "FY_INCLUDE", "FY_SOURCES", "FY_SRCS", "FY_FILES", "FY_LIST");
      case CMAKE, SHELL, MAKE -> List.of("hipify", "HIPIFY");
      case HIPIFY_JSON -> List.of("includes", "extra_files");
      default -> List.of();
    };
  }

  @Override
  public synchronized void check(SourceFile file, Hits hits) {
    for (HipifyList list : HipifyList.in(file)) {
      lists.add(list);
      excluded.addAll(
          globs(list.ignores().stream().filter(pattern -> !pattern.matches("[*/]*")).toList()));
    }
  }

  /** Whether the project keeps a file from hipify on purpose, and so from the ROCm build. */
  public boolean isExcluded(String path) {
    return matches(excluded, path);
  }

  /** Reports, once every list is known: a file needs to be in only one. */
  public void finish(SourceTree tree, AmdCounterparts counterparts, Hits hits) {
    lists.sort(Comparator.comparing(list -> list.file().path));
    List<String> patterns = lists.stream().flatMap(list -> list.includes().stream()).toList();
    if (lists.isEmpty() || patterns.contains("*")) {
      return;
    }
    List<Glob> included = globs(patterns);
    List<SourceTree.Entry> sources =
        tree.entries().stream().filter(entry -> entry.language() == Language.C).toList();
    // Lists that match nothing were misread, or are about another tree.
    if (sources.stream().noneMatch(entry -> matches(included, entry.path()))) {
      return;
    }
    // A folder with a setup.py of its own is built apart.
    List<String> projects =
        tree.entries().stream()
            .map(SourceTree.Entry::path)
            .filter(path -> path.endsWith("/setup.py"))
            .map(path -> path.substring(0, path.lastIndexOf('/') + 1))
            .toList();
    for (SourceTree.Entry entry : sources) {
      String path = entry.path();
      HipifyList list = nearest(path, sources);
      if (list != null
          && !tree.isExcluded(entry)
          && !matches(included, path)
          && !isExcluded(path)
          && projects.stream()
              .noneMatch(own -> path.startsWith(own) && !list.file().path.startsWith(own))
          && !FOREIGN.matcher(path).find()
          && needsHipify(tree, counterparts, entry, list)) {
        hits.add(
            list.file(),
            list.offset(),
            Message.of(Catalog.HIPIFY_SOURCE_OMITTED, "", Severity.WARNING, path));
      }
    }
  }

  /**
   * The list that answers for a file. One that covers files in its own folder stops at that folder.
   */
  private @Nullable HipifyList nearest(String path, List<SourceTree.Entry> sources) {
    return lists.stream()
        .filter(list -> path.startsWith(reach.computeIfAbsent(list, _ -> reach(list, sources))))
        .max(Comparator.comparingInt(list -> reach.getOrDefault(list, "").length()))
        .orElse(null);
  }

  private static String reach(HipifyList list, List<SourceTree.Entry> sources) {
    String folder = list.file().folder();
    List<Glob> globs = globs(list.includes());
    return sources.stream()
            .anyMatch(entry -> entry.path().startsWith(folder) && matches(globs, entry.path()))
        ? folder
        : "";
  }

  private static boolean needsHipify(
      SourceTree tree, AmdCounterparts counterparts, SourceTree.Entry entry, HipifyList list) {
    SourceTree.Content content = tree.read(entry);
    if (content == null) {
      return false;
    }
    SourceFile source = content.lex();
    SourceFile script = list.file();
    // CUDAExtension translates the sources that it is given by itself.
    boolean automatic =
        script.places(source.name()).stream()
            .anyMatch(
                i -> script.calls(i).stream().anyMatch(call -> call.endsWith("CUDAExtension")));
    if (automatic
        || counterparts.hasAmdCounterpart(source)
        || Condition.namesAmd(source.path)
        || source.code.contains("hip/hip_runtime")) {
      return false;
    }
    Guards guards = Guards.of(source);
    return source.path.endsWith(".cu")
        || source.path.endsWith(".cuh")
        || source.inCode(CUDA_HEADER).stream().anyMatch(include -> !guards.covers(include.start()));
  }

  private static List<Glob> globs(List<String> patterns) {
    return patterns.stream()
        .map(pattern -> Glob.fnmatch("*/" + pattern.replaceFirst("^\\*/", "")))
        .toList();
  }

  private static boolean matches(List<Glob> globs, String path) {
    return globs.stream().anyMatch(glob -> glob.matches("/" + path));
  }
}
