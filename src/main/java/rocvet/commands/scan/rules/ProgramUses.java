package rocvet.commands.scan.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rocvet.commands.scan.syntax.Block;
import rocvet.commands.scan.syntax.Language;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.commands.scan.syntax.Span;

/**
 * Finds where a file runs one of NVIDIA's programs, or looks for it, with nothing to fall back on.
 */
final class ProgramUses {
  /** What the program's absence does. */
  enum Effect {
    /** An exception, or the end of a script under set -e. */
    CRASHES,
    /** The shell complains, and the caller goes on with no output. */
    NO_OUTPUT,
    /** The caller concludes that there is no GPU. */
    NO_GPU,
    /** The caller checks for it and refuses to go on. */
    REFUSES
  }

  record Use(int offset, Effect effect) {}

  private static final Pattern RUNNER =
      Pattern.compile(
          "(?i)(?:^|[._])(?:run\\w*|check_output|call|popen|system|get(?:status)?output"
              + "|exec\\w*|spawn\\w*|shell|sh|cmd|command)$");
  private static final Pattern FINDER =
      Pattern.compile("(?:which|find_executable|exists|isfile|access|Path)$");
  private static final Pattern THROUGH_SHELL =
      Pattern.compile("shell *= *True|\\b(?:system|popen|get(?:status)?output)\\(");
  private static final Pattern CHECKED = Pattern.compile("check_output|check_call|check *= *True");
  private static final Pattern NOT_FOUND =
      Pattern.compile("\\b(?:OS|IO|Environment|FileNotFound)Error\\b");
  private static final Pattern BAD_STATUS =
      Pattern.compile("\\b(?:CalledProcess|Subprocess|Value|Index)Error\\b");

  /** What may stand between the start of a command and the program's name. */
  private static final Pattern LEAD =
      Pattern.compile(
          "\\s*+(?:(?:if|elif|then|else|do|while|until|!|RUN|CMD|ENTRYPOINT|HEALTHCHECK"
              + "|COMMAND|shell|sudo|exec|time|env|nohup|watch|timeout|srun|mpirun|xargs"
              + "|(?:srun|mpirun|mpiexec|aprun|jsrun)(?: +-\\S++ +(?!-|echo )\\S++| +-\\S++){0,20}"
              + "|(?:ba)?sh +-l?c|ssh +\\S+|\\w+=\\S*+|-\\S++|[\\d.]++s?"
              + "|\\\\)\\s++){0,12}[@-]?(?:\\[ *)?[\"']?(?:[^\\s=]*/)?");

  private static final Pattern LOOKUP =
      Pattern.compile("\\b(?:command +-v|which|type(?: +-\\w)?|hash|-[xfe]) +[\"']?(?:\\S*/)?$");
  private static final Pattern ARGUMENTS =
      Pattern.compile(
          "\\s*$|\\s+(?:[-|>{%&$\"']|2>|(?:topo|dmon|pmon|nvlink|mig)\\b|\\S+\\.cu\\b)" + "|[;)|]");
  private static final Pattern KEPT =
      Pattern.compile("(?:export +|local +|readonly +)?(\\w+)=[\"']?(?:/[\\w/.-]*/)?");
  private static final Pattern ERREXIT = Pattern.compile("(?m)^\\s*set +(?:-[a-z]*e|-o errexit)");

  private final SourceFile file;
  private final String program;
  private final Guards guards;
  private final NvidiaCheck test;

  private ProgramUses(SourceFile file, String program) {
    this.file = file;
    this.program = program;
    guards = Guards.of(file);
    test = new NvidiaCheck(file, guards);
  }

  static List<Use> find(SourceFile file, String program) {
    ProgramUses finder = new ProgramUses(file, program);
    List<Use> uses = new ArrayList<>();
    for (int offset : file.wholeWords(program)) {
      Effect effect =
          switch (file.language) {
            case PYTHON, C -> finder.inString(offset);
            case CMAKE -> finder.inCmake(offset);
            default -> finder.inShell(offset);
          };
      if (effect != null) {
        uses.add(new Use(offset, effect));
      }
    }
    return uses;
  }

