package rocvet.commands.scan.kernels;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rocvet.commands.scan.rules.Guards;
import rocvet.commands.scan.rules.Hits;
import rocvet.commands.scan.rules.Message;
import rocvet.commands.scan.rules.Rule;
import rocvet.commands.scan.syntax.Brackets;
import rocvet.commands.scan.syntax.Language;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.commands.scan.syntax.Span;
import rocvet.commands.scan.tree.WordFilter;
import rocvet.diagnosis.Catalog;
import rocvet.findings.Severity;

/** A warp of 32 lanes taken for granted. AMD's data-centre GPUs have 64. */
public final class WarpSizeAssumed implements Rule {
  private static final String NAME =
      "\\b(?i:(?!k?m(?:in|ax)_)(?:\\w{0,30}_|k)?"
          + "(?:warp_?(?:size|width)|(?:threads|lanes)_?per_?warp)_?)";
  private static final Pattern SIZE_NAME = Pattern.compile(NAME);
  private static final Pattern CONSTANT =
      Pattern.compile(
          "#\\s*define\\s+(?:WARP|"
              + NAME
              + ")\\s+\\(?32[uU]?\\)?[ \\t]*(?=\\n|$)|"
              + NAME
              + "\\s*(?:=\\s*|\\{)32[uU]?\\s*[;,}]|\\bint +"
              + NAME
              + "\\(32\\)|assert\\(\\s*warpSize *== *32\\s*[,)]");
  private static final Pattern NARROW_VOTE =
      Pattern.compile(
          "(?<!long )\\b(?:unsigned|u?int|uint32_t) +\\w+ *="
              + " *(?:__ballot|__activemask|(\\w+)\\.ballot)\\(");
  private static final Pattern SHUFFLE = Pattern.compile("__shfl\\w*\\s*(\\()");
  private static final Pattern LANE =
      Pattern.compile(
          "\\b(?i:\\w{0,20}(?:lane|warp)\\w{0,20}|wid)\\s*[=(]\\s*\\(?\\s*(?:threadIdx\\.x"
              + "|tid|tx|thread_?[iI]dx?)\\s*\\)?\\s*(?:[%/]\\s*32|&\\s*(?:31|0x1[fF])"
              + "|>>\\s*5)[uU]?\\b|threadIdx\\.x *(?:% *32|& *31)\\)? *== *0");
  private static final Pattern HALVING =
      Pattern.compile(
          "\\bfor\\s*\\([\\w ]{1,40}=\\s*(?:16|32 */ *2)\\s*;[^;]{1,40};[^)]{0,40}(?:>>="
              + "|/=|>>|/)[^)]{1,10}\\)(?:[^;]{0,120}|\\s*\\{[^}]{0,300}?)"
              + "__shfl_(?:down|xor)\\w*\\s*(\\()");
  private static final List<String> CROSS_LANE =
      Rule.words(
          "__shfl __ballot .ballot( __syncwarp __any __all_sync __match_a __activemask SHFL BALLOT"
              + " __reduce_add_sync __reduce_min_sync __reduce_max_sync arpReduce arp_reduce"
              + " WarpScan tiled_partition");
  private static final List<String> SIZE_NAMES =
      Rule.words(
          "WARP_SIZE WARPSIZE WARP_WIDTH PER_WARP WarpSize warpSize PerWarp warp_size warpsize"
              + " per_warp");

  private static final WordFilter WORDS = new WordFilter(List.of(CROSS_LANE, SIZE_NAMES));

  private final CompiledCode compiled;

  /** Whether lanes exchange values in some file that also speaks of a warp's size. */
  private volatile boolean sizeMatters;

  /** The names of the files in which lanes exchange values. */
  private final Set<String> exchanging = ConcurrentHashMap.newKeySet();

  public WarpSizeAssumed(CompiledCode compiled) {
    this.compiled = compiled;
  }

  @Override
  public List<String> triggers(Language language) {
    return language == Language.C
        ? Stream.concat(SIZE_NAMES.stream(), CROSS_LANE.stream()).toList()
        : List.of();
  }

