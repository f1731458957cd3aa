package rocvet.commands.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.testing.Card.MI210;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rocvet.findings.Severity;
import rocvet.findings.Verdict;
import rocvet.snapshot.Snapshots;
import rocvet.snapshot.TestRecord;
import rocvet.testing.Machine;
import rocvet.testing.Needs;
import rocvet.testing.ParsedJson;
import rocvet.testing.Run;

/** {@code rocvet fleet FILE...}. */
class FleetFilesTest {
  private static final String NEXT = "To test each GPU too: rocvet fleet --slurm --test\n";
  private static final String HERE = Machine.HOME + "/project/";

  private final Machine login = Machine.with();

  private static Machine usual() {
    return Machine.with(2, MI210).rocmTorch();
  }

  private static Machine broken() {
    return Machine.with(2, MI210).torch("2.8.0+rocm6.4", "gfx1100");
  }

  private static String snapshot(Machine machine, String node) {
    return machine
        .env("SLURMD_NODENAME", node)
        .run("report", "--format", "json", "--no-redact")
        .out();
  }

  private void gather(Machine machine, String... nodes) {
    for (var node : nodes) {
      login.file(HERE + "out/" + node + ".json", snapshot(machine, node));
    }
  }

  private ParsedJson json(String... arguments) {
    return ParsedJson.parse(
        login
            .run(
                Stream.concat(Stream.of("fleet", "--json"), Stream.of(arguments))
                    .toArray(String[]::new))
            .out());
  }

  @Test
  void nodesThatAreAlikeAreOneGroup() {
    var machine = usual();
    gather(machine, "n9", "n10");
    gather(machine.file(Machine.pci(0) + "/mem_info_vram_used", "999999999\n"), "n11");
    var result = login.run("fleet", "out");
    assertThat(result.out())
        .startsWith("✓ n[9-11]  3 nodes\n  2 x ")
        .endsWith("3 nodes: all are alike. No fault found.\n" + NEXT);
    assertThat(result.status()).isZero();
    assertThat(login.run("fleet", "out", "--format", "exclude").out()).isEqualTo("\n");
  }

  @Test
  void eachSmallGroupSaysHowItDiffersFromTheLargest() {
    gather(usual(), "n2", "n3", "n5");
    gather(usual().kernel("6.20.1"), "n6", "n7");
    gather(Machine.with(MI210).rocmTorch(), "n1");
    gather(Machine.with(2, MI210).torch("2.7.0+rocm6.3", "gfx90a"), "n4");
    gather(usual().property(0, "fw_version", 78).property(1, "fw_version", 78), "n8");
    var json = json("out");
    assertThat(json.each("groups", "range"))
        .containsExactly("n[2-3,5]", "n[6-7]", "n1", "n4", "n8");
    assertThat(json.get("groups.0.nodes")).isEqualTo(List.of("n2", "n3", "n5"));
    assertThat(json.list("groups.0.differences")).isEmpty();
    assertThat(json.get("groups.1.differences"))
        .isEqualTo(
            List.of(
                Map.of(
                    "topic", "driver", "subject", "kernel", "value", "6.20.1", "largest",
                    "6.19.0")));
    assertThat(json.each("groups.2.differences", "subject")).contains("GPUs");
    assertThat(json.each("groups.3.differences", "value")).contains("2.7.0+rocm6.3");
    assertThat(json.each("groups.4.differences", "subject")).containsExactly("MEC firmware");
    assertThat(json.keys())
        .containsExactly("schema", "verdict", "groups", "unreachable", "speed", "exclude");
    assertThat(json.list("groups").getFirst().keys())
        .containsExactly(
            "nodes", "range", "summary", "verdict", "unknown", "findings", "steps", "differences");
    assertThat(login.run("fleet", "out").out()).contains("kernel  6.20.1  instead of  6.19.0");
  }

  @Test
  void anErrorMakesANodeBadUnlessItIsIgnored() {
    gather(broken(), "n1", "n2");
    gather(usual(), "n3", "n4");
    var result = login.run("fleet", "out");
    assertThat(result.out())
        .startsWith("✓ n[3-4]")
        .contains(
            "✗ n[1-2]",
            "On n[1-2], as seen on n1:\nerror[torch-kernels-missing]",
            "Fix: ",
            "sbatch --exclude='n[1-2]'");
    assertThat(result.status()).isEqualTo(1);
    assertThat(json("out").get("verdict")).isEqualTo("broken");
    assertThat(login.run("fleet", "out", "--format=exclude").out()).isEqualTo("n[1-2]\n");
    var ids = json("out").each("groups.1.findings", "id").stream().map(String::valueOf).toList();
    assertThat(login.run("fleet", "out", "--ignore", String.join(",", ids)).status()).isZero();
  }

