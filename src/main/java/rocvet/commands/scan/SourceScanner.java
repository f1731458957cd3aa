package rocvet.commands.scan;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.commands.scan.kernels.CompiledCode;
import rocvet.commands.scan.kernels.CudaArchAssumed;
import rocvet.commands.scan.kernels.InlineKernels;
import rocvet.commands.scan.kernels.InlinePtx;
import rocvet.commands.scan.kernels.KernelHitFilter;
import rocvet.commands.scan.kernels.LocalIncludes;
import rocvet.commands.scan.kernels.NarrowLaneMask;
import rocvet.commands.scan.kernels.NvccOnlyCode;
import rocvet.commands.scan.kernels.NvidiaOnlyHeader;
import rocvet.commands.scan.kernels.NvidiaOnlyName;
import rocvet.commands.scan.kernels.RepeatedHits;
import rocvet.commands.scan.kernels.WarpSizeAssumed;
import rocvet.commands.scan.rules.AmdCounterparts;
import rocvet.commands.scan.rules.BuildFiles;
import rocvet.commands.scan.rules.CudaRequirement;
import rocvet.commands.scan.rules.CudaToolkitExpected;
import rocvet.commands.scan.rules.CudaVersionAssumed;
import rocvet.commands.scan.rules.Guards;
import rocvet.commands.scan.rules.HardcodedGfxOverride;
import rocvet.commands.scan.rules.HardcodedRocmPath;
import rocvet.commands.scan.rules.HipifySourceOmitted;
import rocvet.commands.scan.rules.Hit;
import rocvet.commands.scan.rules.Hits;
import rocvet.commands.scan.rules.LazyBinding;
import rocvet.commands.scan.rules.NvccOnlyFlag;
import rocvet.commands.scan.rules.NvidiaSmiCall;
import rocvet.commands.scan.rules.NvmlCall;
import rocvet.commands.scan.rules.Rule;
import rocvet.commands.scan.rules.UndefinedSymbolsAllowed;
import rocvet.commands.scan.syntax.Language;
import rocvet.commands.scan.syntax.Notebook;
import rocvet.commands.scan.syntax.NotebookSources;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.commands.scan.tree.Coverage;
import rocvet.commands.scan.tree.SourceTree;
import rocvet.commands.scan.tree.WordFilter;

/** Lints one project for what will break on an AMD GPU. It only reads. */
final class SourceScanner {
  static final Comparator<Hit> ORDER =
      Comparator.comparing(Hit::file)
          .thenComparingInt(hit -> hit.position().cell())
          .thenComparingInt(Hit::line)
          .thenComparing(hit -> hit.finding().id())
          .thenComparing(hit -> hit.finding().summary());

  /** A larger notebook is read alone, since its tree can fill much of the heap. */
  private static final int SMALL_NOTEBOOK = 1 << 20;

  private final SourceTree tree;
  private final AmdCounterparts counterparts;
  private final HipifySourceOmitted hipify = new HipifySourceOmitted();
  private final BuildFiles build;
  private final CompiledCode compiled;
  private final List<Rule> rules;
  private final LocalIncludes includes;
  private final Map<Language, WordFilter> filters = new ConcurrentHashMap<>();
  private final Map<Language, WordFilter> extensionFilters = new ConcurrentHashMap<>();
  private final Hits hits = new Hits();

  private final Coverage coverage;

  /**
   * The rules whose findings depend on what they see in other files, by their place in the list.
   */
  private final BitSet acrossFiles = new BitSet();

  /** The others find code that assumes NVIDIA, which a file with an AMD counterpart may do. */
  private final Set<Rule> forEveryFile;

  private volatile boolean needsOtherFiles;

  SourceScanner(SourceTree tree, Coverage coverage) {
    this.coverage = coverage;
    this.tree = tree;
    this.counterparts = new AmdCounterparts(tree);
    this.build = new BuildFiles(tree);
    this.includes = new LocalIncludes(tree);
    this.compiled = new CompiledCode(build, includes);
    // It checks for a counterpart itself, since such a file still counts for what it defines.
    Rule names = new NvidiaOnlyName(compiled, build, counterparts);
    List<Rule> forKernels = new ArrayList<>(NvccOnlyCode.rows(compiled));
    Collections.addAll(
        forKernels,
        new InlinePtx(compiled),
        new WarpSizeAssumed(compiled),
        new NarrowLaneMask(compiled, includes),
        new NvidiaOnlyHeader(compiled, build, includes),
        names,
        new CudaArchAssumed(compiled));
    List<Rule> forScripts =
        List.of(
            new NvidiaSmiCall(),
            new NvmlCall(),
            new CudaVersionAssumed(build),
            new CudaToolkitExpected(build),
            new NvccOnlyFlag(build),
            new CudaRequirement());
    List<Rule> forAnyGpu =
        List.of(
            new HardcodedRocmPath(),
            new HardcodedGfxOverride(),
            new UndefinedSymbolsAllowed(),
            new LazyBinding(),
            hipify);
    this.rules =
        Stream.of(forScripts, forAnyGpu, List.of(new InlineKernels(forKernels)), forKernels)
            .<Rule>flatMap(List::stream)
            .toList();
    this.forEveryFile =
        Stream.concat(forAnyGpu.stream(), Stream.of(names)).collect(Collectors.toSet());
    acrossFiles.set(rules.indexOf(hipify), rules.size());
  }

