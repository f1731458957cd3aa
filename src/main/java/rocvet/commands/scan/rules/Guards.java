package rocvet.commands.scan.rules;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rocvet.commands.scan.syntax.Block;
import rocvet.commands.scan.syntax.Block.Kind;
import rocvet.commands.scan.syntax.Brackets;
import rocvet.commands.scan.syntax.Language;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.commands.scan.syntax.Span;

/** Decides whether the code already keeps an AMD machine away from a place, or catches its fall. */
public final class Guards {
  private static final int CALLER_DEPTH = 3;

  private static final Pattern INCLUDE_GUARD =
      Pattern.compile("!\\s*\\w+_(?:H|HPP|CUH|INCLUDED)_*");
  private static final Pattern EITHER_VENDOR =
      Pattern.compile("(?s)(?=.*(?:\\|\\||\\b(?i:or)\\b))(?=.*(?i:cuda)).*");
  private static final Pattern FEATURE =
      Pattern.compile(
          "\\b(?!defined|__CUDACC__|__cplusplus|__GNUC__|__linux"
              + "|\\w*(?:CUDA|GPU)\\b)[A-Za-z_]");
  private static final Pattern LEAVES =
      Pattern.compile("\\b(?:return|continue|break|raise|exit|skip|skipTest)\\b");
  private static final Pattern FAILS =
      Pattern.compile(
          "\\braise\\b(?! +[\\w.]*Skip)|\\bexit(?:\\((?!0?\\))| +[1-9])|FATAL_ERROR"
              + "|\\bdie\\b|\\$\\(error\\b");
  private static final Pattern SKIPS = Pattern.compile("(?i)@[\\w.]*(?:skip|require|only)");
  private static final Pattern FOR_NVIDIA =
      Pattern.compile("(?i)nvidia|nvml|nvcc|version\\.cuda|cuda_home");
  private static final Pattern ERROR = Pattern.compile("#\\s*error\\b");
  private static final Pattern ON_ROCM =
      Pattern.compile("(?:defined)?[( ]*(?:USE_ROCM|__HIP_PLATFORM_AMD__|__HIPCC__|__HIP__)[) ]*");
  private static final Pattern CATCHES_ALL = Pattern.compile("^$|\\b(?:Base)?Exception\\b");
  private static final Pattern ASSIGNED =
      Pattern.compile(
          "(?:export +|local +|readonly +)?([A-Za-z_][\\w.]*) *"
              + "(?::[^=\\n]{0,80})?[+?]?=(?!=)");
  private static final Pattern PROBE =
      Pattern.compile(
          "(?s)^[\\w. ]+= *(?:(?:bool\\()?\\w+\\.version\\.cuda\\b(?! +is None)"
              + "|getattr\\(torch\\.version, *.cuda.(?:, *None)?\\)(?! +is None)"
              + "|.*(?:which|command -v|find_executable)\\W{1,3}(?:nvidia-smi"
              + "|nvcc)(?!\\W+is None))");

  /** In C a condition's text alone decides, and many files have the same ones. */
  private static final Map<String, Condition> VALUES_IN_C = new ConcurrentHashMap<>();

  private final SourceFile file;
  private final Map<Span, Boolean> namingAmd = new HashMap<>();
  private final Map<String, Condition> values;

  /** Variables that hold the result of a probe for NVIDIA. */
  private final Set<String> absent = new HashSet<>();

  /** Where an #error stops a ROCm build; negative until it is looked for. */
  private int refusal = -1;

  public static Guards of(SourceFile file) {
    return file.analysis(Guards.class, Guards::new);
  }

  private Guards(SourceFile file) {
    this.file = file;
    values = file.language == Language.C ? VALUES_IN_C : new HashMap<>();
    if (file.language == Language.C) {
      return;
    }
    if (file.language == Language.PYTHON) {
      absent.addAll(CudaVersionAssumed.imported(file));
    }
    for (String probe : List.of("version.cuda", "torch.version,", "nvidia-smi", "nvcc")) {
      for (int place : file.places(probe)) {
        String name = assignedAt(place);
        if (name != null && PROBE.matcher(file.statement(place).of(file.code)).find()) {
          absent.add(name);
        }
      }
    }
  }

