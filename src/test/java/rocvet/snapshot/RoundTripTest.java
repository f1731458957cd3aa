package rocvet.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Fails when a fact is added to a record and not to its form, or a key is not documented. */
class RoundTripTest {
  private static final String KEY = "[a-z]\\w*";
  private static final Pattern NAME = Pattern.compile("`(" + KEY + ")(?:\\[]|\\{})?`");
  private static final Pattern BRACKET = Pattern.compile("\\([^()]*\\)");

  @Test
  void everyComponentOfEveryRecordSurvives() throws ReflectiveOperationException {
    for (int each = 0; each < FullSnapshot.ROUNDS; each++) {
      var snapshot = FullSnapshot.of(each);
      assertThat(Fixtures.parse(Snapshots.line(snapshot)))
          .usingRecursiveComparison()
          .withEqualsForType(Path::equals, Path.class)
          .isEqualTo(snapshot);
      assertThat(Fixtures.parse(Snapshots.indented(snapshot))).isEqualTo(snapshot);
      assertThat(Fixtures.parse(Snapshots.packed(snapshot))).isEqualTo(snapshot);
    }
  }

  /** Many objects have a "path" or a "state", so a key counts only beside its object's others. */
  @Test
  void everyKeyIsDocumentedWithItsObject() throws IOException, ReflectiveOperationException {
    var documented = documentedObjects();
    var json = Snapshots.line(FullSnapshot.of(0));
    var objects = new TreeMap<String, Object>(Map.of("snapshot", JsonTree.parse(json)));
    new SnapshotMutations(json, true)
        .spots()
        .forEach(spot -> objects.put(spot.path(), spot.original()));
    var undocumented = new ArrayList<String>();
    objects.forEach(
        (path, value) -> {
          if (value instanceof Map<?, ?> object) {
            // The keys of a dictionary are data, and none of the sample's is spelled as a name.
            var keys =
                object.keySet().stream()
                    .map(Object::toString)
                    .filter(key -> key.matches(KEY))
                    .toList();
            if (documented.stream().noneMatch(names -> names.containsAll(keys))) {
              undocumented.add(path + " " + keys);
            }
          }
        });
    assertThat(undocumented).as("docs/formats.md must list these objects' keys together").isEmpty();
  }

  /** An object is a table's row or a bracket in one. The top one is the first column instead. */
  private static List<List<String>> documentedObjects() throws IOException {
    var manual = Files.readString(Path.of("docs/formats.md"));
    var objects = new ArrayList<List<String>>();
    var top = new ArrayList<String>();
    boolean inFirstTable = true;
    for (var line : manual.lines().toList()) {
      inFirstTable &= top.isEmpty() || !line.isEmpty();
      if (line.startsWith("| ")) {
        var cells = line.substring(2).split(" \\| ", 2);
        if (inFirstTable) {
          top.addAll(names(cells[0]));
        }
        BRACKET.matcher(cells[1]).results().forEach(inner -> objects.add(names(inner.group())));
        objects.add(names(BRACKET.matcher(cells[1]).replaceAll("")));
      }
    }
    objects.add(top);
    Stream.of(manual.split("\n\n"))
        .filter(paragraph -> paragraph.contains("*sourced*"))
        .forEach(paragraph -> objects.add(names(paragraph)));
    return objects;
  }

  private static List<String> names(String text) {
    return NAME.matcher(text).results().map(name -> name.group(1)).toList();
  }
}
