package rocvet.commands.scan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import rocvet.testing.Machine;
import rocvet.testing.ParsedJson;

class ScanCommandTest {
  private static final String PROJECT = Machine.HOME + "/project/";
  private final Machine machine = Machine.with();

  @Test
  void eachFindingHasAFileALineAndTheChange() {
    machine.file(
        PROJECT + "src/a.py", "import subprocess\nsubprocess.check_output(['nvidia-smi'])\n");
    var run = machine.run("scan", PROJECT);
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out()).contains("src/a.py:2: error[nvidia-smi-missing]", "rocvet run --smi");
    var json = ParsedJson.parse(machine.run("scan", "--json", PROJECT).out());
    assertThat(json.keys())
        .containsExactly(
            "schema",
            "verdict",
            "unknown",
            "findings",
            "files_read",
            "files_not_read",
            "in_baseline");
    assertThat(json.get("verdict")).isEqualTo("broken");
    assertThat(json.get("findings.0.file")).isEqualTo("src/a.py");
    assertThat(json.get("findings.0.line")).isEqualTo(2L);
    assertThat(machine.run("scan", "--ignore", "nvidia-smi-missing", PROJECT).status()).isZero();
  }

  @Test
  void aWarningFailsOnlyAStrictScan() {
    machine.file(PROJECT + "run.sh", "export HSA_OVERRIDE_GFX_VERSION=10.3.0\n");
    assertThat(machine.run("scan", PROJECT).status()).isZero();
    assertThat(machine.run("scan", "--strict", PROJECT).status()).isEqualTo(1);
  }

  @Test
  void notesNeedVerbose() {
    machine.file(PROJECT + "requirements.txt", "torch==2.4.0\n");
    assertThat(machine.run("scan", PROJECT).out())
        .contains("-v shows 1 note")
        .doesNotContain("note[");
    assertThat(machine.run("scan", "-v", PROJECT).out()).contains("note[cuda-requirement]");
  }

  @Test
  void longEvidenceIsCutUnlessVerbose() {
    machine.file(
        PROJECT + "k.cu",
        "__device__ void f() {\n" + "  asm(\"bar.sync 0;\");\n".repeat(9) + "}\n");
    assertThat(machine.run("scan", PROJECT).out()).contains("and 6 more").doesNotContain("k.cu:10");
    assertThat(machine.run("scan", "-v", PROJECT).out()).contains("k.cu:10");
  }

  @Test
  void aMissingFolderIsAnErrorAndAnEmptyOneIsNamed() {
    var run = machine.run("scan", "/gone");
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).startsWith("rocvet: /gone: ");
    assertThat(machine.run("scan", PROJECT).out()).contains("no source here");
  }

  @Test
  void filesThatWereNotReadAreCountedByKind() {
    machine.file(PROJECT + "a.py", "import torch\n").file(PROJECT + ".gitignore", "old.md\n");
    List.of("old.md", "a.md", "docs/b.MD", "k.rs", "LICENSE", "vendor/v.py", ".git/config")
        .forEach(name -> machine.file(PROJECT + name, "text\n"));
    machine.file(PROJECT + "binary.py", "\0");
    assertThat(machine.run("scan", "--exclude", "vendor", PROJECT).out())
        .startsWith(
            "Read 1 source file. Did not read 7 files: 2 .md, 1 .rs, 1 excluded, 1 unreadable or"
                + " generated, 2 other.\n");
    var json = ParsedJson.parse(machine.run("scan", "--json", PROJECT).out());
    assertThat(json.get("files_not_read.0.kind")).isEqualTo(".md");
    assertThat(json.get("files_not_read.0.count")).isEqualTo(2L);
  }

  @Test
  void aFileOfAnotherKindIsRefusedOnlyWhenItIsAllThatWasAsked() {
    machine.file(PROJECT + "a.py", "").file(PROJECT + "a.md", "");
    assertThat(machine.run("scan", PROJECT + "a.md").status()).isEqualTo(2);
    assertThat(machine.run("scan", "--skip-unknown", PROJECT + "a.md").status()).isZero();
    assertThat(machine.run("scan", PROJECT + "a.md", PROJECT + "a.py").status()).isZero();
  }

  @Test
  void aMissingPathAmongSeveralFailsAndTheRestIsScanned() {
    machine.file(PROJECT + "run.sh", "nvidia-smi\n");
    var run = machine.run("scan", "/gone", PROJECT);
    assertThat(run.out()).contains("/gone: no such file", "run.sh:1: warning");
    assertThat(run.status()).isEqualTo(2);
  }

  @Test
  void formatsThatClashAreRefused() {
    assertThat(machine.run("scan", "--format", "xml").err()).contains("sarif or github");
    assertThat(machine.run("scan", "--format", "sarif", "--json").status()).isEqualTo(2);
  }
}