  /** The hits in the selected files, one for each place. */
  List<Hit> run() {
    SourceTree.forEach(
        tree.entries().stream().filter(SourceTree.Entry::selected).toList(), this::visit);
    List<SourceTree.Entry> others =
        tree.entries().stream().filter(entry -> !entry.selected()).toList();
    if (needsOtherFiles && !others.isEmpty()) {
      SourceTree.forEach(
          others.stream().filter(entry -> entry.language() != Language.NOTEBOOK).toList(),
          this::visit);
    }
    hipify.finish(tree, counterparts, hits);
    List<Hit> sorted = hits.list().stream().sorted(ORDER).toList();
    Set<String> unselected =
        others.stream().map(SourceTree.Entry::path).collect(Collectors.toSet());
    KernelHitFilter built = new KernelHitFilter(tree, hipify, build, compiled, includes);
    return RepeatedHits.distinct(built.narrow(sorted)).stream()
        .filter(hit -> !unselected.contains(hit.path()))
        .toList();
  }

  private void visit(SourceTree.Entry entry) {
    String unread = Coverage.UNUSABLE;
    try {
      unread = entry.language() == Language.NOTEBOOK ? checkNotebook(entry) : checkFile(entry);
    } catch (IOException e) {
      tree.gap(entry, String.valueOf(e.getMessage()));
    } catch (RuntimeException | StackOverflowError e) {
      // One odd file must not cost the findings in all the others.
      tree.gap(entry, "rocvet failed on it: " + SourceFile.printable(e.toString()));
    }
    if (entry.selected() && unread == null) {
      coverage.read();
    } else if (entry.selected() && unread != null) {
      coverage.notRead(unread);
    }
  }

  /** Null if it was read, and otherwise the kind of unread file that it is. */
  private @Nullable String checkFile(SourceTree.Entry entry) {
    SourceTree.Content content = tree.read(entry);
    if (content == null) {
      return Coverage.UNUSABLE;
    }
    BitSet triggered = new BitSet();
    content.search(
        filter(entry.language(), entry.path()),
        (group, start) -> {
          if (group < rules.size()) {
            triggered.set(group);
          } else {
            includes.note(entry, content.includedAt(start));
          }
        });
    if (!entry.selected()) {
      triggered.and(acrossFiles);
    }
    if (!triggered.isEmpty()) {
      check(content.lex(), triggered);
    }
    return null;
  }

  /** Likewise. */
  private @Nullable String checkNotebook(SourceTree.Entry entry) throws IOException {
    if (entry.size() >= 0 && entry.size() < SMALL_NOTEBOOK) {
      return checkCells(entry);
    }
    synchronized (this) {
      return checkCells(entry);
    }
  }

  private @Nullable String checkCells(SourceTree.Entry entry) throws IOException {
    SourceTree.Content content = tree.read(entry);
    if (content == null) {
      return Coverage.UNUSABLE;
    }
    Notebook notebook = Notebook.parse(content.text());
    if (notebook.language() == null) {
      return Coverage.kind(entry.path());
    }
    for (SourceFile part :
        NotebookSources.of(
            notebook, tree.origin(entry), (file, at) -> Guards.of(file).covers(at))) {
      check(part, filter(part.language, part.path).groupsIn(part.code).get(0, rules.size()));
    }
    return null;
  }

  private void check(SourceFile file, BitSet triggered) {
    if (triggered.intersects(acrossFiles)) {
      needsOtherFiles = true;
    }
    boolean hasCounterpart = !triggered.isEmpty() && counterparts.hasAmdCounterpart(file);
    for (int i = triggered.nextSetBit(0); i >= 0; i = triggered.nextSetBit(i + 1)) {
      if (!hasCounterpart || forEveryFile.contains(rules.get(i))) {
        rules.get(i).check(file, hits);
      }
    }
  }

  private WordFilter filter(Language language, String path) {
    boolean ofExtension =
        path.endsWith(".cu") || path.endsWith(".cuh") || BuildFiles.isSetupScript(path);
    Map<Language, WordFilter> known = ofExtension ? extensionFilters : filters;
    return known.computeIfAbsent(language, _ -> newFilter(language, ofExtension));
  }

  /** It has a group for each rule, and one more that finds the includes in the same pass. */
  private WordFilter newFilter(Language language, boolean ofExtension) {
    List<List<String>> groups = new ArrayList<>();
    for (Rule rule : rules) {
      groups.add(new ArrayList<>(rule.triggers(language)));
      groups.getLast().addAll(ofExtension ? rule.extensionTriggers(language) : List.of());
    }
    groups.add(language == Language.C ? List.of("include") : List.of());
    return new WordFilter(groups);
  }
}
