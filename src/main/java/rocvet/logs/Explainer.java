package rocvet.logs;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import rocvet.causes.CauseContext;
import rocvet.diagnosis.Catalog;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.facts.Facts;
import rocvet.facts.Gap;
import rocvet.facts.Secrets;
import rocvet.findings.Evidence;
import rocvet.findings.Finding;
import rocvet.findings.Severity;
import rocvet.findings.Verdict;
import rocvet.logs.Explanation.Explained;
import rocvet.logs.Explanation.RuledOut;
import rocvet.logs.Explanation.Status;
import rocvet.logs.LogReading.Candidate;
import rocvet.logs.LogReading.Quote;

/** Names the cause of a log, and checks it against a machine if there is one to ask. */
public final class Explainer {
  private final LogReading reading;
  private final IgnoredCauses ignored;
  private final GeneralAdvice advice;
  private final String pythonOption;
  private final String check;
  private final List<Explained> found = new ArrayList<>();
  private final List<RuledOut> ruledOut = new ArrayList<>();
  private final List<Gap> unknown = new ArrayList<>();
  private final Set<Quote> weakened = new HashSet<>();
  private boolean silenced;

  private Explainer(
      LogReading reading, IgnoredCauses ignored, String pythonOption, Optional<String> check) {
    this.check = check.orElse("rocvet check" + pythonOption);
    this.pythonOption = pythonOption;
    this.reading = reading;
    this.ignored = ignored;
    this.advice = new GeneralAdvice(reading.facts(), pythonOption);
  }

  /** With no diagnosis, the log is from elsewhere and every finding is only possible. */
  public static Explanation explain(
      LogReading reading, Optional<Diagnosis> machine, IgnoredCauses ignored) {
    return explain(reading, machine, ignored, Optional.empty());
  }

  /** The last is the command that checks the set-up, if the user's options say which that is. */
  public static Explanation explain(
      LogReading reading,
      Optional<Diagnosis> machine,
      IgnoredCauses ignored,
      Optional<String> check) {
    if (reading.facts().windows()) {
      // Whatever this Linux shows, the program did not run on it.
      return new Explainer(reading, ignored, "", check).run(Optional.empty());
    }
    LogReading read =
        machine.filter(here -> isAmd(here.facts())).isPresent() ? reading.fromAmd() : reading;
    String python =
        machine
            .map(here -> new CauseContext(here.facts(), here.prediction()).pythonOption())
            .orElse("");
    return new Explainer(read, ignored, python, check).run(machine);
  }

  private static boolean isAmd(Facts facts) {
    return facts.stack().isPresent()
        || !facts.assumed().isEmpty()
        || (!facts.hardware().gpus().isEmpty() && !facts.hardware().nvidia());
  }

  private Explanation run(Optional<Diagnosis> diagnosis) {
    Optional<CrossCheck> machine = diagnosis.map(here -> new CrossCheck(here, reading, advice));
    for (Candidate candidate : reading.all()) {
      switch (machine.map(here -> here.judge(candidate)).orElse(CrossCheck.NOT_ASKED)) {
        case CrossCheck.Shown(List<Finding> findings) ->
            findings.forEach(
                finding -> add(candidate, finding, Status.CONFIRMED, Optional.empty()));
        case CrossCheck.Open(Optional<String> why) -> addUnchecked(candidate, why);
        case CrossCheck.Refuted(String reason) -> {
          ruledOut.add(
              new RuledOut(candidate.cause(), candidate.quote(), candidate.meaning(), reason));
          if (reading.leads(candidate)) {
            weakened.add(candidate.quote());
          }
        }
      }
    }
    if (reading.onAmd().isEmpty()) {
      reading.crash().ifPresent(line -> machine.ifPresent(here -> addBehind(line, here)));
    }
    boolean unplaced = reading.candidates().isEmpty() && !reading.onAmd().isEmpty();
    if (unplaced) {
      noteIfAmd(reading.onAmd().getFirst());
    }
    List<Explained> findings =
        found.stream()
            .filter(this::addsSomething)
            .sorted(order())
            .limit(CauseRanking.SHOWN)
            .toList();
    if (!reading.candidates().isEmpty()) {
      machine.ifPresent(here -> unknown.addAll(here.limits()));
    }
    if (reading.cutShort()) {
      unknown.add(Gap.minor("the end of the log", "its gzip data ends early", null));
    }
    Verdict verdict = unplaced ? Verdict.UNKNOWN : verdict(findings);
    if (verdict == Verdict.UNKNOWN) {
      unknown.addFirst(whyUnknown());
    }
    return new Explanation(reading, verdict, findings, List.copyOf(ruledOut), List.copyOf(unknown));
  }

  /** Any program can crash, so only a fault that the machine has is named for that. */
  private void addBehind(Quote crash, CrossCheck machine) {
    for (Finding fault : machine.failingKernels()) {
      Candidate line = new Candidate(Catalog.of(fault), Severity.ERROR, crash, LogReading.CRASHED);
      add(line, fault, Status.CONFIRMED, Optional.empty());
    }
  }