  /** Whether a ROCm branch, or a test for NVIDIA, covers the place. */
  public boolean covers(int offset) {
    return covers(offset, null);
  }

  /** The same in C, with no credit for a macro that a build may or may not define. */
  public boolean coversWhateverIsDefined(int offset) {
    return file.around(offset).stream().anyMatch(block -> excludes(block, offset))
        || isRefused(offset);
  }

  /** The same, but it is not enough that the function around the place speaks of AMD somewhere. */
  boolean chooses(int offset) {
    Block function = file.function(offset);
    if (function == null || !namesAmd(function.whole())) {
      return covers(offset);
    }
    List<Block> around = file.around(offset);
    return around.stream().anyMatch(block -> block.kind != Kind.FUNCTION && excludes(block, offset))
        || isShortCircuited(offset)
        || hasLeft(offset, around);
  }

  /** Whether a script on an AMD machine has returned by then, or takes the other operand. */
  boolean isPassedOver(int offset) {
    return file.language == Language.PYTHON
        && (isOtherOperand(offset) || hasLeft(offset, file.around(offset)));
  }

  /** Whether the place is in an arm that only an AMD machine takes. */
  public boolean isForAmdOnly(int offset) {
    return file.around(offset).stream().anyMatch(b -> b.isBranch() && b.equals(taken(b)));
  }

  /** The same, or else a handler of one of those exceptions that carries on. */
  boolean covers(int offset, @Nullable Pattern exceptions) {
    return covers(offset, exceptions, CALLER_DEPTH);
  }

  private boolean covers(int offset, @Nullable Pattern exceptions, int depth) {
    List<Block> around = file.around(offset);
    if (around.stream().anyMatch(block -> excludes(block, offset))
        || (file.language == Language.C
            ? (isRefused(offset) || around.stream().anyMatch(b -> isFeatureSwitch(b.head)))
            : (isShortCircuited(offset) || hasLeft(offset, around)))
        || (exceptions != null && handler(offset, exceptions) != null)) {
      return true;
    }
    List<Integer> callers = depth == 0 ? List.of() : file.callers(offset);
    return !callers.isEmpty()
        && callers.stream().limit(8).allMatch(i -> covers(i, exceptions, depth - 1));
  }

  /** The block that catches one of those exceptions at the place and carries on, if any does. */
  @Nullable Block handler(int offset, Pattern exceptions) {
    for (Block block : file.around(offset)) {
      if (block.kind == Kind.FUNCTION) {
        break;
      }
      if (block.kind == Kind.OTHER
          && block.head.contains("suppress(")
          && catches(block, exceptions)) {
        return block;
      }
      for (Block arm : block.kind == Kind.TRY ? block.arms : List.<Block>of()) {
        if (arm.kind == Kind.EXCEPT && catches(arm, exceptions) && !fails(arm.body())) {
          return arm;
        }
      }
    }
    return null;
  }

  /** Whether the place is in an arm that AMD does not take, or beside one that is for AMD. */
  public boolean isForNvidiaOnly(int offset) {
    for (Block block : file.around(offset)) {
      if (block.isBranch() && value(block.head) != Condition.TRUE) {
        boolean forAmd = block.kind == Kind.ELSE && block.equals(taken(block));
        boolean beside = block.arms.stream().anyMatch(arm -> value(arm.head) == Condition.TRUE);
        if (!forAmd && (beside || value(block.head) == Condition.FALSE)) {
          return true;
        }
      }
    }
    return false;
  }

  /** The arm of an if that an AMD machine is sure to take. */
  public @Nullable Block taken(Block branch) {
    for (Block arm : branch.arms) {
      Condition value = arm.kind == Kind.ELSE ? Condition.TRUE : value(arm.head);
      if (value != Condition.FALSE) {
        return value == Condition.TRUE ? arm : null;
      }
    }
    return null;
  }

  /**
   * The value of a condition for a user who does not know of a way round it, such as FORCE_CUDA.
   */
  Condition unforced(String condition) {
    return value(Operators.OR_FORCED.matcher(condition).replaceFirst(""));
  }

  Condition value(String condition) {
    return values.computeIfAbsent(condition, _ -> Condition.onAmd(condition, absent));
  }

