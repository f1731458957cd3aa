package rocvet.commands.scan.kernels;

import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rocvet.commands.scan.rules.BuildFiles;
import rocvet.commands.scan.rules.Guards;
import rocvet.commands.scan.syntax.Block;
import rocvet.commands.scan.syntax.Language;
import rocvet.commands.scan.syntax.SourceFile;

/** Tells which lines a ROCm build compiles, given the macros that the project turns on. */
public final class CompiledCode {
  private static final Pattern DEFINE = Pattern.compile("#\\s*define\\s+(\\w++)(?!\\s+0\\b|\\()");
  private static final Pattern TEST =
      Pattern.compile("[\\s(]*(!?)\\s*(?:defined)?[\\s(]*(\\w+)[\\s)]*(?:(?:== *1|> *0)[\\s)]*)?");

  private final BuildFiles build;
  private final Function<SourceFile, Stream<String>> macrosOfHeaders;

  public CompiledCode(BuildFiles build, LocalIncludes includes) {
    this.build = build;
    this.macrosOfHeaders = includes.collector(header -> macros(header, Integer.MAX_VALUE));
  }

  boolean includes(SourceFile file, int offset) {
    if (file.language != Language.C) {
      return !Guards.of(file).covers(offset);
    }
    if (Guards.of(file).coversWhateverIsDefined(offset)) {
      return false;
    }
    return file.around(offset).stream().allMatch(block -> isTaken(file, block));
  }

  private boolean isTaken(SourceFile file, Block block) {
    for (Block earlier : block.arms.subList(0, block.arms.indexOf(block))) {
      if (Guards.isFeatureSwitch(earlier.head) && holds(file, earlier)) {
        return false;
      }
    }
    if (Guards.isFeatureSwitch(block.head)) {
      return holds(file, block);
    }
    Matcher test = TEST.matcher(block.head);
    if (!test.matches()) {
      return true;
    }
    String macro = test.group(2);
    return test.group(1).isEmpty()
        ? !build.withholds(file.path, macro)
        : !(build.defines(macro) || macros(file, block.start).contains(macro));
  }

  private boolean holds(SourceFile file, Block block) {
    return Stream.of(block.head.split("\\|\\|", -1))
        .anyMatch(
            choice ->
                Stream.of(choice.split("&&", -1))
                    .map(TEST::matcher)
                    .allMatch(
                        test ->
                            test.matches()
                                && test.group(1).isEmpty()
                                && isOn(file, test.group(2), block.start)));
  }

  private boolean isOn(SourceFile file, String macro, int offset) {
    return macro.equals("__CUDACC__")
        || build.defines(macro)
        || macros(file, offset).contains(macro)
        || macrosOfHeaders.apply(file).anyMatch(macro::equals);
  }

  /** What the file defines before the offset, outside any choice or as a default. */
  private static Set<String> macros(SourceFile file, int offset) {
    Guards guards = Guards.of(file);
    return file.analysis(Defines.class, Defines::of).all().stream()
        .filter(define -> define.start() < offset && !guards.isForNvidiaOnly(define.start()))
        .filter(
            define ->
                file.around(define.start()).stream()
                    .allMatch(
                        block -> block.head.startsWith("!") || block.equals(guards.taken(block))))
        .map(define -> define.group(1))
        .collect(Collectors.toSet());
  }

  private record Defines(List<MatchResult> all) {
    static Defines of(SourceFile file) {
      return new Defines(file.inBareLines(DEFINE, "define"));
    }
  }
}
