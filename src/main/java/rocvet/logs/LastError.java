package rocvet.logs;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Secrets;
import rocvet.logs.LogReading.Quote;

/**
 * Keeps the line that a person would point at as the failure, whether or not its cause is known.
 */
final class LastError {
  private static final Pattern EXCEPTION =
      Pattern.compile(
          "\\w(?:Error|Exception)(?::|$|\\([\"'])|^Exception:|Exception"
              + " Message:|^KeyboardInterrupt");

  /** What ends a traceback is an exception, whatever its class is called. */
  private static final Pattern CLASS = Pattern.compile("^(?:\\w+\\.)*[A-Z]\\w*[a-z]\\w*(?:: |$)");

  private static final Pattern ERROR =
      Pattern.compile(
          "(?<![\\w-])(?:[Ee]rror[:!]|error [A-Z]+\\d+:|\\[[Ee]rror]|FATAL|[Ff]atal:|CMake"
              + " Error|Error \\d|Error \\[)|^E: |command not found|what\\(\\):");

  /** A compiler's or linker's own error. Those after the first mostly follow from it. */
  private static final Pattern DIAGNOSTIC =
      Pattern.compile(
          "\\.\\w{1,4}(?::\\d+(?::\\d+)?|\\(\\d+(?:,\\d+)?\\) ?): (?:fatal )?error[:"
              + " ]|\\b(?:ld|lld|lld-link): error: |: (?:undefined reference to|multiple definition"
              + " of) |\\bld: cannot find ");

  /** A person names an error, or quotes one, and pastes no log. */
  private static final Pattern TOLD =
      Pattern.compile(
          "(?:\\b(?:with|gets?|got|getting|raises|throws|gives) (?:an?"
              + " )?\\W{0,2}|[\"`“])[\\w.]*[a-zS](?:Error|Exception)\\b|\\b(?:error|says|saying|message)"
              + " \\W?[\"`“'][A-Za-z][^\"`”]{9}|\\w\\W?[\"`”][_*]{0,2} error\\b");

  private static final Pattern LEVEL = Pattern.compile("(?<![\\w-])(?:ERROR|CRITICAL)\\b");

  /** Failures that do not call themselves errors. */
  private static final Pattern FAILURE =
      Pattern.compile(
          "aborting with error|\\*\\*\\* No (?:rule|targets) |Some packages could not be"
              + " installed|have unmet dependencies|Device-side assertion|CPU \\d+: Machine"
              + " Check|Assertion .*failed|Check failed: |terminate called|panicked at|^panic:"
              + " |Unhandled exception|No module named|: Permission denied|: No such file or"
              + " directory|: cannot execute|\\d: \\S+: not found$|is not recognized as|undefined"
              + " (?:symbol|reference)|double free|(?:free|malloc|munmap_chunk)\\(\\): |stack"
              + " smashing|Out of memory: Kill|BUG: |failed to execute:|Exception during"
              + " processing");

  private static final Pattern CRASH =
      Pattern.compile(
          "Segmentation [Ff]ault|segfault at|Bus error|Illegal (?:hardware )?instruction|Floating"
              + " point exception|Fatal Python error|Windows fatal exception|Exception Code:"
              + " 0x|Kernel panic|BUG: (?:unable to|kernel NULL|soft lockup)|kernel BUG at|WARNING:"
              + " CPU: \\d+ PID|general protection|(?:^|\\d+ +)(?:Killed(?: |$)|segmentation"
              + " fault|killed )");

  /** How the process ended, which says less than an error of its own just before. */
  private static final Pattern ENDING =
      Pattern.compile(
          "(?i)(?:exit(?:ed)?|return(?:ed)?)[ _]?(?:with )?(?:an? )?(?:exit |error"
              + " )?(?:code|status)\\W{0,4}(?:[1-9]|0x0*[1-9a-f])|(?:with|by|on|received|caught|got|fatal)"
              + " signal:?"
              + " \\w|(?-i:\\bSIG(?:SEGV|ABRT|KILL|BUS|ILL|FPE)\\b|^Aborted|^Terminated$|CANCELLED"
              + " AT)|core dumped|0xC0000\\w{3}\\b|code=(?:dumped|killed)|OOMKilled|access"
              + " violation|(?:died|exited|terminated) unexpectedly|kernel (?:died|crashed|appears"
              + " to have died)|^SystemExit: [1-9]");