  private @Nullable Effect inString(int offset) {
    Span string = file.stringAt(offset);
    if (string == null
        || !ARGUMENTS
            .matcher(file.code)
            .region(offset + program.length(), string.end())
            .lookingAt()) {
      return null;
    }
    String lead =
        file.code.substring(commandStart(file.code, string.start(), offset, ";&|("), offset);
    boolean lookup =
        LOOKUP.matcher(lead).find()
            || file.before(string.start()).matches("(?s).*[\"']which[\"'], *[\"']");
    if (!lookup && !LEAD.matcher(lead).matches()) {
      return null;
    }
    List<String> calls = file.calls(offset);
    if (calls.stream().anyMatch(RUNNER.asPredicate())) {
      return run(offset, string.of(file.code));
    }
    boolean found = calls.stream().anyMatch(FINDER.asPredicate());
    Effect tested = found ? tested(offset) : null;
    // A key, as in extra_compile_args["nvcc"], is not a command.
    boolean key = file.after(string.end()).matches("(?s)[\"'] *(?::|\\] *[+]?=|\\]\\.).*");
    return tested != null || key || DisplayOnlyText.holds(file, offset)
        ? tested
        : runLater(offset, string);
  }

  /** The effect of a command that is kept in a variable, from where that is run. */
  private @Nullable Effect runLater(int offset, Span string) {
    String name = guards.assignedAt(offset);
    if (file.language == Language.C) {
      boolean runs = file.bare.contains("popen(") || file.bare.contains("system(");
      return runs && string.of(file.code).contains(" -") && !guards.covers(offset)
          ? Effect.NO_OUTPUT
          : null;
    }
    if (guards.covers(offset)) {
      return null;
    }
    if (name == null) {
      return runByCaller(offset, string.of(file.code), 1);
    }
    Span range = name.contains(".") ? file.all() : file.scope(offset);
    return isReplaced(name, range) ? null : firstRun(name, range, string.of(file.code), 2);
  }

  /** Whether the variable is given AMD's program instead somewhere. */
  private boolean isReplaced(String name, Span range) {
    return file.assignments(name, range).stream().anyMatch(i -> Condition.namesAmd(file.after(i)));
  }

  private @Nullable Effect firstRun(String name, Span range, String command, int hops) {
    for (int use : file.uses(name, range)) {
      String other = guards.assignedAt(use);
      Effect effect = null;
      if (file.calls(use).stream().anyMatch(RUNNER.asPredicate())) {
        effect = run(use, command);
      } else if (hops > 0 && other != null && !other.equals(name)) {
        effect = firstRun(other, file.scope(use), command, hops - 1);
      } else if (hops > 0) {
        effect = runByCaller(use, command, hops - 1);
      }
      if (effect != null) {
        return effect;
      }
    }
    return null;
  }

  /** Follows a command that a function returns. So far from its source, only a crash is sure. */
  private @Nullable Effect runByCaller(int offset, String command, int hops) {
    Block function = file.function(offset);
    if (function == null || !file.before(offset).startsWith("return ")) {
      return null;
    }
    return firstRun(function.head, file.all(), command, hops) == Effect.CRASHES
        ? Effect.CRASHES
        : null;
  }

  private @Nullable Effect run(int offset, String command) {
    if (guards.covers(offset) || command.contains("||") || isCaughtByCallee(offset)) {
      return null;
    }
    String statement = file.statement(offset).of(file.code);
    boolean shell = THROUGH_SHELL.matcher(statement).find();
    Pattern exceptions = shell ? BAD_STATUS : NOT_FOUND;
    if (guards.covers(offset, exceptions)) {
      Block handler = guards.handler(offset, exceptions);
      boolean noGpu =
          handler != null && !guards.scopeNamesAmd(offset) && test.concludesNoGpu(handler.body());
      return noGpu ? Effect.NO_GPU : null;
    }
    if (!shell || CHECKED.matcher(statement).find()) {
      boolean direct =
          statement.matches("(?s).*(?:subprocess|\\bsp\\.|check_output|Popen|\\brun\\(\\s*\\[).*");
      return direct ? Effect.CRASHES : Effect.NO_OUTPUT;
    }
    boolean statusRead = statement.matches("(?s)(?:el)?if\\b.*|.*(?:[=!]= *0|returncode).*");
    if (statusRead || file.scope(offset).of(file.bare).contains(".returncode")) {
      return failsOnStatus(offset) ? Effect.CRASHES : tested(offset);
    }
    return Effect.NO_OUTPUT;
  }

