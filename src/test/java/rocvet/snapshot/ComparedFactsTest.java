package rocvet.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import rocvet.commands.check.FactsText;
import rocvet.commands.check.GpuLines;
import rocvet.commands.check.StatusLines;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.output.Screen;
import rocvet.output.Style;
import rocvet.snapshot.SnapshotMutations.Spot;
import rocvet.testing.Slow;
import rocvet.text.BadInputException;

/** Changes each key of a snapshot in turn, and sees whether diff and {@code check -v} notice. */
@Slow
class ComparedFactsTest {
  private static final Path NOISE = Path.of("src/test/resources/rocvet/diff-noise.txt");
  private static final Path UNSHOWN = Path.of("src/test/resources/rocvet/diff-only.txt");
  private static final Pattern NUMBER = Pattern.compile("\\d+");

  private static final Set<String> KEYS = new TreeSet<>();
  private static final Set<String> COMPARED = new TreeSet<>();
  private static final Set<String> SHOWN = new TreeSet<>();

  @BeforeAll
  static void changeEachKey() throws ReflectiveOperationException {
    var rounds = new ArrayList<SnapshotMutations>();
    for (int round = 0; round < 3; round++) {
      var full = FullSnapshot.of(round);
      // Assumed GPUs hide the machine's own.
      var json = Snapshots.line(round == 0 ? full.assuming(List.of()) : full);
      rounds.add(
          new SnapshotMutations(json.replace("\"redacted\":true", "\"redacted\":false"), true));
    }
    // Every flag is true in the first round, and false in the second.
    for (var round : rounds.subList(0, 2)) {
      var before = round.with(List.of(), List.of());
      var text = verbose(before);
      int places = places(before);
      for (var spot : round.spots()) {
        if (spot.original() instanceof Map || spot.original() instanceof List) {
          continue;
        }
        var key = key(spot);
        KEYS.add(key);
        for (var value : SHOWN.contains(key) ? List.of() : otherValues(spot, rounds)) {
          changed(round, spot, value)
              .filter(after -> differ(before, after))
              // A value that the format refuses can cost a whole record, and so its other keys.
              .filter(after -> places(after) == places)
              .ifPresent(
                  after -> {
                    COMPARED.add(key);
                    if (!verbose(after).equals(text)) {
                      SHOWN.add(key);
                    }
                  });
        }
      }
    }
  }

  @Test
  void diffComparesEachKeyThatIsNotListedAsNoise() throws IOException {
    assertListed(KEYS, COMPARED, NOISE);
  }

  @Test
  void verboseShowsWhatDiffCompares() throws IOException {
    assertListed(COMPARED, SHOWN, UNSHOWN);
  }

  /** Names only the keys at fault, since the lists run to hundreds. */
  private static void assertListed(Set<String> all, Set<String> covered, Path file)
      throws IOException {
    var rest = all.stream().filter(key -> !covered.contains(key)).toList();
    var listed = listed(file);
    assertThat(rest.stream().filter(key -> !listed.contains(key)))
        .as("each key needs a row in ComparedFacts.details, or else a reason in %s", file)
        .isEmpty();
    assertThat(listed.stream().filter(key -> !rest.contains(key)))
        .as("these keys have a row or are gone, so take them out of %s", file)
        .isEmpty();
    assertThat(listed).doesNotHaveDuplicates();
  }

  /** The keys of a dictionary are data, and the sample spells them like 12v. */
  private static String key(Spot spot) {
    return spot.path().replaceAll("\\.\\d+v", "{}").replace("[]", "").replace("snapshot.", "");
  }

  /** Null, a value of its own kind, and an enum's other constants. */
  private static List<Object> otherValues(Spot spot, List<SnapshotMutations> rounds) {
    var values = new ArrayList<Object>();
    values.add(
        switch (spot.original()) {
          case Long number -> number * 2 + 1;
          case Boolean flag -> !flag;
          default ->
              NUMBER
                  .matcher(spot.original().toString())
                  .replaceFirst(
                      digits ->
                          digits.group().substring(0, digits.group().length() - 1)
                              + (digits.group().endsWith("0") ? 1 : 0));
        });
    rounds.stream()
        .flatMap(round -> round.spots().stream())
        .filter(other -> other.path().equals(spot.path()))
        .forEach(other -> values.add(other.original()));
    values.add(null);
    return values.stream().distinct().filter(value -> !spot.original().equals(value)).toList();
  }

  private static Optional<Snapshot> changed(SnapshotMutations round, Spot spot, Object value) {
    try {
      return Optional.of(round.with(List.of(spot), Collections.singletonList(value)));
    } catch (BadInputException refused) {
      return Optional.empty();
    }
  }

  private static int places(Snapshot snapshot) {
    return new SnapshotMutations(Snapshots.line(snapshot), true).spots().size();
  }

  /** A finding of check does not count, since it shows a fact only where that is a fault. */
  private static boolean differ(Snapshot before, Snapshot after) {
    return Differences.between(before, after).stream()
        .anyMatch(
            each -> each.topic() != Difference.Topic.FINDINGS || each.subject().startsWith("test"));
  }

  private static String verbose(Snapshot snapshot) {
    var text = new StringWriter();
    var screen = new Screen(new PrintWriter(text), Style.PLAIN);
    var diagnosis = snapshot.diagnose(IgnoredCauses.NOTHING);
    new GpuLines(screen, diagnosis).write(true);
    new StatusLines(screen, diagnosis).write();
    new FactsText(screen, snapshot.facts()).write();
    return text.toString();
  }

  /** After its heading, the file has paragraphs: a reason, then lines of "object: key key". */
  private static List<String> listed(Path file) throws IOException {
    var keys = new ArrayList<String>();
    for (var paragraph : Files.readString(file).split("\n\n")) {
      assertThat(paragraph).as("a reason comes first").startsWith("# ");
      for (var line : paragraph.lines().filter(each -> !each.startsWith("#")).toList()) {
        var parts = line.split(": ", 2);
        for (var name : parts[1].split(" ")) {
          keys.add((parts[0] + "." + name).replace("snapshot.", ""));
        }
      }
    }
    return keys;
  }
}
