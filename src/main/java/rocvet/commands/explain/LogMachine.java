package rocvet.commands.explain;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import rocvet.cli.Invocation;
import rocvet.cli.PasteOption;
import rocvet.cli.SnapshotOptions;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.facts.Facts;
import rocvet.facts.Gap;
import rocvet.facts.TargetId;
import rocvet.findings.Area;
import rocvet.logs.Explainer;
import rocvet.logs.Explanation;
import rocvet.logs.LogReading;
import rocvet.pastes.Paste;
import rocvet.pastes.PasteExplainer;
import rocvet.snapshot.NoSnapshotException;
import rocvet.snapshot.Snapshot;
import rocvet.snapshot.Snapshots;
import rocvet.survey.Survey;
import rocvet.text.BadInputException;

/**
 * Chooses the machine that a log is held against: the one that the options name, or else the one
 * that the text itself describes, or else this one.
 */
final class LogMachine {
  private static final List<String> NAMING_THIS_ONE = List.of("--python", "--pid");

  private final Invocation call;
  private final IgnoredCauses ignored;
  private final Survey.Request request;
  private final boolean someoneElses;
  private Optional<Facts> surveyed = Optional.empty();
  private Optional<Snapshot> snapshot = Optional.empty();
  private Optional<Paste> given = Optional.empty();
  private boolean reported;

  /**
   * Reads what --from names, so that a wrong option is refused before the log is waited for.
   *
   * @param reply whether the answer is for someone else, whose machine this one says nothing about
   */
  LogMachine(Invocation call, boolean reply) {
    this.call = call;
    someoneElses = reply || call.has("--log-only");
    ignored = call.ignored();
    request = call.request();
    try {
      snapshot = SnapshotOptions.from(call);
    } catch (NoSnapshotException e) {
      given = Optional.of(PasteOption.read(call, e));
    }
  }

  /** The one that --from names, or that {@link #explain} has found in the text. */
  Optional<Snapshot> snapshot() {
    return snapshot;
  }

  /** Whether {@link #explain} has answered for a machine that is not the one to type on. */
  boolean isAnother() {
    return snapshot.isPresent() || given.isPresent() || reported;
  }

  /** Those that {@link #explain} went by, unless it had only the text. */
  Optional<Facts> facts() {
    return snapshot.map(Snapshot::facts).or(() -> surveyed);
  }

  Explanation explain(LogInput log) {
    LogReading reading = log.reading();
    if (given.isPresent()) {
      return PasteExplainer.explain(given.get(), reading, ignored);
    }
    if (snapshot.isPresent()) {
      return bySnapshot(snapshot.get(), reading);
    }
    // A wrong --python is an error even where the log gives nothing to check.
    if (!call.has("--log-only") && NAMING_THIS_ONE.stream().anyMatch(call::has)) {
      return byFacts(Optional.of(survey(reading)), reading);
    }
    long line = Snapshots.lineIn(log.text());
    return line == 0 ? byText(log) : byOwnSnapshot(log, line);
  }

  private Explanation byOwnSnapshot(LogInput log, long line) {
    LogReading reading = log.withoutReport(line);
    Snapshot found;
    try {
      found = Snapshots.parse(log.text().getBytes(StandardCharsets.UTF_8));
    } catch (BadInputException e) {
      reported = true;
      Explanation rest =
          PasteExplainer.explain(Paste.read(log.text(), request.assumed()), reading, ignored);
      Gap lost =
          Gap.minor(
              "the snapshot", String.valueOf(e.getMessage()), "line " + line + " of the text");
      List<Gap> gaps = Stream.concat(rest.unknown().stream(), Stream.of(lost)).toList();
      return new Explanation(
          rest.reading(), rest.verdict(), rest.findings(), rest.ruledOut(), gaps);
    }
    Snapshot own = request.assumed().isEmpty() ? found : found.assuming(request.assumed());
    snapshot = Optional.of(own);
    return PasteExplainer.withErrorsOf(own.diagnose(ignored), line, bySnapshot(own, reading));
  }

  private Explanation byText(LogInput log) {
    LogReading reading = log.reading();
    Paste paste = Paste.read(log.text(), request.assumed());
    reported = paste.isReport();
    boolean elsewhere = someoneElses || reported;
    boolean toCheck = !reading.onAmd().isEmpty() || reading.crash().isPresent();
    if (!paste.describesMachine()) {
      boolean ask = !elsewhere && (toCheck || call.has("--gfx"));
      return byFacts(ask ? Optional.of(survey(reading)) : Optional.empty(), reading);
    }
    Explanation byPaste = PasteExplainer.explain(paste, reading, ignored);
    if (elsewhere || !toCheck) {
      return byPaste;
    }
    // A program's own output, with this very torch and GPU in its banner, has just been piped in.
    Facts here = survey(reading);
    return paste.fits(here) ? byFacts(Optional.of(here), reading) : byPaste;
  }

  private Explanation bySnapshot(Snapshot other, LogReading reading) {
    Diagnosis diagnosis = other.diagnose(IgnoredCauses.NOTHING);
    return ImageAdvice.apply(
        Explainer.explain(on(other.facts().assumed(), reading), Optional.of(diagnosis), ignored),
        diagnosis);
  }

  private Explanation byFacts(Optional<Facts> here, LogReading reading) {
    return Explainer.explain(
        on(request.assumed(), reading),
        here.map(facts -> Diagnosis.of(facts, IgnoredCauses.NOTHING)),
        ignored,
        Optional.of(call.checkCommand()));
  }

  private static LogReading on(List<TargetId> assumed, LogReading reading) {
    return assumed.isEmpty() ? reading : reading.fromAmd();
  }

  private Facts survey(LogReading reading) {
    boolean aboutBuilds =
        reading.onAmd().stream()
            .anyMatch(each -> each.cause().area() == Area.BUILD && each.cause().rule().isPresent());
    Facts facts = call.survey(aboutBuilds ? request.forBuilds() : request);
    surveyed = Optional.of(facts);
    return facts;
  }
}
