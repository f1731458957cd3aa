package rocvet.commands.scan.kernels;

import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rocvet.commands.scan.rules.BuildFiles;
import rocvet.commands.scan.rules.Guards;
import rocvet.commands.scan.rules.HipifySourceOmitted;
import rocvet.commands.scan.rules.Hit;
import rocvet.commands.scan.rules.NvidiaOnlyPaths;
import rocvet.commands.scan.syntax.Language;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.commands.scan.syntax.Span;
import rocvet.commands.scan.tree.SourceTree;
import rocvet.commands.scan.tree.WordFilter;
import rocvet.diagnosis.Catalog;
import rocvet.findings.Finding;
import rocvet.findings.Severity;

/**
 * Drops the hits in C and CUDA files that the rest of the tree keeps out of a ROCm build, and makes
 * warnings of the errors in those that it is not seen to take in.
 */
public final class KernelHitFilter {
  static final Set<Catalog> CAUSES =
      Set.of(
          Catalog.INLINE_PTX,
          Catalog.WARP_SIZE_ASSUMED,
          Catalog.NVIDIA_ONLY_HEADER,
          Catalog.NVIDIA_ONLY_NAME,
          Catalog.NVCC_ONLY_CODE);

  private static final int INCLUDE_DEPTH = 4;
  private static final int MOST_FOLLOWED = 12;
  private static final Pattern HEADER = Pattern.compile("\\.(?!(?:cu|c|cc|cpp|cxx|hip)$)\\w+$");
  private static final Pattern VENDORED =
      Pattern.compile(
          "(?:^|/)(?:third[-_]?party|3rdparty|external|extern|vendor|deps"
              + "|dependencies)/(?:cutlass|cub|cccl|thrust)/");
  private static final Pattern CUDA_OPTION =
      Pattern.compile(
          "\\(\\s*(?:\\w*(?:USE|WITH|ENABLE|BUILD)_CUDA\\w*|\\S+ STREQUAL \"?(?i:cuda)\"?)"
              + "(?:\\s+AND\\s+\\w+)*\\s*\\)");

  /** An include of a file, or its name in a build file. */
  private record Mention(String in, boolean include, boolean nvidiaOnly, boolean forCuda) {}

  private final SourceTree tree;
  private final HipifySourceOmitted hipify;
  private final BuildFiles build;
  private final CompiledCode compiled;
  private final LocalIncludes includes;
  private final Map<String, Collection<Mention>> mentions = new ConcurrentHashMap<>();
  private final Collection<SetupFolders> scripts = new ConcurrentLinkedQueue<>();

  /** Whether CMake has a ROCm build, so that what is under its CUDA option is not part of that. */
  private volatile boolean hasRocmOption;

  public KernelHitFilter(
      SourceTree tree,
      HipifySourceOmitted hipify,
      BuildFiles build,
      CompiledCode compiled,
      LocalIncludes includes) {
    this.build = build;
    this.compiled = compiled;
    this.tree = tree;
    this.hipify = hipify;
    this.includes = includes;
  }

  public List<Hit> narrow(List<Hit> hits) {
    Set<String> names =
        hits.stream()
            .filter(KernelHitFilter::isInKernel)
            .map(hit -> LocalIncludes.name(hit.path()))
            .collect(Collectors.toSet());
    // A header is left out if the sources that include it are, also through other headers.
    Set<String> seen = new HashSet<>(names);
    for (int depth = 0; depth < INCLUDE_DEPTH && !names.isEmpty(); depth++) {
      readMentions(names, depth == 0);
      names =
          mentions.values().stream()
              .flatMap(Collection::stream)
              .filter(mention -> !mention.nvidiaOnly())
              .map(mention -> LocalIncludes.name(mention.in()))
              .filter(name -> Language.of("", name) == Language.C && !seen.contains(name))
              .collect(Collectors.toSet());
      // A header that so many others include is part of every build, and costly to follow.
      if (names.stream().filter(name -> !isSource(name)).count() > MOST_FOLLOWED) {
        names = names.stream().filter(KernelHitFilter::isSource).collect(Collectors.toSet());
      }
      seen.addAll(names);
    }
    Map<String, Boolean> doubts = new HashMap<>();
    return hits.stream()
        .filter(hit -> !isInKernel(hit) || !isKeptOut(hit.path(), INCLUDE_DEPTH))
        .map(
            hit ->
                isInKernel(hit)
                        && hit.finding().isError()
                        && doubts.computeIfAbsent(hit.path(), this::isInDoubt)
                    ? asWarning(hit)
                    : hit)
        .toList();
  }

  /**
   * A port may leave any file behind. Before one, the doubt is about an extension's header that
   * nothing includes: a library's headers are for its users to include.
   */
  private boolean isInDoubt(String path) {
    if (Language.of("", LocalIncludes.name(path)) != Language.C) {
      return false;
    }
    return build.isPorted(path)
        ? !isCompiled(path, new HashSet<>())
        : HEADER.matcher(path).find()
            && includes.includers(LocalIncludes.name(path)).isEmpty()
            && !scripts.isEmpty();
  }