  /** Whether the result goes into a variable, and a bad status in that stops the program. */
  private boolean failsOnStatus(int offset) {
    String name = guards.assignedAt(offset);
    Span rest = new Span(offset, file.scope(offset).end());
    return name != null
        && file.blocks().stream()
            .filter(block -> rest.contains(block.start) && block.kind == Block.Kind.IF)
            .filter(block -> block.head.matches(Pattern.quote(name) + "\\.returncode(?: *!= *0)?"))
            .anyMatch(block -> guards.fails(block.body()));
  }

  /** Whether the command goes to a function of this file's that has a handler of its own. */
  private boolean isCaughtByCallee(int offset) {
    List<String> callees =
        file.calls(offset).stream().map(call -> call.replaceFirst("^(?:self|cls)\\.", "")).toList();
    return file.blocks().stream()
        .filter(block -> block.kind == Block.Kind.TRY)
        .anyMatch(
            block -> {
              Block function = file.function(block.start);
              return function != null
                  && callees.contains(function.head)
                  && guards.handler(block.bodyStart, NOT_FOUND) != null;
            });
  }

  private @Nullable Effect inShell(int offset) {
    Matcher kept = KEPT.matcher(file.before(offset));
    if (file.language != Language.SHELL || !kept.matches()) {
      return asCommand(offset, offset + program.length());
    }
    String name = kept.group(1);
    if (guards.covers(offset) || file.assignments(name, file.all()).size() > 1) {
      return null;
    }
    List<Integer> uses = file.uses(name, new Span(offset, file.code.length()));
    if (uses.isEmpty()) {
      return null;
    }
    // Only the first use counts: if that is a test, it guards the others.
    int use = uses.getFirst();
    boolean braced = file.code.startsWith("${", use - 2);
    return asCommand(use - (braced ? 2 : 1), use + name.length() + (braced ? 1 : 0));
  }

  private @Nullable Effect asCommand(int offset, int end) {
    Span statement = file.statement(offset);
    String lead =
        file.code.substring(commandStart(file.bare, statement.start(), offset, ";&|(`)"), offset);
    lead = lead.replaceFirst("^\\s*\\{\\s", "");
    String rest = file.code.substring(Math.min(end, statement.end()), statement.end());
    if (rest.matches("(?s)(?:[-./=:]| *[?:+]?=).*")) {
      return null;
    }
    Span string = file.stringAt(offset);
    if (string != null && !file.code.substring(string.start(), offset).matches("\\S*")) {
      return null;
    }
    if (LOOKUP.matcher(lead).find()) {
      return tested(offset);
    }
    if (!LEAD.matcher(lead).matches() || guards.covers(offset)) {
      return null;
    }
    List<Block> around = file.around(offset);
    boolean condition =
        !around.isEmpty() && around.getFirst().isBranch() && offset < around.getFirst().bodyStart;
    if (condition || file.bare.indexOf("||", offset, statement.end()) >= 0) {
      return tested(offset);
    }
    // Silenced errors show that its absence is expected, but a count of 0 GPUs is still wrong.
    if (!rest.contains("wc -l")
        && rest.matches("(?s).*(?:2> */dev/null|&> */dev/null|/dev/null 2>&1).*")) {
      return tested(offset);
    }
    boolean alone = !rest.contains("|") && !file.before(offset).matches("(?s).*[(`].*");
    boolean stops = file.language != Language.SHELL || !file.inBareLines(ERREXIT, "set ").isEmpty();
    return alone && stops && !lead.strip().startsWith("-") ? Effect.CRASHES : Effect.NO_OUTPUT;
  }

  private @Nullable Effect inCmake(int offset) {
    boolean runs = file.before(offset).matches("(?s).*\\bCOMMAND\\s+\"?(?:\\S*/)?");
    String statement = file.statement(offset).of(file.bare);
    if (statement.matches("(?s)(?i:find_program)\\b.*\\bREQUIRED\\b.*")) {
      return guards.covers(offset) ? null : Effect.REFUSES;
    }
    boolean checked = statement.contains("RESULT_VARIABLE") || statement.contains("ERROR_QUIET");
    return runs && !checked && !guards.covers(offset) ? Effect.NO_OUTPUT : null;
  }

  private @Nullable Effect tested(int offset) {
    return switch (test.at(offset)) {
      case HARMLESS -> null;
      case NO_GPU -> Effect.NO_GPU;
      case STOPS -> Effect.REFUSES;
    };
  }

  private static int commandStart(String text, int limit, int offset, String separators) {
    int start = offset;
    while (start > Math.max(limit, offset - 300)
        && separators.indexOf(text.charAt(start - 1)) < 0) {
      start--;
    }
    return start;
  }
}
