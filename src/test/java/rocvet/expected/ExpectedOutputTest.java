package rocvet.expected;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import rocvet.testing.Generated;
import rocvet.testing.Generates;
import rocvet.testing.Machine;
import rocvet.testing.Slow;

/**
 * Holds each command's output to a reviewed file, so that a change of wording shows as a diff. With
 * -Drocvet.update=true, the files are written instead.
 */
@Generates
@Slow
class ExpectedOutputTest {
  private static final Path FOLDER = Path.of("src/test/resources/expected");

  private static final List<String> COMMANDS =
      Pattern.compile("(?m)^  ([a-z]+)  +[A-Z]")
          .matcher(Machine.with().run("--help").out())
          .results()
          .map(row -> row.group(1))
          .toList();

  private static final List<Case> CASES =
      Stream.of(
              COMMANDS.stream().map(ExpectedOutputTest::help).toList(),
              HelpCases.ALL,
              CheckCases.ALL,
              TestCases.ALL,
              ExplainCases.ALL,
              EnvironmentCases.ALL,
              FixCases.ALL,
              InstallCases.ALL,
              GpuCases.ALL,
              HealthCases.ALL,
              LibraryCases.ALL,
              ScanCases.ALL,
              SnapshotCases.ALL)
          .flatMap(List::stream)
          .toList();

  @TestFactory
  Stream<DynamicTest> theOutputIsAsRecorded() {
    return CASES.stream()
        .map(
            each ->
                dynamicTest(each.name(), () -> Generated.assertHolds(file(each), each.output())));
  }

  @Test
  void everyCommandHasItsCases() {
    var names = CASES.stream().map(Case::name).toList();
    assertThat(names).doesNotHaveDuplicates();
    assertThat(COMMANDS).contains("check", "causes");
    for (var command : COMMANDS) {
      assertThat(names).contains(command + "/text");
      if (help(command).output().contains(" --json ")) {
        assertThat(names).contains(command + "/json");
      }
    }
  }

  @Test
  void noFileIsStale() throws IOException {
    var written = CASES.stream().map(ExpectedOutputTest::file).toList();
    try (var files = Files.walk(FOLDER)) {
      var stale =
          files.filter(Files::isRegularFile).filter(file -> !written.contains(file)).toList();
      if (Generated.UPDATE) {
        for (var file : stale) {
          Files.delete(file);
        }
      } else {
        assertThat(stale).as("no case writes these; %s", Generated.ADVICE).isEmpty();
      }
    }
  }

  private static Case help(String command) {
    return new Case(command + "/help", t -> t.run(command + " --help"));
  }

  private static Path file(Case each) {
    return FOLDER.resolve(each.name() + ".txt");
  }
}
