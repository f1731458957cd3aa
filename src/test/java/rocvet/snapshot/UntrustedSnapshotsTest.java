package rocvet.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import rocvet.commands.check.CheckJson;
import rocvet.commands.report.Report;
import rocvet.commands.report.ReportHtml;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.facts.Gap;
import rocvet.findings.Finding;
import rocvet.findings.Severity;
import rocvet.output.Json;
import rocvet.testing.Slow;

/** A snapshot is someone else's input. */
@Slow
class UntrustedSnapshotsTest {
  private static final Pattern PAYLOAD = Pattern.compile("\\$\\(([^)]*)\\)!");
  private static final Pattern QUOTED =
      Pattern.compile("\\\\.|\\$'(?:[^'\\\\]|\\\\.)*+'|'[^']*+'|(?<=^| )#.*");
  private static final Pattern IN_PROSE = Pattern.compile("`([^`]*)`");

  private final Random random = new Random(1);
  private final Map<String, Boolean> takesAnyText = new HashMap<>();
  private final Map<String, String> problems = new TreeMap<>();

  @Test
  void aMissingKeyIsNeverAFault() {
    var alarms = new TreeSet<String>();
    Fixtures.sound()
        .forEach(
            (name, machine) -> {
              var snapshot = Fixtures.taken(machine);
              assertThat(loud(snapshot)).as(name).isEmpty();
              var mutants = new SnapshotMutations(Snapshots.line(snapshot));
              for (var spot : mutants.spots()) {
                // The keys of these objects are data: a variable that is left out is unset.
                if (!spot.path()
                    .matches(".*\\.(values|folders|packages|libraries|sdks)\\.([^.]*|/.*)")) {
                  loud(mutants.with(List.of(spot), List.of(SnapshotMutations.GONE)))
                      .forEach(id -> alarms.add(name + ": " + spot.path() + ": " + id));
                }
              }
            });
    assertThat(alarms).isEmpty();
  }

  @Test
  void noValueCrashesACauseOrEscapesItsQuotes() {
    Fixtures.all().values().forEach(machine -> shake(Snapshots.line(Fixtures.taken(machine)), 20));
    assertThat(problems).isEmpty();
  }

  private void shake(String json, int rounds) {
    var mutants = new SnapshotMutations(json);
    var spots = mutants.spots().stream().filter(spot -> spot.original() != null).toList();
    var texts =
        spots.stream()
            .filter(spot -> spot.original() instanceof String && isFree(mutants, spot))
            .toList();
    for (int round = 0; round < rounds; round++) {
      if (round % 4 == 0) {
        judge(
            mutants,
            texts.stream().filter(_ -> random.nextInt(5) < 2).toList(),
            UntrustedSnapshotsTest::hostile,
            round == 0);
      } else {
        var some = Stream.generate(() -> spots.get(random.nextInt(spots.size()))).limit(5).toList();
        judge(mutants, some, this::odd, round % 4 == 1);
      }
    }
  }

  private boolean isFree(SnapshotMutations mutants, SnapshotMutations.Spot spot) {
    return takesAnyText.computeIfAbsent(
        spot.path(),
        _ ->
            mutants.with(List.of(spot), List.of(hostile(spot))).facts().gaps().stream()
                .noneMatch(gap -> gap.what().startsWith("facts")));
  }

  private void judge(
      SnapshotMutations mutants,
      List<SnapshotMutations.Spot> spots,
      Function<SnapshotMutations.Spot, Object> change,
      boolean render) {
    var values = spots.stream().map(change).toList();
    var snapshot = mutants.with(spots, values);
    try {
      var diagnosis = Diagnosis.of(snapshot.facts(), IgnoredCauses.NOTHING);
      for (var command : commands(diagnosis)) {
        PAYLOAD
            .matcher(QUOTED.matcher(command).replaceAll(""))
            .results()
            .forEach(bare -> problems.put(bare.group(1) + " is unquoted", command));
      }
      if (render) {
        var out = new PrintWriter(Writer.nullWriter());
        ReportHtml.write(out, new Report(snapshot, diagnosis, List.of()));
        Json.print(out, json -> CheckJson.write(json, diagnosis));
        assertThat(Differences.key(snapshot)).isNotEmpty();
      }
    } catch (RuntimeException e) {
      var frames =
          Stream.of(e.getStackTrace())
              .filter(each -> each.getClassName().startsWith("rocvet."))
              .limit(2)
              .toList();
      problems.put(
          e.getClass().getSimpleName() + " at " + frames,
          spots.stream().map(SnapshotMutations.Spot::path).toList() + " = " + values);
    }
  }

  private static Object hostile(SnapshotMutations.Spot spot) {
    return spot.original() + "$(" + spot.path().replace('/', '_') + ")!";
  }

  private Object odd(SnapshotMutations.Spot spot) {
    List<Object> choices =
        switch (spot.original()) {
          case String _ -> Arrays.asList("", "/", "x", "\0", "[", "gfx1", null);
          case Long _ -> Arrays.asList(0L, 1L, 999_999_999L, Long.MAX_VALUE, null);
          case Boolean truth -> List.of(!truth);
          case List<?> list ->
              List.of(List.of(), Stream.concat(list.stream(), list.stream()).toList());
          default -> Arrays.asList(Map.of(), null);
        };
    return choices.get(random.nextInt(choices.size()));
  }

  private static List<String> commands(Diagnosis diagnosis) {
    var commands =
        new ArrayList<>(
            diagnosis.unknown().stream().map(Gap::command).filter(Objects::nonNull).toList());
    diagnosis.outcomes().values().stream()
        .flatMap(outcome -> outcome.findings().stream())
        .flatMap(finding -> finding.remedies().stream())
        .forEach(
            remedy -> {
              commands.addAll(remedy.commands());
              IN_PROSE
                  .matcher(remedy.text())
                  .results()
                  .forEach(match -> commands.add(match.group(1)));
            });
    return commands;
  }

  private static List<String> loud(Snapshot snapshot) {
    return snapshot.diagnose(IgnoredCauses.NOTHING).findings().stream()
        .filter(finding -> finding.severity() != Severity.NOTE)
        .map(Finding::id)
        .toList();
  }
}
