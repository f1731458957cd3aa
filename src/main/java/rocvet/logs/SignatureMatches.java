package rocvet.logs;

import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rocvet.facts.Secrets;
import rocvet.logs.LogReading.Harmless;
import rocvet.logs.LogReading.Quote;
import rocvet.logs.Signature.Kind;
import rocvet.logs.SignatureTable.Choice;

/** Matches lines against the signatures and keeps one match of each, however often it recurs. */
final class SignatureMatches {
  /** A logger's level. The first on a line decides, since a warning may quote an exception. */
  private static final Pattern LEVEL =
      Pattern.compile(
          "(Warning\\b|\\bwarning:|\\bWARNING\\b|\\bINFO\\b|\\bDEBUG\\b|level=WARN|: [WI]"
              + " |^\\[?[WI]\\d{3,4} |^-- (?!Check)|\\bWARN]|^\\[[WID]] )"
              + "|Error\\b|\\berror\\b|\\bERROR\\b|Exception\\b|FATAL");

  private static final Pattern FALLBACK =
      Pattern.compile(
          "(?i)fall(?:ing|s)? ?back|defaulting ?to|disabling|skipping|ignoring|continuing"
              + "|attempt ?to ?recover");

  /** To go on without the GPU is the fault itself, and no way round it. */
  private static final Pattern CPU = Pattern.compile("(?i)cpu");

  /** Advice and denials name a fault that did not happen. */
  private static final Pattern HEDGE =
      Pattern.compile(
          "(?i)\\b(?:if|may|might|could|can|would|avoid\\w*|prevent\\w*|without|no|never|any)\\b(?!')[^.]{0,40}$");

  private static final int LEVEL_REACH = 500;

  private final SignatureTable table = SignatureTable.shipped();
  private final Map<String, Match> seen = new LinkedHashMap<>();
  private final LogFactsReader facts = new LogFactsReader();
  private final Secrets secrets = new Secrets();
  private final LastError lastError = new LastError();
  private boolean namesDrive;

  /**
   * A signature's first line.
   *
   * @param level the gravest in which it was reported
   * @param lastLine where it was last seen
   */
  record Match(Signature signature, Quote quote, LogLevel level, long lastLine) {
    boolean softened() {
      return level != LogLevel.PLAIN;
    }
  }

  /** How the program took a message, from the gravest to the lightest. */
  enum LogLevel {
    PLAIN,
    /** It logged a warning, or less, and went on. */
    WARNED,
    /** Its warning also says that it takes another way. */
    WORKED_AROUND
  }

  /** What the signatures made of a line. */
  private enum Found {
    NOTHING,
    MILD,
    FAILURE,
    HARMLESS
  }

  void read(List<LogLine> lines) {
    // The text that a signature has explained, which no later and more general one may match.
    BitSet claimed = new BitSet();
    boolean soft = false;
    for (int i = 0; i < lines.size(); i++) {
      LogLine line = lines.get(i);
      if (!line.echo()) {
        secrets.learn(line.text());
        JoinedLine message = new JoinedLine(lines, i);
        boolean inherited = soft && line.continues();
        List<Choice> choices = table.choicesFor(message.text());
        Found found = match(message, choices, claimed, inherited);
        soft = isSoft(line.text(), line.text().length(), inherited);
        // A line that is known to be mild is no error of unknown wording.
        if (found != Found.HARMLESS
            && lastError.read(message, line, soft, found == Found.FAILURE)
            && found != Found.MILD) {
          matchSubjects(message, choices);
        }
        facts.read(message);
        namesDrive = namesDrive || Windows.namesDrive(line.text());
      }
      claimed = claimed.get(line.text().length(), Math.max(line.text().length(), claimed.length()));
    }
  }