  /** Whether that code raises or exits with an error, other than in a branch of its own. */
  boolean fails(Span range) {
    return has(FAILS, range);
  }

  /** Whether the code there speaks of AMD or ROCm, other than in prose or a fixed path. */
  public boolean namesAmd(Span range) {
    return namingAmd.computeIfAbsent(
        range,
        _ ->
            Condition.namesAmd(range.of(file.bare).replace("/opt/rocm", ""))
                || file.stringsIn(range).stream()
                    .map(string -> string.of(file.code).replace("/opt/rocm", ""))
                    .anyMatch(
                        text ->
                            (!text.contains(" ") || text.contains("-smi -"))
                                && Condition.namesAmd(text)));
  }

  /** The same for the function around the place, or else for the code outside all functions. */
  boolean scopeNamesAmd(int offset) {
    Block function = file.function(offset);
    if (function != null) {
      return namesAmd(function.whole());
    }
    int start = 0;
    for (Block block : file.blocks()) {
      if (block.kind == Kind.FUNCTION && block.start >= start) {
        if (namesAmd(new Span(start, block.start))) {
          return true;
        }
        start = block.end;
      }
    }
    return namesAmd(new Span(start, file.code.length()));
  }

  /** The name that the statement there assigns to, if it does. */
  @Nullable String assignedAt(int offset) {
    Matcher matcher = ASSIGNED.matcher(file.before(offset));
    return matcher.lookingAt() ? matcher.group(1) : null;
  }

  private boolean has(Pattern pattern, Span range) {
    int depth = file.around(range.start()).size();
    return pattern
        .matcher(file.bare)
        .region(range.start(), range.end())
        .results()
        .anyMatch(match -> file.around(match.start()).size() <= depth);
  }

  private static boolean catches(Block block, Pattern exceptions) {
    return CATCHES_ALL.matcher(block.head).find() || exceptions.matcher(block.head).find();
  }

  private boolean excludes(Block block, int offset) {
    if (block.kind == Kind.FUNCTION) {
      return namesAmd(block.whole()) || isSkipped(block);
    }
    if (block.kind == Kind.CLASS) {
      return (Condition.namesNvidia(block.head) && namesAmd(file.all())) || isSkipped(block);
    }
    if (block.kind == Kind.TRY) {
      return block.arms.stream().skip(1).anyMatch(arm -> namesAmd(arm.body()));
    }
    if (!block.isBranch()) {
      return false;
    }
    boolean before = true;
    for (Block arm : block.arms) {
      before &= !arm.equals(block);
      if (arm.kind != Kind.IF
          || (file.language == Language.C && INCLUDE_GUARD.matcher(arm.head).matches())) {
        continue;
      }
      Condition value = value(arm.head);
      boolean shared =
          arm.equals(block) && value == Condition.TRUE && EITHER_VENDOR.matcher(arm.head).matches();
      if ((Condition.namesAmd(arm.head) && !shared)
          || (before && value == Condition.TRUE)
          || (arm.equals(block) && value == Condition.FALSE && offset >= block.bodyStart)) {
        return true;
      }
    }
    return false;
  }

  /** Whether a decorator, such as skipIfRocm, keeps a test from running on an AMD machine. */
  private boolean isSkipped(Block definition) {
    int end = definition.start - 1;
    while (file.language == Language.PYTHON && end > 0) {
      if (file.code.charAt(end) <= ' ') {
        end--;
        continue;
      }
      Span statement = file.statement(end);
      String text = statement.of(file.code);
      if (!text.startsWith("@")) {
        return false;
      }
      if (SKIPS.matcher(text).lookingAt()
          && (Condition.namesAmd(text) || FOR_NVIDIA.matcher(text).find())) {
        return true;
      }
      end = statement.start() - 1;
    }
    return false;
  }

  /** Whether an #error above has told a ROCm build that the file is not for it. */
  private boolean isRefused(int offset) {
    if (refusal < 0) {
      refusal =
          file.blocks().stream()
              .filter(block -> ON_ROCM.matcher(block.head).matches() && has(ERROR, block.body()))
              .filter(
                  block ->
                      file.around(block.start).stream()
                          .skip(1)
                          .allMatch(b -> INCLUDE_GUARD.matcher(b.head).matches()))
              .mapToInt(block -> block.start)
              .findFirst()
              .orElse(Integer.MAX_VALUE);
    }
    return refusal < offset;
  }

