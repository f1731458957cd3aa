package rocvet.causes.remedies;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import rocvet.host.Host;
import rocvet.testing.Cli;
import rocvet.testing.LocalIndexes;
import rocvet.testing.Needs;
import rocvet.testing.ParsedJson;
import rocvet.testing.Run;
import rocvet.testing.Slow;
import rocvet.testing.Tree;
import rocvet.testing.UpstreamIndexes;
import rocvet.text.Shell;

/** The printed commands, run by real installers against local indexes of stand-in wheels. */
@Slow
class InstallCommandsTest {
  private static LocalIndexes indexes;

  private final Tree home = Tree.temporary();
  private final Path venv = home.at("/my venv");

  enum Tool {
    /** Debian 12's own, which the first printed line must add to a venv that has none. */
    PIP_23_0_1,
    CURRENT_PIP,
    UV
  }

  @BeforeAll
  static void publish() throws IOException {
    indexes = UpstreamIndexes.publish();
  }

  @AfterAll
  static void stop() {
    if (indexes != null) {
      indexes.close();
    }
  }

  @ParameterizedTest
  @EnumSource
  void fromCudaToPytorchsBuildToAmds(Tool tool) {
    start(tool);

    // With the index out of reach, the paste fails and leaves all as it was.
    var commands = commands("gfx1100", "cuda-wheel");
    assertThat(paste(commands.replace("/whl/", "/gone/")).status()).isNotZero();
    assertThat(installed()).contains("torch-2.14.1", "triton-3.8.0", "torchvision-0.29.1");

    succeed(commands("gfx1100", "cuda-wheel"));
    assertThat(installed())
        .contains("torch-2.14.1+rocm7.2", "torchvision-0.29.1+rocm7.2", "triton_rocm-3.8.0")
        .doesNotContain("triton-3.8.0");
    assertThat(site().resolve("triton/__init__.py")).hasContent("amd");
    assertThat(site().resolve("triton/nvidia.py")).doesNotExist();
    assertThat(check("gfx1100").status()).isZero();

    succeed(commands("gfx1103", "rocblas-kernels-missing"));
    assertThat(installed())
        .contains(
            "torch-2.14.0+rocm10.1.0",
            "torchvision-0.29.0a0+rocm10.1.0",
            "torchaudio-2.11.0.3+rocm10.1.0",
            "amd_torch_device_gfx110x-2.14.0+rocm10.1.0");
    assertThat(site().resolve("triton/__init__.py")).hasContent("therock");
    assertThat(check("gfx1103").status()).as(check("gfx1103").out()).isZero();

    succeed(
        installer(tool) + " --no-deps --force-reinstall torchvision==0.29.1 torchaudio==2.11.0");
    succeed(commands("gfx1103", "torch-companion-mismatch"));
    assertThat(installed())
        .contains("torchvision-0.29.0a0+rocm10.1.0", "torchaudio-2.11.0.3+rocm10.1.0");
    assertThat(check("gfx1103").status()).isZero();
  }

  /** A venv after {@code pip install -r requirements.txt}. */
  private void start(Tool tool) {
    var python = Needs.file(Path.of("/usr/bin/python3"));
    if (tool == Tool.UV) {
      succeed("uv venv --python " + python + " " + Shell.quote(venv));
    } else {
      succeed(python + " -m venv --without-pip " + Shell.quote(venv));
    }
    var current = Needs.environment("conda-build").resolve("lib/python3.11/site-packages");
    if (tool == Tool.CURRENT_PIP) {
      succeed("cp -r " + current + "/pip " + current + "/pip-*-info " + Shell.quote(site()));
    }
    var first =
        tool == Tool.PIP_23_0_1
            ? "PYTHONPATH=/usr/share/python-wheels/pip-23.0.1-py3-none-any.whl "
            : "";
    succeed(first + installer(tool) + " torch torchvision torchaudio");
  }

  private String installer(Tool tool) {
    var python = Shell.quote(venv.resolve("bin/python"));
    return tool == Tool.UV ? "uv pip install --python " + python : python + " -m pip install";
  }

  /** The commands of every finding with that id, which must be the first. */
  private String commands(String gpu, String id) {
    var findings = ParsedJson.parse(check(gpu).out()).list("findings");
    assertThat(findings.getFirst().get("id")).isEqualTo(id);
    return findings.stream()
        .filter(finding -> finding.get("id").equals(id))
        .flatMap(finding -> ((List<?>) finding.get("remedy.commands")).stream())
        .map(String::valueOf)
        .collect(Collectors.joining("\n"));
  }

  private Run.Result check(String gpu) {
    return Cli.run(
        Host.current().as(Map.of("HOME", home.root().toString()), home.root()),
        "",
        "check",
        "--strict",
        "--json",
        "--python",
        venv.toString(),
        "--gfx",
        gpu);
  }

  private void succeed(String commands) {
    var result = paste("set -e\n" + commands);
    assertThat(result.status()).as("%s%n%s%s", commands, result.out(), result.err()).isZero();
  }

  /** PyPI is configured as an extra index too, as on machines where a mirror is. */
  private Run.Result paste(String commands) {
    var pypi = indexes.redirect(UpstreamIndexes.PYPI);
    return Run.of("bash", "-c", indexes.redirect(commands))
        .bare()
        .in(home.root())
        .env("HOME", home.root())
        .env("PATH", Needs.environment("uv").resolve("bin") + ":/usr/bin:/bin")
        .env("PIP_CONFIG_FILE", "/dev/null")
        .env("PIP_DISABLE_PIP_VERSION_CHECK", "1")
        .env("PIP_NO_COMPILE", "0")
        .env("PIP_INDEX_URL", pypi)
        .env("PIP_EXTRA_INDEX_URL", pypi)
        .env("UV_NO_CONFIG", "1")
        .env("UV_DEFAULT_INDEX", pypi)
        .env("UV_EXTRA_INDEX_URL", pypi)
        .finish();
  }

  private Path site() {
    return venv.resolve("lib")
        .resolve(venv.resolve("lib").toFile().list()[0])
        .resolve("site-packages");
  }

  private List<String> installed() {
    return Stream.of(site().toFile().list()).map(name -> name.replace(".dist-info", "")).toList();
  }
}
