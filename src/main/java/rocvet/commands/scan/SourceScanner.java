package rocvet.commands.scan;

import java.nio.file.Path;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import rocvet.commands.scan.rules.AmdCounterparts;
import rocvet.commands.scan.rules.CudaRequirement;
import rocvet.commands.scan.rules.CudaToolkitExpected;
import rocvet.commands.scan.rules.CudaVersionAssumed;
import rocvet.commands.scan.rules.HardcodedGfxOverride;
import rocvet.commands.scan.rules.HardcodedRocmPath;
import rocvet.commands.scan.rules.HipifySourceOmitted;
import rocvet.commands.scan.rules.Hit;
import rocvet.commands.scan.rules.Hits;
import rocvet.commands.scan.rules.InlineKernels;
import rocvet.commands.scan.rules.InlinePtx;
import rocvet.commands.scan.rules.KernelHitFilter;
import rocvet.commands.scan.rules.LazyBinding;
import rocvet.commands.scan.rules.LocalIncludes;
import rocvet.commands.scan.rules.NvidiaOnlyHeader;
import rocvet.commands.scan.rules.NvidiaSmiCall;
import rocvet.commands.scan.rules.NvmlCall;
import rocvet.commands.scan.rules.RepeatedHits;
import rocvet.commands.scan.rules.Rule;
import rocvet.commands.scan.rules.UndefinedSymbolsAllowed;
import rocvet.commands.scan.rules.WarpSizeAssumed;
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
          .thenComparing(hit -> hit.finding().id());

  private final SourceTree tree;
  private final AmdCounterparts counterparts;
  private final HipifySourceOmitted hipify = new HipifySourceOmitted();
  private final List<Rule> rules;
  private final Map<Language, WordFilter> filters = new ConcurrentHashMap<>();
  private final Hits hits = new Hits();

  private SourceScanner(SourceTree tree) {
    this.tree = tree;
    this.counterparts = new AmdCounterparts(tree);
    Rule warps = new WarpSizeAssumed(new LocalIncludes(tree));
    this.rules =
        List.of(
            new NvidiaSmiCall(),
            new NvmlCall(),
            new CudaVersionAssumed(),
            new CudaToolkitExpected(),
            new HardcodedRocmPath(),
            new HardcodedGfxOverride(),
            new CudaRequirement(),
            new UndefinedSymbolsAllowed(),
            new LazyBinding(),
            hipify,
            new InlinePtx(),
            warps,
            new NvidiaOnlyHeader(),
            new InlineKernels(List.of(new InlinePtx(), warps, new NvidiaOnlyHeader())));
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
    hipify.finish(tree, counterparts, hits);
    List<Hit> sorted = hits.list().stream().sorted(ORDER).toList();
    return new ScanResult(
        RepeatedHits.merge(new KernelHitFilter(tree, hipify).narrow(sorted)),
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
