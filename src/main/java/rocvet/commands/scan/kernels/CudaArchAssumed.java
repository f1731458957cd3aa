package rocvet.commands.scan.kernels;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rocvet.commands.scan.rules.Guards;
import rocvet.commands.scan.rules.Hits;
import rocvet.commands.scan.rules.Message;
import rocvet.commands.scan.rules.Rule;
import rocvet.commands.scan.syntax.Block;
import rocvet.commands.scan.syntax.Language;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.diagnosis.Catalog;
import rocvet.findings.Severity;

/** __CUDA_ARCH__ as the test for device code. HIP never defines it. */
public final class CudaArchAssumed implements Rule {
  private static final Pattern TEST =
      Pattern.compile(
          "(!?)[\\s(]*(?:defined)?[\\s(]*__CUDA_ARCH__[\\s)]*"
              + "(?:&&[\\s(]*__CUDA_ARCH__ *)?(?:> *0[\\s)]*)?");

  /** These show that the test does mean NVIDIA's GPUs, or that both arms come to the same. */
  private static final Pattern FOR_NVIDIA =
      Pattern.compile(
          "(?s).*(?:asm(?:__)?\\b|__CUDA_ARCH__|(?i:assert)|__(?:u?mul(?:64)?hi|popc|clz|ffs|brev|ldg|\\w+_as_)).*|(?:\\s*#\\s*pragma[^\\n"
              + "]*)*\\s*");

  private static final Pattern NEWER_GPUS =
      Pattern.compile("[^|!<]*__CUDA_ARCH__ *>=? *[1-9][^|]*");
  private static final Pattern KERNEL_START = Pattern.compile("__global__[^;{}]*+\\{\\s*+\\z");
  private static final Pattern KERNEL_END = Pattern.compile("#\\s*endif\\s*}");
  private static final Pattern QUALIFIER = Pattern.compile("#\\s*define\\b[^\\n]*__device__");
  private static final Pattern HOST_ONLY = Pattern.compile("\\bthrow\\b|\\bstd::c(?:out|err)\\b");
  private static final Pattern DEFINED = Pattern.compile("#\\s*define\\s+__CUDA_ARCH__\\b");

  private final CompiledCode compiled;
  private volatile boolean defined;

  public CudaArchAssumed(CompiledCode compiled) {
    this.compiled = compiled;
  }

  @Override
  public List<String> triggers(Language language) {
    return language == Language.C
        ? List.of(
            "def __CUDA_ARCH__",
            "define __CUDA_ARCH__",
            "if __CUDA_ARCH__",
            "__CUDA_ARCH__)",
            "defined __CUDA_ARCH__",
            "(__CUDA_ARCH__ >")
        : List.of();
  }

  @Override
  public void check(SourceFile file, Hits hits) {
    if (!file.inBareLines(DEFINED, "__CUDA_ARCH__").isEmpty()) {
      defined = true;
    }
    for (Block block : file.blocks()) {
      if (isWholeKernel(file, block)) {
        hits.addIf(
            file,
            block.start,
            () -> !defined,
            Message.of(Catalog.NVCC_ONLY_CODE, "empty", Severity.WARNING));
      }
      Matcher test = TEST.matcher(block.head);
      List<Block> arms = block.arms;
      if (!test.matches()
          || !block.equals(arms.getFirst())
          || (arms.size() > 1 && arms.get(1).kind != Block.Kind.ELSE)
          || (block.parent != null && !compiled.includes(file, block.start - 1))) {
        continue;
      }
      String first = block.body().of(file.bare);
      String other = arms.size() > 1 ? arms.get(1).body().of(file.bare) : "";
      boolean negated = !test.group(1).isEmpty();
      check(file, block.start, negated ? other : first, negated ? first : other, hits);
    }
  }

  /** Whether the block is for NVIDIA's newer GPUs, and is all that a kernel does. */
  private boolean isWholeKernel(SourceFile file, Block block) {
    return block.arms.size() == 1
        && NEWER_GPUS.matcher(block.head).matches()
        && KERNEL_START
            .matcher(file.bare)
            .region(Math.max(0, block.start - 2000), block.start)
            .find()
        && KERNEL_END.matcher(file.bare).region(block.end, file.bare.length()).lookingAt()
        && !block.body().of(file.bare).contains("asm")
        && !Guards.of(file).namesAmd(file.all())
        && compiled.includes(file, block.start - 1);
  }

  private void check(SourceFile file, int offset, String device, String host, Hits hits) {
    // Whoever has ported the file has left this test on purpose.
    if (Guards.of(file).namesAmd(file.all())) {
      return;
    }
    boolean stops =
        (QUALIFIER.matcher(device).find() && !host.contains("__device__"))
            || (HOST_ONLY.matcher(host).find() && file.bare.contains("__device__"));
    if (stops || !FOR_NVIDIA.matcher(device).matches()) {
      Severity severity = stops ? Severity.ERROR : Severity.WARNING;
      String worse = stops ? ", which does not compile" : "";
      hits.addIf(
          file,
          offset,
          () -> !defined,
          Message.of(Catalog.NVCC_ONLY_CODE, "arch", severity, worse));
    }
  }
}
