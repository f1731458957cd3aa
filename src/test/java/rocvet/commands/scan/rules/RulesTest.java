package rocvet.commands.scan.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import rocvet.commands.scan.Project;
import rocvet.commands.scan.ScanCauses;
import rocvet.findings.Evidence;

/**
 * Runs the cases in src/test/resources/scan, a file for each id. "=== title" starts a case and "---
 * path" a file in it. A line that must be reported ends in "<== severity"; all others must not be.
 */
class RulesTest {
  @TempDir Path folder;

  @TestFactory
  Stream<DynamicTest> cases() throws IOException {
    var tests = new ArrayList<DynamicTest>();
    for (var cause : ScanCauses.ALL) {
      var id = cause.id();
      var text = Files.readString(Path.of("src/test/resources/scan", id + ".txt"));
      assertThat(text).as(id).contains("<== ");
      for (var one : text.substring(4).split("(?m)^=== ", -1)) {
        var title = one.lines().findFirst().orElseThrow();
        tests.add(DynamicTest.dynamicTest(id + ": " + title, () -> check(id, one)));
      }
    }
    return tests.stream();
  }

  private void check(String id, String text) throws IOException {
    var project = new Project(Files.createTempDirectory(folder, "case"));
    var expected = new ArrayList<String>();
    var files = List.of(text.split("(?m)^--- ", -1));
    for (var file : files.subList(1, files.size())) {
      var lines = file.lines().toList();
      var source = new StringBuilder();
      for (int i = 1; i < lines.size(); i++) {
        var parts = lines.get(i).split(" +<== ", -1);
        source.append(parts[0]).append('\n');
        if (parts.length > 1) {
          expected.add(lines.getFirst() + ":" + i + " " + parts[1] + " " + id);
        }
      }
      project.file(lines.getFirst(), source.toString());
    }
    assertThat(project.hits()).containsExactlyInAnyOrderElementsOf(expected);
    for (var finding : project.scan().findings()) {
      assertThat(List.of(finding.summary(), finding.effect(), finding.remedy().text()))
          .noneMatch(String::isBlank);
    }
    // As pre-commit passes them, each file must get what it got among the others.
    project.file(".git/HEAD", "");
    assertThat(
            files.stream()
                .skip(1)
                .flatMap(file -> project.hitsOf(file.lines().findFirst().orElseThrow()).stream()))
        .as("one file at a time")
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  void aScriptThatStopsWithoutCudaHomeDoesNotHideItsKernels() {
    var setup =
        """
        from torch.utils.cpp_extension import CUDA_HOME, CUDAExtension
        if CUDA_HOME is None:
            raise RuntimeError("no CUDA")
        CUDAExtension("ops", ["kernels/wait.cu"], extra_compile_args={"nvcc": ["--use_fast_math"]})
        """;
    var project = new Project(folder).file("setup.py", setup).file("kernels/wait.cu", "__trap();");
    assertThat(project.hits())
        .containsExactly(
            "kernels/wait.cu:1 error nvidia-only-name",
            "setup.py:2 error cuda-toolkit-expected",
            "setup.py:4 warning nvcc-only-flag");
  }

  @Test
  void aNameThatLooksLikeABlankStaysAsItIs() {
    var project =
        new Project(folder)
            .file("setup.py", "hipify(includes=['a/*'])\n")
            .file("a/in.cu", "")
            .file("b/{2}$1.cu", "");
    assertThat(project.scan().findings().getFirst().summary()).startsWith("b/{2}$1.cu is missing");
  }

  @Test
  void remediesNameTheChange() {
    var hits =
        new Project(folder)
            .file("my job.sh", "nvidia-smi\n")
            .file("setup.py", "hipify(includes=['a/*'])\n")
            .file("a/in.cu", "")
            .file("b/out.cu", "")
            .scan()
            .hits();
    assertThat(hits.get(0).finding().remedy().commands())
        .containsExactly("rocvet run --smi -- bash 'my job.sh'");
    assertThat(hits.get(1).finding().remedy().text()).startsWith("Add b/out.cu to the list");
  }

  @Test
  void repeatsInAFileAreOneFindingThatListsThem() {
    var hits = new Project(folder).file("k.cu", "asm(\"bar.sync 0;\");\n".repeat(5)).scan().hits();
    assertThat(hits).hasSize(1);
    assertThat(hits.getFirst().finding().evidence())
        .extracting(Evidence::source)
        .containsExactly("k.cu:1", "k.cu:2", "k.cu:3", "k.cu:4", "k.cu:5");
  }
}
