package rocvet.logs;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import rocvet.diagnosis.Catalog;
import rocvet.diagnosis.CausePage;
import rocvet.findings.Severity;
import rocvet.logs.LogReading.Candidate;
import rocvet.logs.LogReading.Quote;
import rocvet.logs.Signature.Kind;
import rocvet.logs.Signature.Lead;
import rocvet.logs.SignatureMatches.LogLevel;
import rocvet.logs.SignatureMatches.Match;

/** Orders the causes that a log's messages point to, in the light of all else that it shows. */
final class CauseRanking {
  static final int SHOWN = 5;
  private static final int NEAR = 40;

  private final List<Candidate> candidates;
  private final Optional<Quote> foreign;
  private final long carriedOnAt;

  /** The GPU is taken for AMD's if the log shows that, or if it is assumed and not contradicted. */
  CauseRanking(SignatureMatches found, LogFacts facts, boolean assumeAmd) {
    Set<String> signs = LogSigns.of(found, facts);
    carriedOnAt = found.named("carried-on").map(Match::lastLine).orElse(0L);
    foreign = otherMake(found, signs).map(Match::quote);
    // Whoever fills in a form about their machine says so if its GPU is AMD's.
    boolean ours =
        foreign.isEmpty() && (assumeAmd || signs.contains("amd") || !signs.contains("bug-form"));
    if (assumeAmd && !signs.contains("cuda-torch")) {
      signs.add("amd");
    }
    List<Match> faults = new ArrayList<>();
    for (Match match : found.all()) {
      if (ours && counts(match, signs)) {
        faults.add(match);
      }
    }
    boolean exact =
        faults.stream()
            .anyMatch(
                fault ->
                    severity(fault) == Severity.ERROR && !isSubject(fault) && !isSymptom(fault));
    long lastError = found.lastError().map(Quote::line).orElse(0L);
    faults.removeIf(
        fault ->
            isSubject(fault) && (exact || survived(fault) || fault.lastLine() + NEAR < lastError));
    boolean explained =
        faults.stream()
            .anyMatch(
                fault -> !isSymptom(fault) && !survived(fault) && severity(fault) != Severity.NOTE);
    faults.removeIf(fault -> isSymptom(fault) && (explained || survived(fault)));
    // Of equals the first leads, since what follows an error is mostly its consequence.
    faults.sort(
        Comparator.comparing(this::severity)
            .thenComparing(this::survived)
            .thenComparing(match -> match.signature().kind())
            .thenComparingLong(match -> match.quote().line()));
    Map<Catalog, Candidate> byCause = new LinkedHashMap<>();
    for (Match fault : faults) {
      for (Catalog cause : causesOf(fault.signature(), signs)) {
        byCause.putIfAbsent(
            cause,
            new Candidate(cause, severity(fault), fault.quote(), fault.signature().meaning()));
      }
    }
    candidates = List.copyOf(byCause.values());
  }

  List<Candidate> all() {
    return candidates;
  }

  /** The line that shows only another make of GPU. Such a log gets no finding. */
  Optional<Quote> foreign() {
    return foreign;
  }

  /**
   * A GPU that is seen at work outweighs one that is only named, as a Ryzen's graphics often is.
   */
  private static Optional<Match> otherMake(SignatureMatches found, Set<String> signs) {
    Optional<Match> inUse =
        found
            .named("other-make-in-use")
            .or(() -> found.named("gpu-usable").filter(_ -> signs.contains("cuda-torch")));
    if (!signs.contains("amd")) {
      return found.named("other-make").or(() -> inUse);
    }
    return inUse.filter(
        _ -> Stream.of("rocm-torch", "zluda", "amd-in-use").noneMatch(signs::contains));
  }

  /** On Windows, those that it can have; but a message that only Linux prints keeps its own. */
  private static List<Catalog> causesOf(Signature signature, Set<String> signs) {
    List<Catalog> causes =
        signature.causes().stream()
            .filter(lead -> lead.when().holds(signs))
            .map(Lead::cause)
            .toList();
    if (!signs.contains("windows")) {
      return causes;
    }
    List<Catalog> there =
        causes.stream().filter(cause -> !CausePage.of(cause).windowsRemedies().isEmpty()).toList();
    return there.isEmpty() ? causes : there;
  }

  /** A vague message that the program itself took lightly says nothing. */
  private static boolean counts(Match match, Set<String> signs) {
    Signature signature = match.signature();
    return !signature.causes().isEmpty()
        && signature.needs().holds(signs)
        && !((signature.kind() == Kind.VAGUE || isSymptom(match)) && match.softened());
  }

  private static boolean isSubject(Match match) {
    return match.signature().kind() == Kind.SUBJECT;
  }

  private static boolean isSymptom(Match match) {
    return match.signature().kind() == Kind.SYMPTOM;
  }

  private boolean survived(Match match) {
    return match.lastLine() < carriedOnAt;
  }

  private Severity severity(Match match) {
    Kind kind = match.signature().kind();
    if (kind == Kind.HINT
        || match.level() == LogLevel.WORKED_AROUND
        || (match.softened() && survived(match))) {
      return Severity.NOTE;
    }
    return kind.isFatal() && !match.softened() ? Severity.ERROR : Severity.WARNING;
  }
}