  @Override
  public void check(SourceFile file, Hits hits) {
    if (file.code.contains("sycl::")) {
      return;
    }
    Guards guards = Guards.of(file);
    List<MatchResult> assumed = new ArrayList<>(file.inBareLines(CONSTANT, "arp", "ARP"));
    // Groups of 32 threads are sound on any GPU, until lanes exchange values.
    BitSet found = WORDS.groupsIn(file.bare);
    boolean exchanges = found.get(0);
    if (exchanges) {
      exchanging.add(file.name());
      if (found.get(1)) {
        sizeMatters = true;
      }
      List<MatchResult> lanes = new ArrayList<>();
      if (!onlyShufflesInGroups(file)) {
        lanes.addAll(file.inBareLines(LANE, "ane", "ANE", "arp", "ARP", "wid", "== 0"));
      }
      file.inBareLines(NARROW_VOTE, "ballot(", "__activemask(").stream()
          .filter(vote -> vote.group(1) == null || isWholeWarp(file, vote))
          .forEach(lanes::add);
      file.startingWith("for", HALVING).stream()
          .filter(loop -> !hasWidth(file, loop))
          .forEach(lanes::add);
      if (!lanes.isEmpty() && !guards.namesAmd(file.all())) {
        assumed.addAll(lanes);
      }
    }
    for (MatchResult match : assumed) {
      if (compiled.includes(file, match.start())
          && !isDefault(file, match)
          && !isReplaced(file, match)) {
        boolean sure = exchanges || match.group().startsWith("assert");
        hits.addIf(
            file,
            match.start(),
            sure ? () -> true : exchangesElsewhere(file),
            Message.of(Catalog.WARP_SIZE_ASSUMED, "", Severity.WARNING));
      }
    }
  }

  /** A constant matters too where its header is used, and to the headers that its file includes. */
  private BooleanSupplier exchangesElsewhere(SourceFile file) {
    boolean header = !file.name().matches(".*\\.(?:cu|hip|cc|cpp|py)");
    List<String> included =
        file.inCodeLines(NvidiaOnlyHeader.INCLUDE, "include").stream()
            .map(include -> LocalIncludes.name(include.group(2)))
            .toList();
    return () -> (header && sizeMatters) || included.stream().anyMatch(exchanging::contains);
  }

  /** Whether the group that votes may have all 64 lanes, unlike a tile of a fixed size. */
  private static boolean isWholeWarp(SourceFile file, MatchResult vote) {
    Declaration group = Declaration.above(file, vote.group(1), vote.start());
    return group != null && (group.type() + group.value()).contains("coalesced_");
  }

  /** Whether the shuffle is told how many lanes take part. */
  private static boolean hasWidth(SourceFile file, MatchResult loop) {
    int arguments = Brackets.items(file.bare, Brackets.inside(file.bare, loop.start(1))).size();
    return arguments == (loop.group().contains("_sync") ? 4 : 3);
  }

  /** Whether the build can define the macro otherwise. */
  private static boolean isDefault(SourceFile file, MatchResult match) {
    return file.around(match.start()).stream()
        .anyMatch(block -> block.head.matches("!\\s*(?:defined)?\\W*" + NAME + "\\W*"));
  }

  /** Whether every exchange between lanes is a shuffle that is told its width. */
  private static boolean onlyShufflesInGroups(SourceFile file) {
    List<MatchResult> shuffles = file.startingWith("__shfl", SHUFFLE);
    return !shuffles.isEmpty()
        && shuffles.stream().allMatch(shuffle -> hasWidth(file, shuffle))
        && Stream.of("__ballot", "__any", "__all", "__match_a", "__reduce_", "SHFL")
            .noneMatch(file.bare::contains);
  }

  /** Whether 32 is only its first value, until the device is asked or the macro is redefined. */
  private static boolean isReplaced(SourceFile file, MatchResult match) {
    Matcher name = SIZE_NAME.matcher(match.group());
    if (!name.find()) {
      return false;
    }
    Span rest = new Span(match.end(), file.code.length());
    return file.uses(name.group(), rest).stream()
            .anyMatch(use -> file.before(use).matches("(?s).*[(,]\\s*&"))
        || file.assignments(name.group(), rest).stream()
            .anyMatch(use -> file.before(use).isBlank() && !file.after(use).contains("32"))
        || file.uses(name.group(), rest).stream()
            .anyMatch(
                use -> file.before(use).matches("#\\s*undef\\s+") && Guards.of(file).covers(use));
  }
}