  /** What launchers and build tools add after the error that matters. */
  private static final Pattern WRAPPER =
      Pattern.compile(
          "ChildFailedError|CalledProcessError|subprocess-exited|Failed (?:building|to build)|Could"
              + " not build wheels|Error (?:compiling objects|building extension)|\\*\\*\\* .*Error"
              + " \\d|metadata-generation|initialization failed\\. See|legacy-install|build"
              + " stopped:|^FAILED\\b|\\w FAILED$|Failed to execute script|EngineDeadError|errors"
              + " occurred!|Engine process failed to start|Failed with result|collect2:"
              + " error|linker command failed|error: [Cc]ommand .* failed|Command errored out|A"
              + " failure occurred in|dpkg: error processing|Sub-process \\S+"
              + " returned|##\\[error]Process completed|FullyQualifiedErrorId|CategoryInfo +:");

  private static final Pattern PROSE =
      Pattern.compile("(?:^|\\s)(?:I|I'm|I've|[Ww]e|[Mm]y|[Aa]nyone) [a-z]|^#+ ");

  /** Parts of the words above, which spare most lines the patterns. */
  private static final List<String> TELLING =
      List.of(
          ("rror,xception,fatal,fault,fail,abort,kill,exit,return,sig,dump,found,(),e:"
                  + " ,panic,illegal,denied,no such,no"
                  + " module,cancel,terminat,interrupt,died,crash,0xc0,violation,"
                  + "critical,cannot,recognized,undefined,double,smash,bug:,protection,stopped,"
                  + "*** no,not be inst,unmet,multiple def,bug at,cpu: ,says,saying,message")
              .split(",", -1));

  private static final int EXCEPTION_REACH = 5;
  private static final int REPEAT_REACH = 12;
  private static final int WRAPPER_REACH = 200;

  /** The other jobs of a parallel build go on printing after one has failed. */
  private static final int BUILD_REACH = 2000;

  /** From the least telling to the most. */
  private enum Kind {
    MENTION,
    WRAPPER,
    ENDING,
    LEVEL,
    ERROR,
    DIAGNOSTIC,
    CRASH,
    EXCEPTION
  }

  /** Only the last of many is quoted, since that costs a search for credentials. */
  private record Line(JoinedLine message, int start, int end, Kind kind) {}

  private @Nullable Line last;
  private boolean lastIsKnown;
  private long runsTo;
  private boolean inTraceback;

  /**
   * Returns whether the line states an error in so many words.
   *
   * @param soft whether it was logged as a warning or less
   * @param known whether it holds the message of a known failure, which need not call itself one
   */
  boolean read(JoinedLine message, LogLine line, boolean soft, boolean known) {
    String text = line.text();
    if (text.startsWith("File \"")
        || text.startsWith("frame #")
        || (text.startsWith("from ") && text.contains(" import "))) {
      return false;
    }
    Line found = classify(message, text, soft);
    if (known && (found == null || found.kind() == Kind.LEVEL)) {
      found = new Line(message, 0, text.length(), Kind.ERROR);
    }
    inTraceback = found == null && (inTraceback || text.startsWith("Traceback ("));
    if (found == null && !soft && !inTraceback && mayTell(text)) {
      found = find(TOLD, Kind.MENTION, message, text);
    }
    if (found == null) {
      return false;
    }
    Line weighed = new Line(message, found.start(), found.end(), weigh(found, line));
    if (!(lastIsKnown && addsNothing(weighed, known)) && replaces(weighed)) {
      last = weighed;
      lastIsKnown = known;
      runsTo = message.number();
    } else if (found.kind() == Kind.LEVEL && message.number() - runsTo < EXCEPTION_REACH) {
      // A logger puts its level before each line of one long exception.
      runsTo = message.number();
    }
    return !soft
        && (found.kind() == Kind.EXCEPTION
            || ERROR.matcher(text).find()
            || LEVEL.matcher(text).find()
            || text.contains("Assertion "));
  }

  Optional<Quote> quote(Secrets secrets) {
    return Optional.ofNullable(last)
        .map(line -> line.message().quote(line.start(), line.end(), secrets));
  }