  @Test
  void aWarningMakesANodeBadOnlyIfStrict() {
    gather(usual(), "n1", "n2");
    gather(usual().env("HIP_VISIBLE_DEVICE", "0"), "n3");
    assertThat(login.run("fleet", "out").status()).isZero();
    assertThat(login.run("fleet", "out", "--strict", "--format=exclude"))
        .isEqualTo(new Run.Result(1, "n3\n", ""));
  }

  @Test
  void onATieTheNodeWithNoWarningIsTheMeasure() {
    gather(usual().withoutNode(1, "amdgpu"), "n1");
    gather(usual(), "n2");
    assertThat(login.run("fleet", "out").out()).contains("unlike n2");
  }

  @Test
  void aFailedTestMakesANodeBadThoughItsFilesAreSound() {
    var passed = List.of(new TestRecord.Ran("matmul", "cuda:0", null, "pass", ""));
    var failed = List.of(new TestRecord.Ran("matmul", "cuda:0", null, "fail", "off by 3"));
    var fault = new TestRecord.Fault("wrong-results", Severity.ERROR, "cuda:0 computes wrongly");
    Map.of(
            "n1", new TestRecord(Verdict.OK, passed, List.of()),
            "n2", new TestRecord(Verdict.BROKEN, failed, List.of(fault)),
            "n3", new TestRecord(Verdict.BROKEN, failed, List.of()),
            "n4", new TestRecord(Verdict.UNKNOWN, List.of(), List.of()))
        .forEach(
            (node, tested) -> {
              var sound = Snapshots.parse(snapshot(usual(), node).getBytes(StandardCharsets.UTF_8));
              login.file(HERE + node, Snapshots.line(sound.with(tested)));
            });
    assertThat(json(".").each("groups", "verdict"))
        .containsExactly("ok", "broken", "broken", "unknown");
    assertThat(json(".").each("groups.1.findings", "id")).contains("wrong-results");
    assertThat(json(".").list("groups.1.steps").getFirst().keys())
        .containsExactly("name", "device", "package", "result", "detail");
    assertThat(json(".", "--ignore", "wrong-results").get("exclude")).isEqualTo("n3");
    assertThat(login.run("fleet", ".").out())
        .contains("test: 1 of 1 step passed", "test: matmul on cuda:0: fail: off by 3");
  }

  @Test
  void aFileThatIsNoSnapshotIsAnUnreachableNode() {
    var whole = snapshot(usual(), "n1");
    login
        .file(HERE + "n1", "Welcome {to} n1\n" + whole + "Connection closed.\n")
        .file(HERE + "n2", "")
        .file(HERE + "n3", whole.substring(0, whole.length() / 2))
        .file(HERE + "n4", "bash: rocvet: command not found\n");
    var json = json("n1", "n2", "n3", "n4", "n5");
    assertThat(json.each("groups", "range")).containsExactly("n1");
    assertThat(json.each("unreachable", "node")).containsExactly("n2", "n3", "n4", "n5");
    assertThat(json.get("unreachable.3.reason")).isEqualTo("no such file");
    assertThat(json.get("verdict")).isEqualTo("unknown");
    assertThat(login.run("fleet", "n1", "n2").status()).isEqualTo(1);
    var none = login.run("fleet", "n2", "n3");
    assertThat(none.err()).contains("no node gave a snapshot; n2: it is empty");
    assertThat(none.status()).isEqualTo(2);
  }

  @Test
  void aNodeWithoutANameOfItsOwnIsNamedByItsFile() {
    var machine = usual();
    var redacted = machine.env("SLURMD_NODENAME", "secret").run("report", "--format", "json").out();
    login
        .file(HERE + "gpu1.json", redacted)
        .file(HERE + "a/snapshot.json", redacted)
        .file(HERE + "b/snapshot.json", redacted)
        .file(HERE + "monday.json", snapshot(machine, "n1"))
        .file(HERE + "tuesday.json", snapshot(machine, "n1"))
        .file(HERE + "n2", snapshot(machine, "n2.example.org"))
        .file(HERE + "task-7.out", snapshot(machine, "n3"));
    assertThat(json(".", "a", "b", "gpu1.json").get("groups.0.nodes"))
        .isEqualTo(
            List.of("a/snapshot.json", "b/snapshot.json", "gpu1", "monday", "n2", "n3", "tuesday"));
  }