  private Found match(JoinedLine message, List<Choice> choices, BitSet claimed, boolean inherited) {
    Found found = Found.NOTHING;
    BitSet reserved = new BitSet();
    for (Choice choice : choices) {
      Signature signature = choice.signature();
      if (signature.kind() == Kind.SUBJECT) {
        continue;
      }
      Matcher match = choice.pattern().matcher(message.text());
      while (match.find()) {
        boolean own = match.start() < message.ownLength();
        if (signature.kind() == Kind.SIGN) {
          if (own) {
            record(signature, message, match, LogLevel.PLAIN);
          }
          break;
        }
        if (found == Found.NOTHING && signature.kind() == Kind.WARNING && signature.isPrinted()) {
          found = Found.MILD;
        }
        if (!own) {
          // It is matched in its own line's turn, and until then kept from more general signatures.
          reserved.set(match.start(), match.end());
        } else if (isFree(claimed, match) && isFree(reserved, match)) {
          claimed.set(match.start(), match.end());
          boolean opens = match.start() == 0 && message.mayOpenSentence();
          boolean soft = isSoft(message.text(), match.end(), inherited && !opens);
          if (!signature.isPrinted() && (soft || isHedged(message, match))) {
            continue;
          }
          boolean lighter = soft && signature.kind().isFatal();
          record(signature, message, match, lighter ? warning(message, match) : LogLevel.PLAIN);
          if (signature.kind() == Kind.HARMLESS) {
            found = Found.HARMLESS;
          } else {
            facts.readFailure(message, match.start(), match.end());
            found = found != Found.HARMLESS && !soft && signature.isSure() ? Found.FAILURE : found;
          }
        }
      }
    }
    return found;
  }

  /** The first subject that an error speaks of, and says the right thing about. */
  private void matchSubjects(JoinedLine message, List<Choice> choices) {
    for (Choice choice : choices) {
      MessagePattern predicate = choice.signature().predicate().orElse(null);
      if (predicate != null) {
        Matcher subject = choice.pattern().matcher(message.text());
        if (subject.find()
            && predicate.matcher(message.text()).find()
            && !FALLBACK.matcher(message.text()).find()) {
          // Only the latest can be near the last error.
          seen.remove(choice.signature().name());
          record(choice.signature(), message, subject, LogLevel.PLAIN);
          return;
        }
      }
    }
  }

  private static boolean isHedged(JoinedLine message, Matcher match) {
    return HEDGE.matcher(message.text()).region(0, match.start()).find();
  }

  private static boolean isFree(BitSet taken, Matcher match) {
    int next = taken.nextSetBit(match.start());
    return next < 0 || next >= match.end();
  }

  private static boolean isSoft(String text, int end, boolean inherited) {
    // MIOpen passes its compiler's errors on as warnings, and a script may echo a child's.
    if (text.lastIndexOf("fatal error:", end) >= 0 || text.lastIndexOf(" ERROR: ", end) >= 0) {
      return false;
    }
    if (inherited) {
      return text.lastIndexOf("rror:", end) < 0;
    }
    Matcher level = LEVEL.matcher(text).region(Math.max(0, end - LEVEL_REACH), end);
    return level.find() && level.group(1) != null;
  }

  private static LogLevel warning(JoinedLine message, Matcher match) {
    String rest = message.text().substring(match.end());
    return FALLBACK.matcher(rest).find() && !CPU.matcher(rest).find()
        ? LogLevel.WORKED_AROUND
        : LogLevel.WARNED;
  }

  private void record(Signature signature, JoinedLine message, Matcher match, LogLevel level) {
    Match first = seen.get(signature.name());
    long line = message.number();
    if (first == null || level.compareTo(first.level()) < 0) {
      Quote quote = message.quote(match.start(), match.end(), secrets);
      seen.put(signature.name(), new Match(signature, quote, level, line));
    } else if (line > first.lastLine()) {
      seen.put(signature.name(), new Match(signature, first.quote(), first.level(), line));
    }
  }

  /** Whether another match would add nothing. */
  boolean settled(Signature signature) {
    Match match = seen.get(signature.name());
    return match != null && !match.softened() && !signature.name().equals("exception");
  }

  Collection<Match> all() {
    return seen.values();
  }

  Optional<Match> named(String name) {
    return Optional.ofNullable(seen.get(name));
  }

  List<Harmless> harmless() {
    return seen.values().stream()
        .filter(match -> match.signature().kind() == Kind.HARMLESS)
        .map(match -> new Harmless(match.quote(), match.signature().meaning()))
        .toList();
  }

  Optional<Quote> lastError() {
    return lastError.quote(secrets);
  }

  LogFacts facts() {
    return facts.result(Windows.shownBy(seen.keySet(), namesDrive));
  }
}