  /** A GPU that the log names is enough to tell whether it has a number format. */
  private void addUnchecked(Candidate candidate, Optional<String> why) {
    LogFacts log = reading.facts();
    Optional<Evidence> proof =
        candidate.cause() == Catalog.DTYPE_UNSUPPORTED
            ? MissingFormat.onGpus(
                candidate.quote().text(),
                log.targets().isEmpty() ? log.byProduct() : log.targets(),
                "the log's GPU")
            : Optional.empty();
    if (proof.isPresent()) {
      add(candidate, advice.finding(candidate, proof.get()), Status.CONFIRMED, Optional.empty());
    } else {
      add(candidate, advice.finding(candidate), Status.POSSIBLE, why);
    }
  }

  /** NVIDIA's GPUs give the same message, so it is no more than a note. */
  private void noteIfAmd(Candidate candidate) {
    Candidate note =
        new Candidate(candidate.cause(), Severity.NOTE, candidate.quote(), candidate.meaning());
    add(
        note,
        advice.finding(note),
        Status.POSSIBLE,
        Optional.of("this is true only if the log is from an AMD GPU"));
  }

  private void add(Candidate candidate, Finding finding, Status status, Optional<String> doubt) {
    if (ignored.silences(finding)) {
      silenced = true;
      return;
    }
    Quote quote = candidate.quote();
    Evidence line = new Evidence(quote.text(), "line " + quote.line() + " of the log");
    // The log shows how bad it was, where the machine could only predict it.
    Finding told =
        finding
            .withSeverity(candidate.severity())
            .withEvidence(
                Stream.concat(
                        Stream.of(line), finding.evidence().stream().map(Explainer::withoutSecrets))
                    .toList());
    if (found.stream().noneMatch(each -> each.status() == status && same(each.finding(), told))) {
      found.add(new Explained(told, status, quote, candidate.meaning(), doubt));
    }
  }

  private static Evidence withoutSecrets(Evidence evidence) {
    return new Evidence(Secrets.cut(evidence.fact()), evidence.source(), evidence.needsSource());
  }

  private static boolean same(Finding one, Finding other) {
    return one.id().equals(other.id())
        && one.gpus().equals(other.gpus())
        && Objects.equals(one.pkg(), other.pkg());
  }

  /** A guess is spent once it is confirmed, and an umbrella once its line has an exact cause. */
  private boolean addsSomething(Explained guess) {
    Catalog cause = Catalog.of(guess.finding());
    return guess.isConfirmed()
        || found.stream()
            .filter(Explained::isConfirmed)
            .noneMatch(
                sure ->
                    cause.is(sure.finding())
                        || (CrossCheck.isUmbrella(cause) && sure.quote().equals(guess.quote())));
  }

  /** The lines keep their rank, so that a confirmed warning never passes the fatal line. */
  private Comparator<Explained> order() {
    List<Quote> lines = reading.all().stream().map(Candidate::quote).distinct().toList();
    return Comparator.comparing((Explained each) -> each.finding().severity())
        .thenComparing(each -> isWeakened(each.quote()))
        .thenComparingInt(each -> lines.indexOf(each.quote()))
        .thenComparing(Explained::status);
  }

  /** Whether the line's likeliest cause is ruled out, and no other is confirmed. */
  private boolean isWeakened(Quote line) {
    return weakened.contains(line)
        && found.stream().noneMatch(each -> each.isConfirmed() && each.quote().equals(line));
  }

  private Verdict verdict(List<Explained> findings) {
    if (findings.stream().anyMatch(Explained::isFault)) {
      return Verdict.BROKEN;
    }
    boolean accounted = !reading.harmless().isEmpty() || !findings.isEmpty();
    boolean quiet = reading.lastError().isEmpty() && ruledOut.isEmpty() && !reading.cutShort();
    return silenced || (accounted && quiet) ? Verdict.OK : Verdict.UNKNOWN;
  }

  private Gap whyUnknown() {
    String what = Explanation.THE_CAUSE;
    if (reading.empty()) {
      return Gap.decisive(
          what,
          "the log is empty. Errors go to stderr, so add 2>&1 to your program's command",
          null);
    }
    if (!ruledOut.isEmpty()) {
      return Gap.decisive(
          what,
          "this machine has none of the problems that fit the log, so it may be fixed already. If"
              + " the log is from another environment, name that with --python. If it is from"
              + " another machine, add --log-only",
          null);
    }
    if (reading.candidates().isEmpty() && !reading.onAmd().isEmpty()) {
      return Gap.decisive(
          what,
          "nothing shows that the log is from an AMD GPU. If it is, name the GPU with --gfx",
          null);
    }
    if (reading.foreign().isPresent()) {
      return Gap.decisive(
          what,
          "the log is from a machine whose GPU is not AMD's, so ask the program's authors",
          "line " + reading.foreign().get().line() + " of the log");
    }
    if (reading.facts().windows()) {
      return Gap.decisive(
          what,
          "the log is from Windows, and shows no known fault of an AMD set-up. Ask the program's"
              + " authors",
          null);
    }
    if (reading.crash().isPresent()) {
      return Gap.decisive(
              what,
              "the program crashed and did not say why. `python -X faulthandler` shows where. To"
                  + " see if your GPU runs other code, run",
              null)
          .tryInstead("rocvet test" + pythonOption);
    }
    return Gap.decisive(
            what,
            reading.lastError().isPresent()
                ? "this error is not a known problem of an AMD set-up. To check your set-up, run"
                : "no known error in this log. To check your set-up, run",
            null)
        .tryInstead(check);
  }
}
