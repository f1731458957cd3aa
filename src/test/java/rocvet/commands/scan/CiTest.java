package rocvet.commands.scan;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import rocvet.testing.Needs;
import rocvet.testing.ParsedJson;
import rocvet.testing.Run;
import rocvet.testing.Tree;

/** Holds what scan gives to a maintainer's tools against those tools. */
class CiTest {
  private static final String VALIDATE =
      """
      import json, sys, jsonschema
      schema, log = (json.load(open(name)) for name in sys.argv[1:])
      jsonschema.validate(log, schema, format_checker=jsonschema.FormatChecker())
      """;

  private final Checkout checkout =
      new Checkout()
          .file("src/50%, é:a.sh", "nvidia-smi\n")
          .file("src/k.cu", "asm(\"bar.sync 0;\");\n".repeat(5))
          .file("src/n.ipynb", Notebooks.of("## Title", "!nvidia-smi"))
          .file("src/requirements.txt", "torch==2.4.0\n")
          .file("src/cut\n::error::.ipynb", "{");

  @Test
  void sarifHasEveryPlaceFromTheTopOfTheRepository() {
    var run = checkout.scan("--format", "sarif", "src");
    var log = ParsedJson.parse(run.out());
    var place = "locations.0.physicalLocation.";
    assertThat(log.each("runs.0.results", place + "artifactLocation.uri"))
        .hasSize(8)
        .startsWith("src/50%25%2C%20%C3%A9%3Aa.sh", "src/k.cu");
    assertThat(log.each("runs.0.results", place + "region.startLine"))
        .containsSequence(1L, 2L, 3L, 4L, 5L);
    assertThat(log.get("runs.0.results.6.message.text").toString()).startsWith("Cell 2, line 1: ");
    for (var result : log.list("runs.0.results")) {
      assertThat(log.get("runs.0.tool.driver.rules." + result.get("ruleIndex") + ".id"))
          .isEqualTo(result.get("ruleId"));
    }
    assertThat(run.status()).isEqualTo(1);
  }

  @Test
  void sarifPassesItsSchema() {
    var schema = Needs.environment("sarif").resolve("package/lib/schemas/sarif-2.1.0-rtm.5.json");
    Needs.file(Path.of("/usr/lib/python3/dist-packages/jsonschema"));
    var file = checkout.tree.at("/log.sarif");
    var validate = Run.of("/usr/bin/python3", "-c", VALIDATE, schema, file);
    var full = checkout.scan("--format", "sarif", "src", "gone").out();
    for (var log : List.of(full, new Checkout().scan("--format", "sarif").out())) {
      checkout.tree.write("/log.sarif", log);
      assertThat(validate.finish()).isEqualTo(new Run.Result(0, "", ""));
    }
    checkout.tree.write("/log.sarif", full.replace("\"note\"", "\"notice\""));
    assertThat(validate.finish().err()).contains("'notice' is not one of");
  }

  @Test
  void eachAnnotationIsOneLineWhateverAFileIsCalled() {
    var out = checkout.scan("--format", "github", "src").out();
    assertThat(out.lines().filter(line -> line.startsWith("::")))
        .hasSize(8)
        .anyMatch(
            line ->
                line.startsWith(
                    "::warning file=src/50%25%2C é%3Aa.sh,line=1,title=rocvet"
                        + " nvidia-smi-missing::"))
        .anyMatch(line -> line.startsWith("::error file=src/k.cu,line=5,"))
        .noneMatch(line -> line.startsWith("::error::") || line.startsWith("::notice"));
    assertThat(checkout.scan("--format", "github", "-v").out()).contains("\n::notice file=src/req");
  }

  @Test
  void preCommitRunsTheHookOnStagedFiles() throws IOException {
    var preCommit = Needs.program("pre-commit");
    var tree =
        Tree.temporary()
            .write(
                "/hooks/.pre-commit-hooks.yaml",
                Files.readString(Path.of(".pre-commit-hooks.yaml")))
            .write("/work/compat.h", "#define __nanosleep(n)\n")
            .write("/work/unstaged.sh", "set -e\nnvidia-smi\n")
            .write("/work/.github/gpu.sh", "set -e\nnvidia-smi\n")
            .write("/work/README.md", "Text\n")
            .write("/work/csrc/k.cu", "__nanosleep(1);\n__trap();\n");
    var script =
        """
        git -C ../hooks init -q && git -C ../hooks add . && git init -q
        git -C ../hooks -c user.name=test -c user.email=test@localhost commit -qm Hooks
        echo "repos: [{repo: ../hooks, rev: $(git -C ../hooks rev-parse HEAD), hooks: [id: rocvet-scan]}]" >../config
        git add README.md .github && "$0" run -c ../config
        git add csrc && "$0" run -c ../config
        """;
    var run =
        Run.of("bash", "-c", script, preCommit)
            .in(tree.at("/work"))
            .env("PRE_COMMIT_HOME", tree.at("/cache"))
            .env("PATH", Needs.launcher().getParent() + ":" + System.getenv("PATH"))
            .finish();
    assertThat(run.out())
        .as(run.err())
        .containsSubsequence(
            "Passed", "Failed", "csrc/k.cu:2: error[nvidia-only-name]", "1 error.");
    assertThat(run.status()).isEqualTo(1);
  }

  @Test
  void theManualsWorkflowPassesActionlint() throws IOException {
    var actionlint = Needs.environment("actionlint").resolve("bin/actionlint");
    var page = Files.readString(Path.of("docs/scan.md"));
    var start = page.indexOf("    on: ");
    checkout.file("scan.yml", page.substring(start, page.indexOf("\n\n", start)).stripIndent());
    assertThat(Run.of(actionlint, checkout.tree.at("/work/scan.yml")).finish())
        .isEqualTo(new Run.Result(0, "", ""));
  }
}
