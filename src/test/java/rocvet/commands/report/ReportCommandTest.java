package rocvet.commands.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HexFormat;
import java.util.Map;
import org.junit.jupiter.api.Test;
import rocvet.findings.Verdict;
import rocvet.host.Host;
import rocvet.snapshot.Snapshots;
import rocvet.testing.Card;
import rocvet.testing.Cli;
import rocvet.testing.Machine;
import rocvet.testing.Needs;
import rocvet.testing.Run;
import rocvet.testing.StandInLibrary;
import rocvet.testing.Tree;

class ReportCommandTest {
  private static final String PROJECT = Machine.HOME + "/project/";
  private final Machine machine = Machine.with(Card.RX_6700_XT).rocmTorch();

  @Test
  void markdownHasTheFindingsAndTheEnvironment() {
    machine
        .installed("numpy", "2.1.0")
        .installed("requests", "2.32.0")
        .file("/proc/cpuinfo", "processor\t: 0\nmodel name\t: AMD Ryzen 7\nprocessor\t: 1\n");
    var result = machine.run("report");
    assertThat(result.status()).isZero();
    assertThat(result.out())
        .containsSubsequence(
            "**Found 1 error.**",
            "error[torch-kernels-missing]",
            "export HSA_OVERRIDE_GFX_VERSION=10.3.0",
            "PyTorch version: 2.8.0+rocm6.4",
            "Is debug build: False",
            "ROCM used to build PyTorch: 6.4.40091",
            "OS: Ubuntu 24.04.3 LTS",
            "CPU: AMD Ryzen 7, 2 threads",
            "Is CUDA available (predicted): True",
            "numpy==2.1.0",
            "ROCm installs",
            "torch/lib/librocblas.so (RPATH)",
            "<details>",
            "{\"rocvet_snapshot\":1,")
        .doesNotContain("requests")
        .endsWith("</details>\n");
  }

  @Test
  void itAgreesWithTorchsOwnReport() {
    var python = Needs.environment("pip-cpu").resolve("bin/python");
    var ours = Cli.run(Host.current(), "", "report", "--python", python.toString()).out();
    var shared =
        "(PyTorch version|Is debug build|ROCM used.*|OS|GCC version|Libc version|Python"
            + " platform): .*";
    var theirs =
        Run.of(python, "-m", "torch.utils.collect_env")
            .output()
            .lines()
            .filter(line -> line.matches(shared))
            .toList();
    assertThat(theirs).hasSize(7);
    assertThat(ours.lines()).containsAll(theirs);
  }

  @Test
  void aLargeMachineStillFitsAnIssue() {
    var large = Machine.with(64, Card.MI300X).rocmTorch();
    for (int i = 0; i < 60; i++) {
      large.file(
          Machine.SITE + "/addon" + i + "/_C.so",
          new StandInLibrary("_C.so").needs("libtorch_hip.so", "libgone" + i + ".so"));
    }
    var report = large.run("report").out();
    assertThat(report).hasSizeLessThan(65_536).contains("rocvet-snapshot-gzip");
    assertThat(Snapshots.parse(report.getBytes(StandardCharsets.UTF_8)).facts().hardware().gpus())
        .hasSize(64);
  }

  @Test
  void aSnapshotWithNoRoomIsLeftOutAndThatIsSaid() {
    var noise = new byte[60_000];
    new java.util.Random(1).nextBytes(noise);
    var result = machine.env("HSA_CU_MASK", HexFormat.of().formatHex(noise)).run("report");
    assertThat(result.out())
        .hasSizeLessThan(65_536)
        .contains("error[torch-kernels-missing]", " [cut]", "too large to paste");
    assertThat(result.err()).contains("rocvet report -o snapshot.json");
  }

  @Test
  void theMachinesTextStaysInsideItsFence() {
    var report =
        machine.env("HSA_CU_MASK", "\n```\n</details># @everyone \033[2J````").run("report").out();
    var outside = report.replaceAll("(?ms)^(`{3,})\\w+\\n.*?^ {0,3}\\1`*$", "");
    assertThat(report).contains("@everyone").doesNotContain("\033");
    assertThat(outside).doesNotContain("@everyone", "```");
    assertThat(
            Snapshots.parse(report.getBytes(StandardCharsets.UTF_8))
                .facts()
                .variables()
                .get("HSA_CU_MASK")
                .orElseThrow())
        .endsWith("\033[2J````");
  }