  private boolean isCompiled(String path, Set<String> seen) {
    if (!seen.add(path) || isKeptOut(path, INCLUDE_DEPTH)) {
      return false;
    }
    return (!HEADER.matcher(path).find() && build.portCompiles(path))
        || mentions.getOrDefault(LocalIncludes.name(path), List.of()).stream()
            .filter(mention -> mention.include() && !mention.nvidiaOnly())
            .filter(mention -> includes.isNearest(path, mention.in()))
            .anyMatch(mention -> isCompiled(mention.in(), seen));
  }

  private static Hit asWarning(Hit hit) {
    Finding finding = hit.finding().withSeverity(Severity.WARNING);
    String effect = "rocvet cannot tell that a ROCm build compiles this file. If one does: ";
    return new Hit(
        finding.withText(finding.summary(), effect + finding.effect()),
        hit.origin(),
        hit.position());
  }

  private static boolean isSource(String name) {
    return name.endsWith(".cu") || name.endsWith(".cc") || name.endsWith(".cpp");
  }

  private static boolean isInKernel(Hit hit) {
    return CAUSES.contains(Catalog.of(hit.finding())) && !hit.path().endsWith(".py");
  }

  private boolean isKeptOut(String path, int depth) {
    Collection<Mention> all = mentions.getOrDefault(LocalIncludes.name(path), List.of());
    return hipify.isExcluded(path)
        || VENDORED.matcher(path).find()
        || scripts.stream().anyMatch(s -> s.removes(path) || (all.isEmpty() && s.skips(path)))
        || (depth > 0
            && !all.isEmpty()
            && all.stream()
                .allMatch(
                    mention ->
                        mention.nvidiaOnly()
                            || (mention.forCuda() && hasRocmOption)
                            || isKeptOut(mention.in(), depth - 1)));
  }

  private void readMentions(Set<String> names, boolean first) {
    boolean inSources = first || names.stream().anyMatch(name -> !isSource(name));
    List<String> words =
        names.stream().filter(name -> name.length() >= WordFilter.SHORTEST).toList();
    List<String> tooShort =
        names.stream().filter(name -> name.length() < WordFilter.SHORTEST).toList();
    // A group for each name spares a file the search for those that it lacks.
    WordFilter filter =
        new WordFilter(
            Stream.concat(words.stream().map(List::of), Stream.of(List.of("ROCM", "_HIP")))
                .toList());
    Map<String, SourceTree.Entry> files = new HashMap<>();
    for (SourceTree.Entry entry : tree.entries()) {
      if (entry.language() == Language.CMAKE || BuildFiles.isSetupScript(entry.path())) {
        files.put(entry.path(), entry);
      }
    }
    for (String name : inSources ? names : Set.<String>of()) {
      includes.includers(name).forEach(entry -> files.put(entry.path(), entry));
    }
    SourceTree.forEach(
        List.copyOf(files.values()),
        entry -> {
          SourceTree.Content content = tree.read(entry);
          if (content == null) {
            return;
          }
          BitSet found = new BitSet();
          content.search(filter, (group, _) -> found.set(group));
          List<String> present = found.get(0, words.size()).stream().mapToObj(words::get).toList();
          boolean script = BuildFiles.isSetupScript(entry.path());
          boolean builds = script || (entry.language() == Language.CMAKE && !found.isEmpty());
          if (!present.isEmpty() || (builds && (first || !tooShort.isEmpty()))) {
            readMentions(
                content.lex(),
                Stream.concat(present.stream(), tooShort.stream()).toList(),
                script && first);
          }
        });
  }

  private void readMentions(SourceFile file, List<String> names, boolean newScript) {
    if (newScript) {
      scripts.add(new SetupFolders(file));
    }
    Guards guards = Guards.of(file);
    boolean source = file.language == Language.C;
    boolean cmake = file.language == Language.CMAKE;
    if (cmake
        && !hasRocmOption
        && file.blocks().stream().anyMatch(b -> guards.namesAmd(new Span(b.start, b.bodyStart)))) {
      hasRocmOption = true;
    }
    for (String name : names) {
      for (int offset : file.wholeWords(name)) {
        boolean nvidiaOnly =
            source ? !compiled.includes(file, offset) : NvidiaOnlyPaths.holds(file, offset);
        mentions
            .computeIfAbsent(name, _ -> new ConcurrentLinkedQueue<>())
            .add(
                new Mention(
                    file.path, source, nvidiaOnly, cmake && isUnderCudaOption(file, offset)));
      }
    }
  }

  private static boolean isUnderCudaOption(SourceFile file, int offset) {
    return file.around(offset).stream()
        .anyMatch(block -> CUDA_OPTION.matcher(block.head).matches());
  }
}