  /** A macro such as PTX_AVAILABLE or USE_CUDNN, which a ROCm build can leave undefined. */
  public static boolean isFeatureSwitch(String condition) {
    return !condition.startsWith("!")
        && !Condition.namesAmd(condition)
        && FEATURE.matcher(condition).find();
  }

  /** Guards within the statement: "a and b", "b if a else c", "a && b". */
  private boolean isShortCircuited(int offset) {
    return (file.language == Language.PYTHON && namesAmd(file.statement(offset)))
        || isOtherOperand(offset);
  }

  private boolean isOtherOperand(int offset) {
    Span statement = file.statement(offset);
    String before = file.before(offset);
    for (MatchResult operator :
        Operators.BEFORE.matcher(file.bare).region(statement.start(), offset).results().toList()) {
      String left = before.substring(0, operator.start() - statement.start());
      String operand = Operators.LEAD.matcher(unclosed(left)).replaceFirst("");
      boolean and = operator.group(1) != null;
      if (value(operand) == (and ? Condition.FALSE : Condition.TRUE)
          && (file.language != Language.PYTHON || isSameItem(operator.end(), offset))) {
        return true;
      }
    }
    Matcher chosen = Operators.TERNARY.matcher(before);
    if (file.language == Language.PYTHON
        && chosen.find()
        && value(chosen.group(1)) == Condition.TRUE) {
      return true;
    }
    Matcher ternary = Operators.TERNARY.matcher(file.after(offset));
    return file.language == Language.PYTHON
        && ternary.find()
        && isSameItem(offset, offset + ternary.start())
        && value(ternary.group(1)) == Condition.FALSE;
  }

  /** Whether no comma parts the two places, other than in brackets that close between them. */
  private boolean isSameItem(int from, int to) {
    int close = Brackets.find(file.bare, "", from, to);
    return close < to ? isSameItem(close + 1, to) : Brackets.find(file.bare, ",", from, to) == to;
  }

  /** What follows the last parenthesis that is still open. */
  private static String unclosed(String text) {
    int depth = 0;
    for (int i = text.length() - 1; i >= 0; i--) {
      if (text.charAt(i) == ')') {
        depth++;
      } else if (text.charAt(i) == '(' && --depth < 0) {
        return text.substring(i + 1);
      }
    }
    return text;
  }

  /** Whether it starts an if in which an AMD machine returns or fails. */
  boolean leaves(Block block) {
    Block taken =
        block.kind == Kind.IF && block.arms.getFirst().equals(block) ? taken(block) : null;
    return taken != null && has(LEAVES, taken.body());
  }

  /** Whether an AMD machine has returned before it gets there. */
  private boolean hasLeft(int offset, List<Block> around) {
    for (Block block : file.blocks()) {
      if (block.start >= offset) {
        break;
      }
      if (block.whole().end() <= offset
          && (block.parent == null || around.contains(block.parent))
          && leaves(block)) {
        return true;
      }
    }
    return file.language.runsCommands()
        && file.inBareLines(Operators.OR_LEAVE, "||").stream()
            .anyMatch(
                m ->
                    m.end() < offset
                        && file.scope(m.start()).contains(offset)
                        && value(file.before(m.start())) == Condition.FALSE);
  }

  private static final class Operators {
    static final Pattern BEFORE = Pattern.compile("(\\band\\b|&&)|\\bor\\b|\\|\\|");
    static final Pattern LEAD =
        Pattern.compile("^\\s*(?:(?:if|elif|while|return|assert|RUN)\\b|[\\w.]+ *=(?!=))");
    static final Pattern OR_FORCED =
        Pattern.compile("(?s)\\bor\\s+(?:os\\.(?:getenv|environ)[^,]{0,30}FORCE|(?i:force_)).*");
    static final Pattern TERNARY = Pattern.compile("(?s)\\bif\\b(.*?)\\belse\\b");
    static final Pattern OR_LEAVE = Pattern.compile("\\|\\|[^\\n]{0,200}\\b(?:exit|return)\\b");
  }
}
