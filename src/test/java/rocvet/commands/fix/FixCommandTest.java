package rocvet.commands.fix;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.diagnosis.Catalog.NEEDLESS_GFX_OVERRIDE;
import static rocvet.testing.Checked.assertThatCheck;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import rocvet.survey.variables.HookFile;
import rocvet.testing.BuildMachine;
import rocvet.testing.Card;
import rocvet.testing.Cli;
import rocvet.testing.Listing;
import rocvet.testing.Machine;
import rocvet.testing.ParsedJson;
import rocvet.testing.Run;

class FixCommandTest {
  private static final String OVERRIDE = "HSA_OVERRIDE_GFX_VERSION";
  private final Machine machine = Machine.with(Card.RX_6700_XT).rocmTorch();
  private final Path hook = machine.files().at(Machine.SITE + "/" + HookFile.NAME);

  @Test
  void checkOffersItWithTheSameSubject() {
    assertThat(machine.run("check").out())
        .contains("\n    rocvet fix\n  Or, for this terminal only:\n    export " + OVERRIDE);
    assertThat(machine.run("check", "--python", Machine.VENV, "--gfx", "gfx1031").out())
        .endsWith("Next: rocvet fix --python /home/ada/venv --gfx gfx1031\n");
    assertThat(machine.readOnly(Machine.VENV).run("check").out()).doesNotContain("rocvet fix");
    assertThat(machine.run("fix").out()).contains("`rocvet run` needs no change");
  }

  @Test
  void withNoTerminalOrOnADryRunNothingIsWritten() {
    var original = Listing.of(machine.files().root());
    var result = machine.run("fix");
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains("--yes");
    assertThat(machine.run("fix", "--dry-run", "--yes").out())
        .contains("Set " + OVERRIDE + "=10.3.0", HookFile.NAME)
        .doesNotContain("import ");
    assertThat(machine.run("fix", "--dry-run", "-v").out())
        .contains("+# set " + OVERRIDE + " 10.3.0", "+import sys");
    assertThat(machine.run("fix", "no-such-cause").status()).isEqualTo(2);
    assertThat(machine.run("fix", "--yes", "igpu-selected").status()).isZero();
    assertThat(Listing.of(machine.files().root())).isEqualTo(original);
    assertThat(machine.run("fix", "--yes").out()).endsWith(": rocvet test\n");
    assertThat(machine.run("undo").status()).isEqualTo(2);
    assertThat(machine.run("undo", "--dry-run").out()).contains("remove ~/venv");
    assertThat(hook).exists();
  }

  @Test
  void onATerminalItAsks() throws IOException {
    Files.createSymbolicLink(
        machine.files().folder("/proc/self/fd").at("/proc/self/fd/0"), Path.of("/dev/pts/0"));
    assertThat(Cli.run(machine.host(), "\n", "fix").status()).isEqualTo(1);
    assertThat(hook).doesNotExist();
    assertThat(Cli.run(machine.host(), "y\n", "fix").err()).contains("Make this fix? [y/N]");
    assertThatCheck(machine).isHealthy();
  }

  @Test
  void checkSaysWhenTheOverrideHasLapsed() {
    machine.run("fix", "--yes");
    assertThat(ParsedJson.parse(machine.run("check", "--json").out()).each("hook", "state"))
        .containsExactly("applied");
    machine.torch("2.8.0+rocm6.4", "gfx1030", "gfx1031");
    assertThat(ParsedJson.parse(machine.run("check", "--json").out()).each("hook", "state"))
        .containsExactly("lapsed");
    assertThat(machine.run("check").out())
        .contains("another PyTorch (2.8.0+rocm6.4); `rocvet fix torch-kernels-missing` removes it");
    assertThatCheck(machine).isHealthy().lacks(NEEDLESS_GFX_OVERRIDE);
    assertThat(machine.run("fix", "--yes", "torch-kernels-missing").status()).isZero();
    assertThat(hook).doesNotExist();
    assertThat(machine.run("undo", "--yes").status()).isZero();
    assertThat(hook).doesNotExist();
  }

