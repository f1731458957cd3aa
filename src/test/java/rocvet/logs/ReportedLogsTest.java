package rocvet.logs;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.logs.Logs.answer;
import static rocvet.logs.Logs.read;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import rocvet.testing.Needs;

/**
 * Logs from public reports. The signatures were written with these in view, so this is no score.
 */
class ReportedLogsTest {
  private record Case(String name, List<String> acceptable, String log) {}

  @Test
  void anAcceptableCauseComesFirstAndNegativesStayQuiet() throws IOException {
    assertThat(cases())
        .isNotEmpty()
        .allSatisfy(c -> assertThat(answer(read(c.log()))).as(c.name()).isIn(c.acceptable()));
  }

  @ParameterizedTest
  @EnumSource
  void aDisguiseChangesNoAnswer(LogDistortion rule) throws IOException {
    var changed = new ArrayList<String>();
    for (var c : cases()) {
      var plain = verdict(read(c.log()));
      var disguised = verdict(read(rule.on(c.log())));
      if (!plain.equals(disguised)) {
        changed.add(c.name() + ": " + plain + " became " + disguised);
      }
    }
    assertThat(changed).isEmpty();
  }

  private static List<String> verdict(LogReading reading) {
    return reading.candidates().stream().map(c -> c.severity() + " " + c.cause()).toList();
  }

  private static List<Case> cases() throws IOException {
    var cases = new ArrayList<Case>();
    for (var row : rows("cases.tsv")) {
      var log = Files.readString(Needs.shared("failures/cases/" + row[0] + ".log"));
      cases.add(new Case(row[0], List.of(row[1].split(",", -1)), log));
    }
    return cases;
  }

  private static List<String[]> rows(String name) throws IOException {
    return Files.readAllLines(Needs.shared("failures/" + name)).stream()
        .filter(line -> !line.startsWith("#"))
        .map(line -> line.split("\t", -1))
        .toList();
  }
}
