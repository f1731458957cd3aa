package rocvet.commands.install;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.commands.install.RealVenv.succeeded;
import static rocvet.diagnosis.Catalog.PIP_GUARD_STALE;
import static rocvet.testing.Checked.assertThatCheck;
import static rocvet.testing.UpstreamIndexes.AMD;
import static rocvet.testing.UpstreamIndexes.PYTORCH;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rocvet.commands.install.RealVenv.Tool;
import rocvet.testing.Card;
import rocvet.testing.Machine;
import rocvet.testing.Run;

/** The pip guard, under real pips. */
class LastingTest {
  private static final String CONFIG = Machine.VENV + "/pip.conf";

  @ParameterizedTest
  @CsvSource({"PIP_23_0_1, " + PYTORCH + ", gfx1100", "CURRENT_PIP, " + AMD + ", gfx1103"})
  void itOutlastsAnUpgrade(Tool tool, String index, String gfx) throws IOException {
    var venv = new RealVenv(tool).readingItsConfiguration();
    var own = "# mine\r\n[global]\r\nproxy-login = https://ada:s3cr3t@example.com/";
    venv.files.write(CONFIG, own);
    var before = venv.listing();
    succeeded(venv.install(index, "--gfx", gfx));
    var stack = venv.packages();
    succeeded(venv.pip("install", "-U", "torch", "torchvision"));
    assertThat(venv.packages()).isEqualTo(stack);
    assertThat(venv.pip("install", "--force-reinstall", "torch").status()).isNotZero();
    assertThat(venv.packages()).isEqualTo(stack);
    var state = venv.files.at(Machine.HOME + "/.local/state");
    assertThat(Run.of("grep", "-rl", "s3cr3t", state).finish().out()).isEmpty();

    succeeded(venv.machine.run("undo", "--yes"));
    assertThat(venv.listing()).isEqualTo(before);
  }

  @Test
  void itNeverTrapsAnyone() throws IOException {
    var venv = new RealVenv(Tool.CURRENT_PIP).readingItsConfiguration();
    succeeded(venv.install(AMD, "--gfx", "gfx1103"));
    succeeded(venv.install(AMD, "--gfx", "gfx1103", "--torch", "2.15"));
    assertThat(venv.files.read(Machine.VENV + "/rocvet-constraints.txt"))
        .contains("torch==2.15.0+rocm10.2.0");

    // As after a move.
    venv.files.write(CONFIG, venv.files.read(CONFIG).replace("/venv/", "/old%20place/"));
    assertThat(venv.pip("install", "jinja2").status()).isNotZero();
    assertThatCheck(venv.machine, "gfx1103").hasOnlyWarning(PIP_GUARD_STALE);
    assertThat(venv.install(AMD, "--gfx", "gfx1103", "--dry-run").out())
        .contains("Fix pip-guard-stale: rocvet's pip guard names a file that is gone.");
    succeeded(venv.machine.run("fix", "--yes", "--gfx", "gfx1103"));
    succeeded(venv.pip("install", "-U", "torch"));
    assertThat(venv.packages()).contains("torch-2.15.0+rocm10.2.0");

    succeeded(venv.pip("config", "--site", "set", "global.timeout", "99"));
    venv.files.remove(Machine.HOME + "/.local/state");
    succeeded(venv.machine.run("undo", "--yes"));
    assertThat(venv.packages()).contains("torch-2.14.1");
    assertThat(venv.files.read(CONFIG)).contains("timeout = 99").doesNotContain("rocvet");
  }

  @Test
  void underUvThePlanSaysWhatHoldsAndThatDoes() throws IOException {
    var venv = new RealVenv(Tool.UV, Card.RX_7900_XTX);
    assertThat(succeeded(venv.install(PYTORCH)))
        .containsIgnoringWhitespaces("uv does not read that");
    venv.uvPip(
        "install", "-U", "torch", "torchvision", "-c", venv.folder + "/rocvet-constraints.txt");
    assertThat(venv.packages()).contains("torch-2.14.1+rocm7.2", "torchvision-0.29.1+rocm7.2");
  }

  @Test
  void noPinAddsNothingAndLiftsWhatWouldGoStale() throws IOException {
    var venv = new RealVenv(Tool.UV);
    succeeded(venv.install(AMD, "--gfx", "gfx1103"));
    assertThat(succeeded(venv.install(AMD, "--gfx", "gfx1103", "--torch", "2.15", "--no-pin")))
        .containsIgnoringWhitespaces("as you gave --no-pin");
    assertThat(venv.listing()).doesNotContainKeys("pip.conf", "rocvet-constraints.txt");
    succeeded(venv.machine.run("undo", "install", "--yes"));
    assertThat(venv.files.read(Machine.VENV + "/rocvet-constraints.txt"))
        .contains("torch==2.14.0+");
  }
}
