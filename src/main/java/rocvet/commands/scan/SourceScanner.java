package rocvet.commands.scan;

import java.nio.file.Path;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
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
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.commands.scan.tree.SourceTree;
import rocvet.commands.scan.tree.WordFilter;
import rocvet.host.Host;

/** Lints a source tree for what will break on an AMD GPU. It only reads. */
public final class SourceScanner {
  private static final Comparator<Hit> ORDER =
      Comparator.comparing((Hit hit) -> hit.file().toString())
          .thenComparingInt(Hit::line)
          .thenComparing(hit -> hit.finding().id())
          .thenComparing(hit -> hit.finding().summary());

  private final SourceTree tree;
  private final AmdCounterparts counterparts;
  private final HipifySourceOmitted hipify = new HipifySourceOmitted();
  private final CompiledCode compiled;
  private final List<Rule> rules;
  private final Map<Language, WordFilter> filters = new ConcurrentHashMap<>();
  private final Hits hits = new Hits();

  private SourceScanner(SourceTree tree) {
    this.tree = tree;
    this.counterparts = new AmdCounterparts(tree);
    BuildFiles build = new BuildFiles(tree);
    LocalIncludes includes = new LocalIncludes(tree);
    this.compiled = new CompiledCode(build, includes);
    List<Rule> forKernels =
        List.of(
            new InlinePtx(compiled),
            new WarpSizeAssumed(compiled),
            new NarrowLaneMask(compiled, includes),
            new NvidiaOnlyHeader(compiled, build, includes),
            new NvidiaOnlyName(compiled, build, counterparts),
            new NvccOnlyCode(compiled),
            new CudaArchAssumed(compiled));
    Stream<Rule> others =
        Stream.of(
            new NvidiaSmiCall(),
            new NvmlCall(),
            new CudaVersionAssumed(),
            new CudaToolkitExpected(build),
            new NvccOnlyFlag(),
            new HardcodedRocmPath(),
            new HardcodedGfxOverride(),
            new CudaRequirement(),
            new UndefinedSymbolsAllowed(),
            new LazyBinding(),
            hipify,
            new InlineKernels(forKernels));
    this.rules = Stream.concat(others, forKernels.stream()).toList();
  }

  /** Scans a folder or one file. If that itself cannot be read, the result has a decisive gap. */
  public static ScanResult scan(Host host, Path target) {
    return new SourceScanner(new SourceTree(host, target)).run();
  }

  private ScanResult run() {
    AtomicInteger filesRead = new AtomicInteger();
    tree.forEach(
        entry -> {
          SourceTree.Content content = tree.read(entry);
          if (content != null) {
            filesRead.incrementAndGet();
            check(entry, content);
          }
        });
    rules.forEach(rule -> rule.finish(hits));
    hipify.finish(tree, counterparts, hits);
    List<Hit> sorted = hits.list().stream().sorted(ORDER).toList();
    return new ScanResult(
        RepeatedHits.merge(new KernelHitFilter(tree, hipify, compiled).narrow(sorted)),
        filesRead.get(),
        tree.notebooks(),
        tree.gaps());
  }

  private void check(SourceTree.Entry entry, SourceTree.Content content) {
    BitSet triggered = content.search(filters.computeIfAbsent(entry.language(), this::filter));
    if (triggered.isEmpty()) {
      return;
    }
    try {
      SourceFile file = content.lex();
      boolean hasCounterpart = counterparts.hasAmdCounterpart(file);
      for (int i = triggered.nextSetBit(0); i >= 0; i = triggered.nextSetBit(i + 1)) {
        if (!hasCounterpart || !rules.get(i).assumesNvidia()) {
          rules.get(i).check(file, hits);
        }
      }
    } catch (RuntimeException | StackOverflowError e) {
      // One odd file must not cost the findings in all the others.
      tree.gap(entry.path(), "rocvet failed on it: " + SourceFile.printable(e.toString()), false);
    }
  }

  private WordFilter filter(Language language) {
    return new WordFilter(rules.stream().map(rule -> rule.triggers(language)).toList());
  }
}
