package rocvet.commands.scan;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class BaselineTest {
  static final Path RELEASED = Path.of("src/test/resources/scan/baseline/rocvet-0.1.0.json");
  static final String TRAIN =
      """
      import subprocess, torch
      major = int(torch.version.cuda.split(".")[0])
      subprocess.check_output(["nvidia-smi", "-L"])
      """;

  private static final String PTX = "asm(\"bar.sync 0;\");\n";

  private final Checkout checkout = new Checkout();

  private void record(String path) {
    checkout.file("old.json", checkout.scan("--json", path).out());
  }

  private List<String> fresh(String path) {
    return checkout.places("--baseline", "old.json", path);
  }

  @Test
  void linesMayMoveAndBeIndented() {
    checkout.file("a.py", TRAIN).file("n.ipynb", Notebooks.of("!nvidia-smi"));
    record(".");
    checkout
        .file("a.py", "\n\ndef main():\n" + TRAIN.indent(4))
        .file("n.ipynb", Notebooks.of("## Title", "a = 1\n!nvidia-smi"));
    var run = checkout.scan("--strict", "--baseline", "old.json");
    assertThat(run.out()).contains("The baseline hides 3 findings.", "Nothing new found");
    assertThat(run.status()).isZero();
  }

  @Test
  void aCopyOfAKnownLineIsNewInAnyFile() {
    checkout.file("a.sh", "nvidia-smi\n");
    record(".");
    checkout.file("a.sh", "nvidia-smi\nnvidia-smi\n").file("sub/a.sh", "nvidia-smi\n");
    assertThat(fresh(".")).containsExactly("a.sh:2", "sub/a.sh:1");
    assertThat(fresh("sub/a.sh")).containsExactly("sub/a.sh:1");
  }

  @Test
  void aFoldedFindingHidesOnlyItsOwnPlaces() {
    checkout.file("k.cu", PTX.repeat(5));
    List.of("a", "b", "c", "d")
        .forEach(name -> checkout.file(name + ".cu", "#include <cutlass/gemm.h>\n" + PTX));
    record(".");
    assertThat(fresh("b.cu")).isEmpty();
    checkout.file("k.cu", "asm(\"bar.sync 1;\");\n" + PTX.repeat(5));
    assertThat(fresh(".")).containsExactly("k.cu:1");
  }

  @Test
  void anOmittedSourceIsKnownByItsName() {
    checkout.file("setup.py", "hipify(includes=['a/*'])\n").file("a/a.cu", "").file("z/z.cu", "");
    record(".");
    checkout.file("setup.py", "hipify(includes=['a/*', 'c/*'])\n").file("b/b.cu", "");
    assertThat(checkout.scan("--baseline", "old.json").out())
        .contains("b/b.cu is missing")
        .doesNotContain("z.cu");
  }

  @Test
  void itMayHaveBeenMadeOfAnotherFolder() {
    checkout.file("src/pkg/a.py", TRAIN);
    for (var recorded : List.of(".", "src", "src/pkg/a.py")) {
      record(recorded);
      for (var scanned : List.of(".", "src/pkg", "src/pkg/a.py")) {
        assertThat(fresh(scanned)).as(recorded + ", then " + scanned).isEmpty();
      }
    }
  }

  @Test
  void theReleasesOutputServesAlsoAsPowerShellSavesIt() throws IOException {
    checkout.file("train.py", "import os\n" + TRAIN + "os.system('nvidia-smi')\n");
    checkout.tree.write(
        "/work/old.json", Files.readString(RELEASED).getBytes(StandardCharsets.UTF_16));
    assertThat(fresh(".")).containsExactly("train.py:5");
  }

  @Test
  void aDamagedOneIsNamedAndHidesNothing() {
    checkout.file("a.py", TRAIN);
    var good = checkout.scan("--json").out();
    for (var text :
        List.of(
            "",
            good.substring(0, 300),
            "{\"findings\": [1]}",
            checkout.scan("--format", "sarif").out())) {
      var run = checkout.file("old.json", text).scan("--baseline", "old.json");
      assertThat(run.out()).contains("unknown: old.json: ", "a.py:2: error", "a.py:3: error");
      assertThat(run.status()).isEqualTo(1);
    }
    assertThat(checkout.scan("--baseline", "gone.json").out()).contains("gone.json: no such file");
  }
}