  @Test
  void textFromANodeStaysText() {
    gather(usual(), "n1", "n2");
    gather(usual().env("HSA_XNACK", "<script>\33[2J"), "n3");
    login.file(HERE + "out/\"><b>'\33[1m", "");
    assertThat(login.run("fleet", "out").out()).contains("\\x1b[2J").doesNotContain("\33");
    assertThat(login.run("fleet", "out", "--format=html").out())
        .contains("&lt;script&gt;")
        .doesNotContain("<script", "<b>", "\33");
  }

  @Test
  void aBrowserShowsACellForEachNodeThatLeadsToItsGroup() {
    var chromium = Needs.program("chromium");
    gather(usual(), "n1", "n10");
    gather(broken(), "n2");
    login.file(HERE + "out/n3", "");
    assertThat(login.run("fleet", "out", "-o", "map.html")).isEqualTo(new Run.Result(1, "", ""));
    var dom =
        Run.of(
                chromium,
                "--headless",
                "--no-sandbox",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--user-data-dir=" + login.files().at("profile"),
                "--dump-dom",
                login.files().at(HERE + "map.html").toUri())
            .output();
    assertThat(
            Pattern.compile("<a class=\"cell ([^\"]*)\" href=\"#([^\"]*)\" title=\"(\\w+)")
                .matcher(dom)
                .results())
        .extracting(cell -> cell.group(3) + " " + cell.group(2) + " " + cell.group(1))
        .containsExactly(
            "n1 group-1 good", "n2 group-2 bad", "n3 unreachable bad lost", "n10 group-1 good");
    assertThat(dom).contains("id=\"group-2\"", "id=\"unreachable\"", "torch-kernels-missing");
  }

  @ParameterizedTest
  @CsvSource({
    "fleet, give --slurm",
    "fleet --slurm, needs srun",
    "fleet --slurm n1.json, takes no FILE",
    "fleet --slurm n1.json -- -N1, takes no FILE",
    "fleet --slurm --timeout 0, not a whole number",
    "fleet --test n1.json, needs --slurm",
    "fleet --format pdf n1.json, the formats are",
    "fleet -o map.pdf n1.json, cannot write a .pdf file",
    "fleet --json --format html n1.json, cannot both",
    "fleet --slurm -o nowhere/map.html, its folder does not exist",
    "fleet ., a folder with no file"
  })
  void aCommandLineThatCannotWorkIsRefused(String line, String complaint) {
    var result = login.run(line.split(" "));
    assertThat(result.err()).contains(complaint);
    assertThat(result.status()).isEqualTo(2);
  }

  @Test
  void aFoldersOtherFilesAreNoNodes() {
    gather(usual(), "n1", "n2", "n3");
    var old = snapshot(broken(), "n1");
    Stream.of("n1.json~", "n1.json.bak", "#n1.json#", "n1 (copy).json", "n1.json.1")
        .forEach(name -> login.file(HERE + "out/" + name, old));
    Stream.of("README.md", "README", "hosts", "collect2.sh", "n1.err", "ideas.txt", "fleet.json")
        .forEach(name -> login.file(HERE + "out/" + name, "some text\n"));
    var result = login.run("fleet", "out");
    assertThat(result.out()).endsWith("3 nodes: all are alike. No fault found.\n" + NEXT);
    assertThat(result.err()).contains("not counted as nodes: ", "out/README.md", " and 7 more");
    assertThat(result.status()).isZero();
    assertThat(json("out", "out/README.md").get("exclude")).isEqualTo("README");
  }

  @Test
  void whatAFailedNodeLeftInAFolderStillCounts() {
    gather(usual(), "n1");
    Stream.of("n2.json", "bigmem.json", "n3", "n4.err")
        .forEach(name -> login.file(HERE + "out/" + name, "bash: rocvet: command not found\n"));
    assertThat(json("out").each("unreachable", "node")).containsExactly("bigmem", "n2", "n3", "n4");
    login.file(HERE + "docs/README.md", "");
    assertThat(login.run("fleet", "docs").err()).contains("no file there is a node's snapshot");
  }
}
