package rocvet.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Fails when a fact is added to a record and not to its form, or a key is not documented. */
class RoundTripTest {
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

  @Test
  void everyKeyIsDocumented() throws IOException, ReflectiveOperationException {
    var manual = Files.readString(Path.of("docs/formats.md"));
    var keys =
        Pattern.compile("\"([a-z_]+)\":")
            .matcher(Snapshots.line(FullSnapshot.of(0)))
            .results()
            .map(key -> key.group(1))
            .distinct();
    assertThat(
            keys.filter(
                key -> !Pattern.compile("`" + key + "(\\[]|\\{})?`").matcher(manual).find()))
        .isEmpty();
  }
}
