package rocvet.commands.install;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.commands.install.RealVenv.succeeded;
import static rocvet.diagnosis.Catalog.LOCKFILE_RESTORES_CUDA;
import static rocvet.testing.Checked.assertThatCheck;
import static rocvet.testing.UpstreamIndexes.AMD;
import static rocvet.testing.UpstreamIndexes.PYTORCH;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rocvet.commands.install.RealVenv.Tool;
import rocvet.testing.Listing;
import rocvet.testing.LocalIndexes;
import rocvet.testing.Machine;
import rocvet.testing.Run;
import rocvet.testing.Tree;

/** Projects of the real uv's. */
class UvProjectTest {
  private static final String FOLDER = Machine.HOME + "/my project";
  private static final String TOML = FOLDER + "/pyproject.toml";
  private static final String PROJECT =
      """
      # Our trainer, für alle.
      [project]
      name = "trainer"
      version = "1"
      requires-python = ">=3.11"
      dependencies = [
          "torch>=2.14.1",  # for the new optimiser
          "torchvision",
          "jinja2",
      ]
      """;

  private RealVenv venv;

  @ParameterizedTest
  @CsvSource({PYTORCH + ", gfx1100, 2.14.1+rocm7.2", AMD + ", gfx1103, 2.15.0+rocm10.2.0"})
  void itOutlastsUvRunAndIsUndoneByteForByte(String index, String gfx, String torch)
      throws IOException {
    project(PROJECT);
    var before = listing();
    succeeded(venv.install(index, "--gfx", gfx));
    assertThat(venv.files.read(TOML)).contains("für alle.", "# for the new optimiser");
    var after = listing();
    assertThat(uv("run", "--locked", "true").err()).doesNotContain("nstalled");
    assertThat(uv("sync").err()).doesNotContain("nstalled");
    assertThat(torch()).isEqualTo(torch);
    assertThatCheck(venv.machine, gfx).isHealthy();
    assertThat(succeeded(venv.install(index, "--gfx", gfx))).contains("nothing to install");
    assertThat(listing()).isEqualTo(after);
    assertThat(uv("export", "--no-hashes").out())
        .contains("torch==2.14.1 ; sys_platform != 'linux'");

    var edited = venv.files.read(TOML);
    venv.files.write(TOML, edited + "# later\n");
    var refused = venv.machine.run("undo", "--yes");
    assertThat(refused.out()).containsIgnoringWhitespaces("pyproject.toml has changed since");
    assertThat(refused.status()).isEqualTo(2);
    venv.files.write(TOML, edited);
    assertThat(listing()).isEqualTo(after);
    succeeded(venv.machine.run("undo", "--yes"));
    assertThat(listing()).isEqualTo(before);
  }

  @Test
  void anotherBuildTakesThePlaceOfTheFirstEditAndALoginIsNotSaved() throws IOException {
    project(PROJECT);
    var login = RealVenv.url(PYTORCH).replace("://", "://" + LocalIndexes.LOGIN + "@");
    var index = login.replace("/download.", "/private/download.");
    succeeded(venv.machine.run("install", "--yes", "--gfx=gfx1100", "--index-url", index));
    assertThat(Run.of("grep", "-rl", "s3cr3t", venv.files.at(FOLDER)).finish().out()).isEmpty();
    succeeded(venv.install(AMD, "--gfx", "gfx1103", "--torch", "2.14"));
    assertThat(venv.files.read(TOML))
        .contains("\"torch>=2.14.1; sys_platform != 'linux'\",  # for")
        .doesNotContain("rocm7.2", "triton-rocm", "never");
    assertThat(uv("sync", "--locked").err()).doesNotContain("nstalled");
    assertThat(torch()).isEqualTo("2.14.0+rocm10.1.0");
  }