  @Test
  void theFilesNameChoosesTheFormatUnlessTheOptionDoes() {
    Map.of("a.json", "{", "a.HTML", "<!DOCTYPE html>", "a.txt", "### rocvet")
        .forEach(
            (name, start) -> {
              assertThat(machine.run("report", "-o", name)).isEqualTo(new Run.Result(0, "", ""));
              assertThat(machine.files().read(PROJECT + name)).startsWith(start);
            });
    machine.run("report", "-o", "a.json", "--format", "markdown");
    assertThat(machine.files().read(PROJECT + "a.json")).startsWith("### rocvet");
    assertThat(machine.run("report", "--format", "pdf").err())
        .contains("not markdown, html or json");
  }

  @Test
  void aNameThatAsksForAnotherFormatIsRefused() {
    var result = machine.run("report", "-o", "r.PDF");
    assertThat(result.err()).contains("cannot write a .pdf file; end the name in .md, .html or");
    assertThat(result.status()).isEqualTo(2);
    assertThat(machine.files().at(PROJECT + "r.PDF")).doesNotExist();
    assertThat(machine.run("report", "-o", "gpu1.example.org").status()).isZero();
    assertThat(machine.run("report", "-o", "r.pdf", "--format=md").status()).isZero();
  }

  @Test
  void aFileIsReplacedWholeThroughItsLinkAndKeepsItsMode() throws IOException {
    var files =
        machine
            .files()
            .write("/tmp/real.json", "old")
            .link(PROJECT + "link.json", "/tmp/real.json");
    Files.setPosixFilePermissions(
        files.at("/tmp/real.json"), PosixFilePermissions.fromString("rw-------"));
    try (var reader = Files.newBufferedReader(files.at("/tmp/real.json"))) {
      assertThat(machine.run("report", "-o", "link.json").status()).isZero();
      assertThat(reader.readLine()).isEqualTo("old");
    }
    assertThat(files.read("/tmp/real.json")).contains("rocvet_snapshot");
    assertThat(files.at(PROJECT + "link.json")).isSymbolicLink();
    assertThat(
            PosixFilePermissions.toString(
                Files.getPosixFilePermissions(files.at("/tmp/real.json"))))
        .isEqualTo("rw-------");
    assertThat(files.at("/tmp").toFile().list()).containsExactly("real.json");
  }

  @Test
  void aFailureLeavesTheOldFile() {
    machine.file(PROJECT + "r.md", "old");
    assertThat(machine.run("report", "-o", "r.md", "--python", "/gone").status()).isEqualTo(2);
    assertThat(machine.run("report", "-o", "no/r.md").err())
        .isEqualTo("rocvet: no/r.md was not written: its folder does not exist\n");
    assertThat(machine.readOnly(PROJECT).run("report", "-o", "r.md").err())
        .contains("permission denied");
    assertThat(machine.files().read(PROJECT + "r.md")).isEqualTo("old");
  }

  @Test
  void aFullDiskLeavesTheOldFile() {
    Needs.privileges();
    var script =
        "mount -t tmpfs -o size=4k none \"$1\" && cd \"$1\" && echo old >r.html && { \"$2\" report"
            + " -o r.html; echo $?; ls -A; cat r.html; }";
    var result =
        Run.of(
                "unshare",
                "--mount",
                "sh",
                "-c",
                script,
                "sh",
                Tree.temporary().root(),
                Needs.launcher())
            .finish();
    assertThat(result.out()).isEqualTo("2\nr.html\nold\n");
    assertThat(result.err()).contains("r.html was not written: no space left");
  }

  @Test
  void testAddsItsResultsToTheTextAndTheSnapshot() {
    var report =
        Cli.run(
                Host.current(),
                "",
                "report",
                "--test",
                "--python",
                Needs.environment("pip-cpu").toString())
            .out();
    assertThat(report).containsSubsequence("#### Test", "torch-import", "#### Environment");
    var tested = Snapshots.parse(report.getBytes(StandardCharsets.UTF_8)).tested();
    assertThat(tested.verdict()).isNotEqualTo(Verdict.OK);
    assertThat(tested.steps())
        .anyMatch(step -> step.name().equals("torch-import") && step.result().equals("pass"));
    assertThat(Cli.run(machine.host(), report, "report", "--from", "-").out())
        .contains("pass     torch-import");
  }
}
