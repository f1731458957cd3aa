package rocvet.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import rocvet.causes.LoadFailure;
import rocvet.tables.KnownBad;

class CatalogTest {
  private static final List<String> IDS = Stream.of(Catalog.values()).map(Catalog::id).toList();

  @Test
  void aRowItsClassAndItsTestShareOneName() {
    for (var cause : Catalog.values()) {
      cause
          .rule()
          .ifPresent(
              rule -> {
                assertThat(rule.id()).isEqualTo(cause.id());
                assertThat(
                        Path.of(
                            "src/test/java",
                            rule.getClass().getName().replace('.', '/') + "Test.java"))
                    .exists();
              });
    }
  }

  @Test
  void everyCauseClassHasARow() throws IOException {
    var listed = Files.readString(Path.of("src/main/java/rocvet/diagnosis/Catalog.java"));
    var rule = Pattern.compile("final class (\\w+) (?:implements|extends) \\w*Cause\\b");
    assertThat(matches("src/main/java/rocvet/causes", rule))
        .hasSizeGreaterThan(50)
        .allSatisfy(
            name ->
                assertThat(listed.contains("new " + name + "(")).as("a row for " + name).isTrue());
  }

  @Test
  void noIdIsSpelledInTheSource() throws IOException {
    var id =
        Pattern.compile(
            "(?m)^(?! */?[*/]).*\".*(?<![\\w-])("
                + String.join("|", IDS)
                + ")(?![\\w-]| flag).*\"");
    assertThat(matches("src/main/java", id)).isEmpty();
  }

  /** The signatures' ids are checked as they are read. */
  @Test
  void tablesPagesAndTheManualNameOnlyCausesThatExist() throws IOException {
    assertThat(KnownBad.ALL).extracting(KnownBad::cause).isSubsetOf(IDS);
    assertThat(LoadFailure.values()).extracting(LoadFailure::id).isSubsetOf(IDS);
    var named =
        Pattern.compile(
            "(?:rocvet causes |rocvet fix |--ignore"
                + " |(?:error|warning|note)\\[)([a-z]\\w*(?:-\\w+)+)");
    for (var folder : List.of("src/main/resources", "docs")) {
      assertThat(matches(folder, named)).isNotEmpty().isSubsetOf(IDS);
    }
  }

  private static List<String> matches(String folder, Pattern pattern) throws IOException {
    var found = new ArrayList<String>();
    try (var files = Files.walk(Path.of(folder))) {
      for (var file : files.filter(Files::isRegularFile).toList()) {
        pattern
            .matcher(Files.readString(file))
            .results()
            .forEach(match -> found.add(match.group(1)));
      }
    }
    return found;
  }
}
