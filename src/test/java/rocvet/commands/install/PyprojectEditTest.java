package rocvet.commands.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import rocvet.causes.remedies.ProjectToml;
import rocvet.text.Toml;

class PyprojectEditTest {
  static final ProjectToml ROCM =
      new ProjectToml(
          List.of(ProjectToml.pin("torch", "2.9.1+rocm6.4"), ProjectToml.pin("triton-rocm", "3.5")),
          "https://example.com/rocm6.4",
          false);

  static final String PROJECT =
      """
      [project]  # ours
      description = \"""
      [tool.uv] is no table here\"""
      dependencies = ["Torch==2.7.1; python_version > \\"3.9\\"", 'numpy']

      [tool.uv.sources]
      lib = { path = "../lib" }

      # Style
      [tool.ruff]
      line-length = 100\
      """;

  @Test
  void allElseStaysAsItIs() throws IOException {
    var expected =
        """
        [project]  # ours
        description = \"""
        [tool.uv] is no table here\"""
        dependencies = [
            "torch==2.9.1+rocm6.4; sys_platform == 'linux'",
            "triton-rocm==3.5; sys_platform == 'linux'",
            "Torch==2.7.1; (python_version > '3.9') and sys_platform != 'linux'", 'numpy']

        [tool.uv.sources]
        lib = { path = "../lib" }
        torch = [{ index = "rocm", marker = "sys_platform == 'linux'" }]
        triton-rocm = [{ index = "rocm", marker = "sys_platform == 'linux'" }]

        # Style
        [tool.ruff]
        line-length = 100

        [tool.uv]
        override-dependencies = [
            "triton; sys_platform == 'never'",
        ]

        [[tool.uv.index]]
        name = "rocm"
        url = "https://example.com/rocm6.4"
        explicit = true
        """;
    assertThat(PyprojectEdit.apply(PROJECT, ROCM)).isEqualTo(expected);
    assertThat(PyprojectEdit.apply(expected, ROCM)).isEqualTo(expected);
    assertThat(PyprojectEdit.apply("\uFEFF" + PROJECT.replace("\n", "\r\n"), ROCM))
        .isEqualTo("\uFEFF" + expected.replace("\n", "\r\n"));
  }

  @Test
  void aProjectWithNoDependenciesYetGetsThem() throws IOException {
    for (var text : List.of("[project]", "[project]\ndependencies = []\n[project.urls]\na = 'b'")) {
      assertThat(Toml.parse(PyprojectEdit.apply(text, ROCM)).at("project", "dependencies").items())
          .extracting(Toml::text)
          .isEqualTo(ROCM.dependencies());
    }
  }

  @Test
  void aChoiceOfTheProjectsOwnIsNotUndone() {
    Map.of(
            "[tool.uv.sources]\ntorch = { index = 'cu128' }", "a source of its own for torch",
            "[[tool.uv.sources.TorchVision]]\nindex = 'cpu'", "a source of its own",
            "[[tool.uv.index]]\nname = 'rocm'\nurl = 'x'", "its own indexes",
            "dynamic = ['dependencies']", "does not list",
            "[tool.uv]\nsources = { lib = { path = 'x' } }", "does not edit",
            "[tool]\nuv = { package = false }", "does not edit",
            "[tool.uv]\nsources.lib = { path = 'x' }", "does not edit")
        .forEach(
            (text, words) ->
                assertThatThrownBy(() -> PyprojectEdit.apply("[project]\n" + text, ROCM))
                    .hasMessageContaining(words));
  }
}
