package rocvet.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.findings.Verdict;
import rocvet.testing.Card;
import rocvet.testing.Machine;
import rocvet.text.BadInputException;

class BadSnapshotsTest {
  private static final Machine MACHINE = Fixtures.radeon();
  private static final String JSON = MACHINE.run("report", "--json").out();
  private static final String REPORT = Fixtures.reportOf(JSON, "markdown");
  private static final Snapshot SNAPSHOT = Fixtures.parse(JSON);

  private static void refused(String text, String why) {
    for (var command :
        List.of(
            "check --from given", "diff given", "report --from given", "explain --from given")) {
      var result = Fixtures.elsewhere(text, "", command.split(" "));
      assertThat(result.status()).isEqualTo(2);
      assertThat(result.out()).isEmpty();
      assertThat(result.err()).startsWith("rocvet: given: ").contains(why).hasLineCount(1);
    }
  }

  private static String with(String member) {
    return JSON.replace("\"redacted\":", member + ", \"redacted\":");
  }

  @Test
  void truncated() {
    for (int end = 1; end < JSON.length() - 1; end += 7) {
      var text = JSON.substring(0, end);
      assertThatThrownBy(() -> Fixtures.parse(text))
          .as(text)
          .isInstanceOf(BadInputException.class)
          .hasMessageContaining("cut short");
    }
    refused(REPORT.substring(0, REPORT.length() - 300), "cut short");
    refused(REPORT.substring(0, 600), "the report lacks its snapshot");
    refused(Snapshots.packed(SNAPSHOT).substring(0, 500), "cut short");
    refused("", "empty");
  }

  @Test
  void foreign() {
    refused(MACHINE.run("check", "--json").out(), "not a rocvet snapshot");
    refused("[1, 2]", "not a rocvet snapshot");
    refused("\177ELF\0\0", "not a rocvet snapshot");
    refused(
        JSON.replace("\"kfd\": true", "\"kfd\": \"yes\""),
        "facts.hardware.kfd is not true or false");
    refused(JSON.replace("\"facts\":", "\"facts\""), "not valid JSON");
    refused(JSON.replaceFirst("\\s*}\\s*$", ",}"), "not valid JSON");
    refused(JSON.replace(": 1,", ": \"1\","), "rocvet_snapshot is not the number of a format");
    assertThat(MACHINE.run("check", "--from", "gone").err())
        .isEqualTo("rocvet: gone: no such file\n");
    assertThat(MACHINE.run("check", "--from", "/tmp").err()).contains("a folder");
  }

  @Test
  void oversized() {
    refused(JSON + " ".repeat(Snapshots.MOST_BYTES), "larger than 8 MiB");
    refused(SnapshotFinder.pack(" ".repeat(Snapshots.MOST_BYTES + 1)), "larger than 8 MiB");
    refused(with("\"x\": [" + "0,".repeat(500_000) + "0]"), "too large");
    refused(with("\"x\": \"" + "a".repeat(300_000) + "\""), "too large");
    refused(
        JSON.replace(
            "\"withheld_nodes\": []", "\"withheld_nodes\": [" + "0,".repeat(10_000) + "0]"),
        "more than 10000 items");
  }

  @Test
  void tooDeep() {
    refused(
        with("\"x\": " + "[".repeat(100_000) + "]".repeat(100_000)), "nested more than 32 deep");
  }

  @Test
  void newer() {
    refused(
        JSON.replace("\"rocvet_snapshot\": 1", "\"rocvet_snapshot\": 2"),
        "format 2, and this rocvet reads up to format 1; upgrade");
  }

  @Test
  void twoAreAmbiguousUnlessTheyAreTheSame() {
    refused(REPORT + Machine.with(Card.MI210).run("report").out(), "more than one snapshot");
    assertThat(Fixtures.parse(REPORT + quoted(REPORT))).isEqualTo(SNAPSHOT);
  }

  @Test
  void unknownKeysAreSkipped() {
    assertThat(
            Fixtures.parse(
                with("\"later\": {\"a\": [1.5, 1e99, 99999999999999999999, null]}")
                    .replace("\"kfd\": true", "\"kfd\": true, \"new\": 1")))
        .isEqualTo(SNAPSHOT);
  }

  @Test
  void wholeNumbersMayHaveAPoint() {
    assertThat(Fixtures.parse(JSON.replaceAll("(\": [0-9]+)", "$1.0"))).isEqualTo(SNAPSHOT);
  }

  @Test
  void whatIsMissingIsSaidToBeUnknown() {
    var result =
        Fixtures.elsewhere(
            JSON.replace("\"backend\"", "\"other\""), "", "check", "--from", "given");
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.out())
        .contains("the snapshot lacks facts.python.torch.backend")
        .doesNotContain("error[");
    assertThat(Fixtures.parse("{\"rocvet_snapshot\": 1}").diagnose(IgnoredCauses.NOTHING).verdict())
        .isEqualTo(Verdict.UNKNOWN);
  }

  @Test
  void aSnapshotSurvivesWhatHappensToPastedText() {
    for (var original :
        List.of(JSON, REPORT, Snapshots.packed(SNAPSHOT), Fixtures.reportOf(JSON, "html"))) {
      for (var text :
          List.of(
              original,
              "\uFEFF" + original,
              original.replace("\n", "\r\n"),
              "Welcome to the cluster\n" + original,
              quoted(original),
              "It fails:\n\n" + original.indent(4))) {
        assertThat(Fixtures.parse(text)).isEqualTo(SNAPSHOT);
      }
      assertThat(Snapshots.parse(("\uFEFF" + original).getBytes(StandardCharsets.UTF_16LE)))
          .isEqualTo(SNAPSHOT);
    }
    assertThat(Fixtures.parse(REPORT.replaceAll("(.{80})", "$1\n"))).isEqualTo(SNAPSHOT);
  }

  private static String quoted(String text) {
    return text.lines().map(line -> "> " + line + "\n").collect(Collectors.joining());
  }
}
