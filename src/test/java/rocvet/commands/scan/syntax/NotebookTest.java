package rocvet.commands.scan.syntax;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rocvet.commands.scan.Notebooks;
import rocvet.commands.scan.Project;
import rocvet.commands.scan.tree.Coverage;

class NotebookTest {
  @TempDir Path folder;

  private List<String> hits(String... cells) {
    return new Project(folder)
        .file("n.ipynb", Notebooks.of(cells)).hits().stream()
            .map(hit -> hit.replace("n.ipynb:", ""))
            .toList();
  }

  @Test
  void pythonIsOneProgramAcrossCells() {
    assertThat(
            hits(
                "## Call os.system('nvidia-smi')",
                "import torch as t\n%matplotlib inline",
                "\n\n%time major = t.version.cuda.split('.')",
                "%%capture\nsubprocess.check_output(['nvidia-smi'])"))
        .containsExactly(
            "cell 3:3 error cuda-version-assumed", "cell 4:2 error nvidia-smi-missing");
  }

  @Test
  void commandsAreShell() {
    assertThat(
            hits(
                "!echo it's\n!nvidia-smi\ninfo = !nvidia-smi -L",
                "%pip install numpy \\\n  cupy-cuda12x\n%env HSA_OVERRIDE_GFX_VERSION=10.3.0",
                "%%bash\nset -e\nnvidia-smi"))
        .containsExactly(
            "cell 1:2 warning nvidia-smi-missing",
            "cell 1:3 warning nvidia-smi-missing",
            "cell 2:2 warning cuda-requirement",
            "cell 2:3 warning hardcoded-gfx-override",
            "cell 3:3 error nvidia-smi-missing");
  }

  @Test
  void aCellThatWritesAFileIsInItsLanguage() {
    assertThat(hits("%%writefile src/k.cu\n#include <mma.h>", "%%writefile a.md\n!nvidia-smi"))
        .containsExactly("cell 1:2 error nvidia-only-header");
  }

  @Test
  void guardsCommentsAndOtherLanguagesAreQuiet() {
    assertThat(
            hits(
                "if torch.version.hip:\n    !amd-smi\nelse:\n    !nvidia-smi",
                "# !nvidia-smi\n!nvidia-smi || true\n!echo run nvidia-smi",
                "!nvidia-smi  # rocvet: ignore[nvidia-smi-missing]",
                "# rocvet: ignore[nvidia-smi-missing]\n!nvidia-smi",
                "help = '''\n!nvidia-smi\n'''",
                "%%markdown\nos.system('nvidia-smi')"))
        .isEmpty();
  }

  @Test
  void theLineInTheStoredFileHoldsTheCode() {
    var text = Notebooks.of("## Title", "a = 1", "b = 2\n!nvidia-smi -L");
    var hit = new Project(folder).file("n.ipynb", text).scan().hits().getFirst();
    assertThat(text.lines().toList().get(hit.position().fileLine() - 1)).contains("nvidia-smi -L");
    assertThat(hit.finding().remedy().commands()).containsExactly("rocvet run --smi -- COMMAND");
  }

  @Test
  void readsEveryWayToSaveOne() {
    var cell = "{\"cell_type\":\"code\",\"%s\":\"a = 1\\r\\n!nvidia-smi\"}";
    var result =
        new Project(folder)
            .file("line.ipynb", "{\"cells\":[" + cell.formatted("source") + "]}")
            .file("v3.ipynb", "{\"worksheets\":[{\"cells\":[" + cell.formatted("input") + "]}]}")
            .file("wide.IPYNB", Notebooks.of("a\n!nvidia-smi").getBytes(StandardCharsets.UTF_16))
            .file("big.ipynb", Notebooks.of("a\n!nvidia-smi", "## " + "x".repeat(5 << 20)))
            .file("none.ipynb", "{\"cells\":[]}")
            .file("r.ipynb", "{\"cells\":[],\"metadata\":{\"kernelspec\":{\"language\":\"R\"}}}")
            .scan();
    assertThat(result.hits()).hasSize(4).allMatch(hit -> hit.place().endsWith(":cell 1:2"));
    assertThat(result.gaps()).isEmpty();
    assertThat(result.unread()).containsExactly(new Coverage.Unread(".ipynb", 1));
  }

  @Test
  void aDamagedOneIsNamedAndTheRestIsScanned() {
    var good = Notebooks.of("!nvidia-smi");
    var result =
        new Project(folder)
            .file("a.ipynb", good.substring(0, 40))
            .file("b.ipynb", good.replace(" \"nbformat", "<<<<<<< HEAD\n \"nbformat"))
            .file("c.ipynb", "")
            .file("d.ipynb", "[1]")
            .file("e.ipynb", "{\"cells\":[{\"cell_type\":\"code\",\"source\":[null]}]}")
            .file("f.ipynb", "version https://git-lfs.github.com/spec/v1\n")
            .file("good.ipynb", good)
            .scan();
    assertThat(result.hits()).hasSize(1);
    assertThat(result.filesRead()).isEqualTo(1);
    assertThat(result.gaps())
        .map(gap -> gap.what() + ": " + gap.reason())
        .containsExactly(
            "a.ipynb: the file is cut short; copy it again, to its end",
            "b.ipynb: the file has a merge conflict",
            "c.ipynb: the file is empty",
            "d.ipynb: not a Jupyter notebook: it has no list of cells",
            "e.ipynb: the source of cell 1 is not text",
            "f.ipynb: only a pointer to the file; run `git lfs pull`");
  }
}
