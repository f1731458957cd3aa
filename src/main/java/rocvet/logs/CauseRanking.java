package rocvet.logs;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import rocvet.diagnosis.Catalog;
import rocvet.facts.Variables;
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
  private static final Set<String> INTEGRATED =
      Set.of("gfx902", "gfx909", "gfx90c", "gfx1033", "gfx1035", "gfx1036", "gfx1037", "gfx1103");

  private final List<Candidate> candidates;
  private final Optional<Quote> foreign;
  private final long carriedOnAt;

  /** The GPU is taken for AMD's if the log shows that, or if it is assumed and not contradicted. */
  CauseRanking(SignatureMatches found, LogFacts facts, boolean assumeAmd) {
    Set<String> signs = signs(found, facts);
    carriedOnAt = found.named("carried-on").map(Match::lastLine).orElse(0L);
    foreign =
        found
            .named("other-make")
            .or(() -> found.named("gpu-usable").filter(_ -> signs.contains("cuda-torch")))
            .filter(_ -> !signs.contains("amd"))
            .map(Match::quote);
    if (assumeAmd && !signs.contains("cuda-torch")) {
      signs.add("amd");
    }
    List<Match> faults = new ArrayList<>();
    for (Match match : found.all()) {
      if (foreign.isEmpty() && counts(match, signs)) {
        faults.add(match);
      }
    }
    boolean exact =
        faults.stream().anyMatch(fault -> severity(fault) == Severity.ERROR && !isSubject(fault));
    long lastError = found.lastError().map(Quote::line).orElse(0L);
    faults.removeIf(
        fault ->
            isSubject(fault) && (exact || survived(fault) || fault.lastLine() + NEAR < lastError));
    // Of equals the first leads, since what follows an error is mostly its consequence.
    faults.sort(
        Comparator.comparing(this::severity)
            .thenComparing(this::survived)
            .thenComparing(match -> match.signature().kind())
            .thenComparingLong(match -> match.quote().line()));
    Map<Catalog, Candidate> byCause = new LinkedHashMap<>();
    for (Match fault : faults) {
      for (Lead lead : fault.signature().causes()) {
        if (lead.when().holds(signs)) {
          byCause.putIfAbsent(
              lead.cause(),
              new Candidate(
                  lead.cause(), severity(fault), fault.quote(), fault.signature().meaning()));
        }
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

  /** A vague message that the program itself took lightly says nothing. */
  private static boolean counts(Match match, Set<String> signs) {
    Signature signature = match.signature();
    return !signature.causes().isEmpty()
        && signature.needs().holds(signs)
        && !(signature.kind() == Kind.VAGUE && match.softened());
  }

  private static boolean isSubject(Match match) {
    return match.signature().kind() == Kind.SUBJECT;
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

  /** The names of the signatures seen, and the signs that follow from the facts. */
  private static Set<String> signs(SignatureMatches found, LogFacts facts) {
    Set<String> signs = new HashSet<>();
    for (Match match : found.all()) {
      signs.add(match.signature().name());
    }
    facts.backend().ifPresent(backend -> signs.add(backend + "-torch"));
    if (signs.contains("rocm-torch") || !facts.targets().isEmpty()) {
      signs.add("amd");
    }
    if (facts.targets().stream().anyMatch(target -> INTEGRATED.contains(target.toString()))) {
      signs.add("igpu");
      if (facts.targets().stream().anyMatch(target -> !INTEGRATED.contains(target.toString()))) {
        signs.add("igpu-and-card");
      }
    }
    Map<String, String> variables = facts.variables();
    String override = variables.get(Variables.OVERRIDE);
    // A script that echoes an unset variable prints it as empty.
    if (override != null && !override.isEmpty() && !override.startsWith("$")) {
      signs.add(override.matches("\\d+\\.\\d+\\.\\d+[,;.)]?") ? "override" : "bad-override");
    }
    if (variables.containsKey(Variables.ROCR_VISIBLE)
        && (variables.containsKey("HIP_VISIBLE_DEVICES")
            || variables.containsKey("CUDA_VISIBLE_DEVICES"))) {
      signs.add("stacked-masks");
    }
    return signs;
  }
}
