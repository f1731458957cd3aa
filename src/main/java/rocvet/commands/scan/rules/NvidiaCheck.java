package rocvet.commands.scan.rules;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import rocvet.commands.scan.syntax.Block;
import rocvet.commands.scan.syntax.Brackets;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.commands.scan.syntax.Span;

/** Follows a test for something of NVIDIA's to what it decides. */
record NvidiaCheck(SourceFile file, Guards guards) {
  /** What comes of the test on an AMD machine. */
  enum Outcome {
    /** It only selects code that is for NVIDIA, as it should. */
    HARMLESS,
    /** The program concludes that there is no GPU. */
    NO_GPU,
    /** The program stops. */
    STOPS
  }

  /** Names that claim to tell whether there is a GPU, as opposed to whose it is. */
  private static final Pattern MEANS_GPU =
      Pattern.compile(
          "(?i)(?:^|[._])(?:(?:has|have|use|with|build|enable|check|detect|no)_?(?:gpus?"
              + "|cuda)(?:_ext\\w*|_support)?|(?:is|on)_gpu(?:_build)?"
              + "|(?:gpus?|cuda)_?(?:is_)?(?:avail\\w*"
              + "|enabled|found|present|usable|detected|exists|ok)|cpu_only)$"
              + "|(?i)^(?:gpu|cuda)$");

  private static final Pattern CHOOSES_DEVICE =
      Pattern.compile(
          "(?:=|\\(|\\breturn|\\belse) *[\"'](?:cpu|cuda(?::\\d)?)[\"']|\\.cuda\\(\\)"
              + "|\\bCUDAExtension\\b|=(?:cpu|cuda)\\b|--device[ =]cpu|--cpu\\b|whl/cpu");
  private static final Pattern SETS_FLAG =
      Pattern.compile("(?:-D)?([\\w.]+) *= *\"?(?:True|true|1|ON|yes)\\b");
  private static final Pattern CLEARS_FLAG =
      Pattern.compile("([\\w.]+) *= *\"?(?:False|false|0|OFF|no)\\b");
  private static final Pattern SAYS_NO_GPU =
      Pattern.compile(
          "(?i)\\bno gpus?\\b|\\bgpus? (?:is |are )?(?:not"
              + " |un)(?:avail|found|detect)|\\b(?:needs?|requires?) (?:a )?gpu|\\bcpu[-"
              + " ]only|\\b(?:on|using|to) (?:the"
              + " )?cpu\\b|[\"']gloo[\"']|_on_cpu\\(|\\bdevice_count\\(\\) +if\\b");

  private static final Pattern RETURNS = Pattern.compile("\\breturn +(?:True|False|0|1)\\b");
  private static final Pattern TERNARY = Pattern.compile("\\bif\\b|&&|\\|\\|");

  /** The outcome of the test there, directly or through the variable that it is assigned to. */
  Outcome at(int offset) {
    if (guards.scopeNamesAmd(offset) || guards.covers(offset)) {
      return Outcome.HARMLESS;
    }
    Outcome outcome = direct(offset);
    String name = guards.assignedAt(offset);
    if (name == null) {
      return outcome;
    }
    if (MEANS_GPU.matcher(name).find()) {
      outcome = Outcome.NO_GPU;
    }
    for (int use : file.uses(name, file.rest(offset))) {
      Outcome further = guards.covers(use) ? Outcome.HARMLESS : direct(use);
      outcome = further.compareTo(outcome) > 0 ? further : outcome;
    }
    return outcome;
  }

  /** Whether code that runs when a probe fails takes that for the lack of a GPU. */
  boolean concludesNoGpu(Span code) {
    String text = code.of(file.code);
    Block function = file.function(code.start());
    return CHOOSES_DEVICE.matcher(text).find()
        || SETS_FLAG.matcher(text).results().anyMatch(m -> MEANS_GPU.matcher(m.group(1)).find())
        || (function != null
            && MEANS_GPU.matcher(function.head).find()
            && RETURNS.matcher(text).find());
  }

  /** Weaker signs of the same. After a look for nvidia-smi they are only the call's fallback. */
  private boolean saysNoGpu(String test, Span code) {
    String text = code.of(file.code);
    return !test.contains("smi")
        && !text.toLowerCase(Locale.ROOT).contains("nvidia")
        && (SAYS_NO_GPU.matcher(text).find()
            || CLEARS_FLAG
                .matcher(text)
                .results()
                .anyMatch(m -> MEANS_GPU.matcher(m.group(1)).find()));
  }

  private Outcome direct(int offset) {
    List<Block> around = file.around(offset);
    Block block = around.isEmpty() ? null : around.getFirst();
    if (block != null && block.kind == Block.Kind.IF && offset < block.bodyStart) {
      Block taken = guards.taken(block);
      if (taken != null && guards.fails(taken.body())) {
        return Outcome.STOPS;
      }
      boolean decides = guards.unforced(block.head) != Condition.UNKNOWN;
      boolean noGpu =
          concludesNoGpu(block.whole()) || (taken != null && saysNoGpu(block.head, taken.body()));
      return decides && noGpu ? Outcome.NO_GPU : Outcome.HARMLESS;
    }
    Span statement = file.statement(offset);
    String text = statement.of(file.code);
    if (text.startsWith("assert ")) {
      int end = Brackets.find(file.bare, ",", statement.start(), statement.end());
      boolean refused =
          guards.value(
                  file.code.substring(statement.start() + 7, Math.max(end, statement.start() + 7)))
              == Condition.FALSE;
      return refused && offset < end ? Outcome.STOPS : Outcome.HARMLESS;
    }
    int or = file.bare.indexOf("||", offset, statement.end());
    if (or >= 0 && guards.fails(new Span(or, statement.end()))) {
      return Outcome.STOPS;
    }
    Block function = file.function(offset);
    boolean answers =
        text.startsWith("return ")
            && function != null
            && !(function.head.contains("cuda") && file.code.contains("version.hip"))
            && MEANS_GPU.matcher(function.head).find();
    boolean ternary = TERNARY.matcher(statement.of(file.bare)).find();
    boolean chooses =
        (ternary && concludesNoGpu(statement))
            || ((ternary || text.startsWith("@")) && saysNoGpu(text, statement));
    return answers || chooses ? Outcome.NO_GPU : Outcome.HARMLESS;
  }
}
