package rocvet.commands.scan;

import static org.assertj.core.api.Assertions.assertThat;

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
        .containsExactly("schema", "verdict", "unknown", "findings", "files_read");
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
  void notebooksThatWereNotReadAreCounted() {
    machine.file(PROJECT + "a.py", "import torch\n").file(PROJECT + ".gitignore", "old.ipynb\n");
    machine.file(PROJECT + "old.ipynb", "{}").file(PROJECT + ".ipynb_checkpoints/b.ipynb", "{}");
    assertThat(machine.run("scan", PROJECT).out()).doesNotContain("notebook");
    machine.file(PROJECT + "b.ipynb", "{}").file(PROJECT + "docs/c.IPYNB", "{}");
    var run = machine.run("scan", PROJECT);
    assertThat(run.out()).endsWith("on an AMD GPU, but 2 notebooks were not read.\n");
    assertThat(run.status()).isZero();
    assertThat(
            ParsedJson.parse(machine.run("scan", "--json", PROJECT).out()).each("unknown", "what"))
        .containsExactly("2 notebooks");
    assertThat(machine.run("scan", PROJECT + "b.ipynb").err()).contains("nbconvert --to script");
  }
}