  private @Nullable Line classify(JoinedLine message, String text, boolean soft) {
    Line found = inTraceback && !soft ? find(CLASS, Kind.EXCEPTION, message, text) : null;
    if (found != null || !mayTell(text)) {
      return found;
    }
    if (soft) {
      // A launcher may report its child's death at any level.
      found = find(CRASH, Kind.ENDING, message, text);
      return found != null ? found : find(ENDING, Kind.MENTION, message, text);
    }
    found = find(EXCEPTION, Kind.EXCEPTION, message, text);
    found = found != null ? found : find(DIAGNOSTIC, Kind.DIAGNOSTIC, message, text);
    found = found != null ? found : find(CRASH, Kind.CRASH, message, text);
    found = found != null ? found : find(ENDING, Kind.ENDING, message, text);
    found = found != null ? found : find(ERROR, Kind.ERROR, message, text);
    found = found != null ? found : find(FAILURE, Kind.ERROR, message, text);
    found = found != null ? found : find(LEVEL, Kind.LEVEL, message, text);
    return found != null ? found : find(WRAPPER, Kind.WRAPPER, message, text);
  }

  private static boolean mayTell(String text) {
    String lower = text.toLowerCase(Locale.ROOT);
    for (String part : TELLING) {
      if (lower.contains(part)) {
        return true;
      }
    }
    return false;
  }

  private static @Nullable Line find(Pattern pattern, Kind kind, JoinedLine message, String text) {
    Matcher match = pattern.matcher(text);
    return match.find() ? new Line(message, match.start(), match.end(), kind) : null;
  }

  private static Kind weigh(Line found, LogLine line) {
    String text = line.text();
    boolean opens = text.lastIndexOf(' ', found.start() - 1) < 0 && found.kind() != Kind.LEVEL;
    if (text.startsWith("# ")
        || text.equalsIgnoreCase("error:")
        || (found.start() == 0 && PROSE.matcher(text).lookingAt())) {
      return Kind.MENTION;
    }
    boolean announces = text.endsWith(" error:") || text.endsWith("?");
    if (!opens
        && (line.prose() || announces || PROSE.matcher(text).region(0, found.start()).find())) {
      return Kind.MENTION;
    }
    if (WRAPPER.matcher(text).find() || text.endsWith("(most recent call last):")) {
      return Kind.WRAPPER;
    }
    return found.kind() == Kind.EXCEPTION && ENDING.matcher(text).find()
        ? Kind.ENDING
        : found.kind();
  }

  /** A known message says more than a reporter's later words, and than its own further lines. */
  private boolean addsNothing(Line next, boolean known) {
    boolean sameFailure =
        known && next.kind() == Kind.ERROR && next.message().number() - runsTo < REPEAT_REACH;
    return next.kind() == Kind.MENTION
        || (sameFailure && last != null && last.kind() == Kind.ERROR);
  }

  /** A library says why it aborts, and Python then adds only that it did. */
  private boolean isAbortAfterError(Line next, long distance) {
    return last != null
        && last.kind() == Kind.ERROR
        && distance < EXCEPTION_REACH
        && next.message().text().contains("Python error: Aborted");
  }

  private boolean replaces(Line next) {
    if (last == null || last.kind() == Kind.MENTION) {
      return true;
    }
    long distance = next.message().number() - runsTo;
    if (last.kind() == Kind.DIAGNOSTIC && distance < BUILD_REACH) {
      return next.kind() == Kind.EXCEPTION || next.kind() == Kind.CRASH;
    }
    boolean runsOn = last.kind() == Kind.EXCEPTION && distance < EXCEPTION_REACH;
    boolean crashed = last.kind() == Kind.CRASH && distance < WRAPPER_REACH;
    return switch (next.kind()) {
      case MENTION -> false;
      case WRAPPER, ENDING -> distance >= WRAPPER_REACH || last.kind().compareTo(next.kind()) < 0;
      // An exception's own text may run on for some lines and speak of an error again.
      case LEVEL -> !runsOn && !crashed;
      case ERROR, DIAGNOSTIC -> !runsOn && !(crashed && distance < EXCEPTION_REACH);
      case CRASH -> !runsOn && !crashed && !isAbortAfterError(next, distance);
      case EXCEPTION -> true;
    };
  }
}