  @Test
  void jsonHasThePlanAndWhatCameOfIt() {
    var plan = ParsedJson.parse(machine.run("fix", "--json", "--dry-run").out());
    assertThat(plan.keys())
        .containsExactly(
            "schema",
            "verdict",
            "unknown",
            "environment",
            "repairs",
            "findings",
            "undo",
            "install");
    assertThat(plan.list("repairs").getFirst().keys())
        .containsExactly(
            "id", "summary", "result", "reason", "plan", "files", "changes", "variables");
    assertThat(plan.each("repairs", "result")).containsExactly("planned");
    assertThat(plan.get("repairs.0.changes.0.action")).isEqualTo("create");
    assertThat(plan.get("repairs.0.variables.0.value")).isEqualTo("10.3.0");
    assertThat(plan.get("verdict")).isEqualTo("broken");
    assertThat(plan.get("undo")).isNull();
    var unasked = machine.run("fix", "--json");
    assertThat(unasked.status()).isEqualTo(2);
    assertThat(unasked.out()).isEmpty();
    assertThat(hook).doesNotExist();

    var result = machine.run("--json", "fix", "--yes", "--python", Machine.VENV);
    assertThat(result.status()).isZero();
    assertThat(result.out()).startsWith("{").endsWith("}\n");
    assertThat(result.err()).isEmpty();
    var done = ParsedJson.parse(result.out());
    assertThat(done.each("repairs", "result")).containsExactly("done");
    assertThat(done.get("verdict")).isEqualTo("ok");
    assertThat(done.get("undo")).isEqualTo("rocvet undo --python " + Machine.VENV);

    var left = machine.env(OVERRIDE, "11.0.0").run("fix", "--json", "--yes");
    assertThat(left.status()).isEqualTo(1);
    assertThat(ParsedJson.parse(left.out()).each("findings", "id"))
        .containsExactly("wrong-gfx-override");
  }

  @Test
  void besideJsonTheQuestionAndItsPlanGoToStderr() throws IOException {
    Files.createSymbolicLink(
        machine.files().folder("/proc/self/fd").at("/proc/self/fd/0"), Path.of("/dev/pts/0"));
    var result = Cli.run(machine.host(), "n\n", "fix", "--json");
    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).contains("Set " + OVERRIDE, "Make this fix?");
    assertThat(ParsedJson.parse(result.out()).each("repairs", "result")).containsExactly("planned");
    assertThat(hook).doesNotExist();
  }

  @Test
  void severalSettingsShareTheHook() {
    var both =
        Machine.with(Card.RAPHAEL_IGPU, Card.RX_6700_XT)
            .rocmTorch()
            .readOnly(Machine.HOME + "/.config");
    both.files().folder(Machine.HOME + "/.config");
    var result = both.run("fix", "--yes");
    assertThat(result.status()).as(result.out()).isZero();
    assertThatCheck(both).isHealthy();
    assertThat(ParsedJson.parse(both.run("check", "--json").out()).each("hook", "state"))
        .containsExactly("applied", "applied", "applied");
    both.run("undo", "--yes");
    assertThat(both.files().at(Machine.SITE + "/" + HookFile.NAME)).doesNotExist();
  }

  @Test
  void aLoginNodeRepairsForTheGpuThatIsNamed() {
    var login = Machine.with().rocmTorch();
    assertThat(login.run("fix", "--yes", "--gfx", "gfx1031").status()).isZero();
    assertThatCheck(
            machine.file(
                Machine.SITE + "/" + HookFile.NAME,
                login.files().read(Machine.SITE + "/" + HookFile.NAME)))
        .isHealthy();
  }

  @Test
  void theStoryOnALoginNodeEndsWithRocmPathSet() {
    var login =
        BuildMachine.linking(BuildMachine.healthy(), "/opt/rocm/lib/libamdhip64.so")
            .env("ROCM_PATH", null);
    var result = login.run("fix", "--yes");
    assertThat(result.status()).as(result.out()).isZero();
    BuildMachine.checkBuild(login).isHealthy();
    assertThat(login.run("check").out()).contains("sets ROCM_PATH=/opt/rocm-6.0.0");
  }

  @Test
  void theUsersOwnValueGetsAProfileEditThatWorks() {
    var profile = Machine.HOME + "/.bashrc";
    machine
        .env(OVERRIDE, "11.0.0")
        .file(profile, "if true; then\n  export " + OVERRIDE + "=11.0.0\nfi\n");
    var result = machine.run("fix", "--yes");
    assertThat(result.status()).isEqualTo(1);
    assertThat(hook).doesNotExist();
    var sed =
        result.out().lines().filter(line -> line.contains("sed -i")).findFirst().orElseThrow();
    Run.of("bash", "-c", sed.replace(profile, machine.files().at(profile).toString())).output();
    assertThat(machine.files().read(profile))
        .isEqualTo("if true; then\n  export " + OVERRIDE + "=10.3.0\nfi\n");
  }
}
