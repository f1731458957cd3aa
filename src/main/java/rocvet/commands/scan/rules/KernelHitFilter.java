package rocvet.commands.scan.rules;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import rocvet.commands.scan.syntax.Language;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.commands.scan.tree.SourceTree;
import rocvet.commands.scan.tree.WordFilter;
import rocvet.diagnosis.Catalog;

/** Drops the hits in C and CUDA files that the rest of the tree keeps out of a ROCm build. */
public final class KernelHitFilter {
  static final Set<Catalog> CAUSES =
      Set.of(Catalog.INLINE_PTX, Catalog.WARP_SIZE_ASSUMED, Catalog.NVIDIA_ONLY_HEADER);

  private static final int INCLUDE_DEPTH = 4;
  private static final Pattern VENDORED =
      Pattern.compile(
          "(?:^|/)(?:third[-_]?party|3rdparty|external|extern|vendor|deps"
              + "|dependencies)/(?:cutlass|cub|cccl|thrust)/");
  private static final Pattern CUDA_OPTION =
      Pattern.compile("\\(\\s*\\w*(?:USE|WITH|ENABLE|BUILD)_CUDA\\w*(?:\\s+AND\\s+\\w+)*\\s*\\)");
  private static final Pattern SHIM =
      Pattern.compile("#\\s*define\\s+__(?:shfl\\w*|ballot)_sync\\b");

  /** An include of a file, or its name in a build file. */
  private record Mention(String in, boolean nvidiaOnly, boolean forCuda) {}

  private final SourceTree tree;
  private final HipifySourceOmitted hipify;
  private final Map<String, List<Mention>> mentions = new HashMap<>();

  /** Whether the project replaces the warp functions with macros of its own. */
  private boolean shimmed;

  /** Whether CMake has a ROCm build, so that what is under its CUDA option is not part of that. */
  private boolean hasRocmOption;

  public KernelHitFilter(SourceTree tree, HipifySourceOmitted hipify) {
    this.tree = tree;
    this.hipify = hipify;
  }

  public List<Hit> narrow(List<Hit> hits) {
    Set<String> names =
        hits.stream()
            .filter(KernelHitFilter::isInKernel)
            .map(hit -> LocalIncludes.name(hit.file().toString()))
            .collect(Collectors.toSet());
    if (!names.isEmpty()) {
      readMentions(names, true);
      // A header is left out if the sources that include it are.
      Set<String> includers =
          mentions.values().stream()
              .flatMap(List::stream)
              .map(mention -> LocalIncludes.name(mention.in()))
              .filter(name -> name.matches(".*\\.(?:cu|cc|cpp)") && !names.contains(name))
              .collect(Collectors.toSet());
      if (!includers.isEmpty()) {
        readMentions(includers, false);
      }
    }
    return hits.stream().filter(hit -> !isInKernel(hit) || isBuiltForAmd(hit)).toList();
  }

  private static boolean isInKernel(Hit hit) {
    return CAUSES.contains(Catalog.of(hit.finding())) && !hit.file().toString().endsWith(".py");
  }

  private boolean isBuiltForAmd(Hit hit) {
    return !isKeptOut(hit.file().toString(), INCLUDE_DEPTH)
        && !(shimmed && hit.finding().summary().equals(WarpSizeAssumed.NARROW_MASK));
  }

  private boolean isKeptOut(String path, int depth) {
    List<Mention> all = mentions.getOrDefault(LocalIncludes.name(path), List.of());
    return hipify.isExcluded(path)
        || VENDORED.matcher(path).find()
        || (depth > 0
            && !all.isEmpty()
            && all.stream()
                .allMatch(
                    mention ->
                        mention.nvidiaOnly()
                            || (mention.forCuda() && hasRocmOption)
                            || isKeptOut(mention.in(), depth - 1)));
  }

  private void readMentions(Set<String> names, boolean inSources) {
    List<String> words = new ArrayList<>(List.of("define __shfl", "define __ballot"));
    names.stream().filter(name -> name.length() >= WordFilter.SHORTEST).forEach(words::add);
    WordFilter filter = new WordFilter(List.of(words, List.of("ROCM", "_HIP")));
    tree.forEach(
        entry -> {
          boolean builds = entry.language() == Language.CMAKE || entry.path().endsWith("setup.py");
          SourceTree.Content content =
              builds || (inSources && entry.language() == Language.C) ? tree.read(entry) : null;
          if (content != null
              && (builds ? !content.search(filter).isEmpty() : content.search(filter).get(0))) {
            readMentions(content.lex(), names);
          }
        });
  }

  private synchronized void readMentions(SourceFile file, Set<String> names) {
    Guards guards = Guards.of(file);
    boolean source = file.language == Language.C;
    shimmed |= source && !file.inBareLines(SHIM, "_sync").isEmpty();
    boolean cmake = file.language == Language.CMAKE;
    hasRocmOption |= cmake && file.blocks().stream().anyMatch(b -> Condition.namesAmd(b.head));
    for (String name : names) {
      for (int offset : file.wholeWords(name)) {
        boolean nvidiaOnly = source ? guards.covers(offset) : guards.isForNvidiaOnly(offset);
        mentions
            .computeIfAbsent(name, _ -> new ArrayList<>())
            .add(new Mention(file.path, nvidiaOnly, cmake && isUnderCudaOption(file, offset)));
      }
    }
  }

  private static boolean isUnderCudaOption(SourceFile file, int offset) {
    return file.around(offset).stream()
        .anyMatch(block -> CUDA_OPTION.matcher(block.head).matches());
  }
}
