package rocvet.snapshot;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import rocvet.testing.Machine;
import rocvet.testing.Needs;
import rocvet.testing.Run;
import rocvet.testing.Tree;
import rocvet.text.BadInputException;

/** However a snapshot was saved, it reads as itself, or the complaint names what happened to it. */
class SavedSnapshotsTest {
  private static final Machine MACHINE =
      Fixtures.radeon().env("HSA_CU_MASK", "a  b &amp; <c> \"{d}\" é");
  private static final String JSON = MACHINE.run("report", "--json").out();
  private static final String REPORT = Fixtures.reportOf(JSON, "markdown");
  private static final Snapshot SNAPSHOT = Fixtures.parse(JSON);
  private static final List<String> FORMS =
      List.of(JSON, REPORT, Snapshots.packed(SNAPSHOT) + "\n", Fixtures.reportOf(JSON, "html"));

  private static void same(String text) {
    assertThat(Fixtures.parse(text)).isEqualTo(SNAPSHOT);
  }

  private static void refused(String text, String why) {
    assertThatThrownBy(() -> Fixtures.parse(text))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(why);
  }

  private static String labelled(String text, IntFunction<String> label) {
    var lines = text.lines().toList();
    return IntStream.range(0, lines.size())
        .mapToObj(i -> label.apply(i) + lines.get(i) + "\n")
        .collect(Collectors.joining());
  }

  /** Prints a Python expression of the text, t. */
  private static String python(String text, String expression) {
    return Run.of(
            Needs.program("python3"),
            "-c",
            "import html, json, quopri, sys, textwrap; t = open(sys.argv[1],"
                + " encoding='utf-8').read(); sys.stdout.buffer.write(("
                + expression
                + ").encode())",
            Tree.temporary().write("t", text).at("t"))
        .output();
  }

  /** At many widths: between words and after hyphens, and between words alone. */
  private static List<String> wrapped(String text) {
    return List.of(
        python(
                text,
                "'@@'.join('\\n"
                    + "'.join(textwrap.fill(l, w, break_long_words=b, break_on_hyphens=b) for l in"
                    + " t.splitlines()) for w in range(60, 124, 4) for b in (True, False))")
            .split("@@"));
  }

  @Test
  void labelsBeforeEachLineChangeNothing() {
    List<IntFunction<String>> labels =
        List.of(
            _ -> " 0: ",
            _ -> "gpu017: ",
            _ -> "> > ",
            _ -> "# ",
            i -> "%6d\t".formatted(i + 1),
            i -> "2026-01-05T10:%02d:%02d.%07dZ ".formatted(i / 60, i % 60, i * 37),
            i -> "[%4d.%03d] check-1  | ".formatted(i, i));
    FORMS.forEach(text -> labels.forEach(label -> same(labelled(text, label))));
    same(labelled(REPORT.replaceAll("(.{1000})", "$1\n"), _ -> "3: "));
  }

  @Test
  void twoNodesInOneFileAreNamedAsThat() {
    var other = Fixtures.radeon().kernel("6.20.0").run("report", "--json").out().lines().toList();
    refused(
        labelled(JSON, i -> "n1: " + other.get(Math.min(i, other.size() - 1)) + "\nn2: "),
        "more than one snapshot");
  }

  @Test
  void aWrappedReportReadsAsItself() {
    wrapped(REPORT).forEach(SavedSnapshotsTest::same);
    same(labelled(wrapped(REPORT).getFirst(), _ -> "> "));
  }

  @Test
  void whereWrappingLosesSpacesThatIsSaid() throws IOException {
    var old = ReleasedSnapshotsTest.read("first-release-redacted.md");
    wrapped(old).forEach(text -> refused(text, "wrapped"));
    refused(JSON.replace("Radeon RX", "Radeon\nRX"), "wrapped");
    assertThat(Fixtures.parse(old.replaceAll("(.{80})", "$1\n"))).isEqualTo(Fixtures.parse(old));
    refused(python(REPORT, "quopri.encodestring(t.encode()).decode()"), "quoted-printable");
  }

  @Test
  void whatToolsMakeOfItChangesNothing() {
    same(
        "It fails:\n```json\n"
            + python(JSON, "json.dumps(json.loads(t), sort_keys=True, indent=1)")
            + "\n```\n");
    same("Here it is: " + Snapshots.line(SNAPSHOT) + " Thanks!");
    same(JSON.replaceAll("\"\\w+\":|[{}]", "\33[1;34m$0\33[0m"));
    same(JSON.replace("  ", "\u00A0 "));
    for (var text : FORMS) {
      same(python(text, "html.escape(t)"));
      same(python(text, "json.dumps({'id': 1, 'body': t.replace('\\n', '\\r\\n')})"));
    }
    same(python(REPORT, "json.dumps({'cells': [{'text': t.splitlines(True)}]}, indent=1)"));
    same(python(JSON, "json.dumps({'stdout': t, 'stdout_lines': t.splitlines()})"));
  }

  @Test
  void gzipIsUnpacked() throws IOException {
    var files = Tree.temporary().write("r", REPORT);
    Run.of("gzip", files.at("r")).output();
    assertThat(Snapshots.parse(Files.readAllBytes(files.at("r.gz")))).isEqualTo(SNAPSHOT);
  }

  @Test
  void otherChangesAreNamed() {
    for (var text : List.of(JSON, REPORT)) {
      refused(text.replaceAll("\"([^\"]*)\"", "“$1”"), "curly");
      refused(new String(text.getBytes(UTF_16LE), UTF_8), "UTF-16 with no byte order mark");
      refused('"' + text.replace("\"", "\"\"") + '"', "quoted, escaped or converted");
    }
    refused(python(JSON, "repr(json.loads(t))"), "quoted, escaped or converted");
    refused(JSON.substring(JSON.indexOf("\"driver\"")), "the start of the snapshot is missing");
    refused(REPORT.replace("Ubuntu", "Ubuntu’s"), "curly quotes");
    same(JSON.replace("\\u00E9", "é"));
    refused("PK\3\4", "zip archive");
    refused("{\"facts\": [\"of another program\"]}", "not a rocvet snapshot");
  }
}