  @Test
  void checkWarnsAndEitherRemedyHolds() throws IOException {
    project(PROJECT);
    succeeded(venv.install(PYTORCH, "--gfx", "gfx1100", "--no-pin"));
    assertThat(venv.files.read(TOML)).isEqualTo(PROJECT);
    assertThatCheck(venv.machine, "gfx1100").hasOnlyWarning(LOCKFILE_RESTORES_CUDA);
    var lines = venv.machine.check("gfx1100").findings().getFirst().remedy().commands();

    assertThat(succeeded(venv.install(PYTORCH, "--gfx", "gfx1100"))).doesNotContain("Download");
    assertThatCheck(venv.machine, "gfx1100").isHealthy();
    succeeded(venv.machine.run("undo", "install", "--yes"));
    assertThat(venv.files.read(TOML)).isEqualTo(PROJECT);

    var head = PROJECT.substring(0, PROJECT.indexOf("dependencies"));
    venv.files.write(
        TOML,
        head
            + RealVenv.url(
                String.join("\n", lines.subList(lines.indexOf("[project]") + 1, lines.size()))));
    uv("run", "true");
    assertThat(torch()).isEqualTo("2.14.1+rocm7.2");
    assertThatCheck(venv.machine, "gfx1100").isHealthy();
  }

  @Test
  void aWorkspaceAndAProjectBesideItKeepTheirPaths() throws IOException {
    var member = "[project]\nname = \"%s\"\nversion = \"1\"\n[tool.uv]\npackage = false\n";
    project(
        PROJECT.replace("\"jinja2\",", "\"jinja2\", \"part\", \"beside\",")
            + """
            [tool.uv.workspace]
            members = ["parts/*"]
            [tool.uv.sources]
            part = { workspace = true }
            beside = { path = "../beside", package = false }
            """,
        Map.of(
            FOLDER + "/parts/part/pyproject.toml", member.formatted("part"),
            Machine.HOME + "/beside/pyproject.toml", member.formatted("beside")));
    // A companion that the lock has comes along, though it is not installed yet.
    uv("pip", "uninstall", "torchvision");
    succeeded(venv.install(PYTORCH, "--gfx", "gfx1100"));
    assertThat(venv.files.read(FOLDER + "/uv.lock")).doesNotContain(".rocvet");
    assertThat(uv("sync", "--locked").err()).doesNotContain("nstalled");
    assertThat(venv.files.at(Machine.HOME + "/beside/pyproject.toml")).exists();
  }

  @Test
  void aLockThatFailsChangesNothing() throws IOException {
    project(PROJECT);
    RealVenv.indexes().add("https://pypi.org/simple", "fussy", "1.0", Tree.temporary(), "torch<2");
    venv.files.write(TOML, PROJECT + "[dependency-groups]\nold = [\"fussy\"]\n");
    var before = listing();
    var result = venv.install(PYTORCH, "--gfx", "gfx1100");
    assertThat(result.err()).contains("fussy");
    assertThat(result.out()).contains("Nothing was changed. uv could not lock");
    assertThat(result.status()).isEqualTo(1);
    assertThat(listing()).isEqualTo(before);
  }

  @Test
  void aCudaPackageThatTheProjectAsksForStays() throws IOException {
    project(PROJECT.replace("jinja2", "nvidia-cublas"));
    var before = listing();
    succeeded(venv.install(PYTORCH, "--gfx", "gfx1100"));
    assertThat(uv("sync").err()).doesNotContain("nstalled");
    succeeded(venv.machine.run("undo", "--yes"));
    assertThat(listing()).isEqualTo(before);
  }

  private void project(String text) throws IOException {
    project(text, Map.of());
  }

  private void project(String text, Map<String, String> more) throws IOException {
    venv = new RealVenv(Tool.UV).readingItsConfiguration();
    venv.files.write(TOML, text);
    more.forEach(venv.files::write);
    uv("sync", "--python", "/usr/bin/python3.11");
    venv.machine.without(Machine.VENV).env("VIRTUAL_ENV", FOLDER + "/.venv");
  }

  private Run.Result uv(String... words) {
    var result = venv.command(RealVenv.uv(), List.of(words)).in(venv.files.at(FOLDER)).finish();
    succeeded(result);
    return result;
  }

  private String torch() {
    var version = venv.files.read(FOLDER + "/.venv/lib/python3.11/site-packages/torch/version.py");
    return version.replaceFirst("(?s).*__version__ = '([^']*)'.*", "$1");
  }

  private Map<String, String> listing() {
    var listing = Listing.of(venv.files.at(FOLDER));
    listing.keySet().removeIf(path -> path.contains("site-packages/__pycache__"));
    return listing;
  }
}
