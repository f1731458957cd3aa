package rocvet.trial;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.testing.Card.RAPHAEL_IGPU;
import static rocvet.testing.Card.RX_6700_XT;
import static rocvet.testing.Card.RX_7900_XTX;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.facts.Hook;
import rocvet.facts.Variables;
import rocvet.testing.Card;
import rocvet.testing.Machine;

class HarmfulOverridesTest {
  private static Machine machine(String override, Card... cards) {
    return TrialMachine.withRuntime(Machine.with(cards), TrialMachine.ROCM)
        .env("HIP_COUNT", "" + cards.length)
        .env(Variables.OVERRIDE, override);
  }

  @Test
  void theFixEditsTheProfileThatSetsOne() {
    var machine =
        TrialMachine.withTorch(Machine.with(RX_7900_XTX).rocmTorch())
            .env(Variables.OVERRIDE, "10.3.0")
            .file(Machine.HOME + "/.bashrc", "export HSA_OVERRIDE_GFX_VERSION=10.3.0\n");
    assertThat(machine.run("test").out())
        .contains("'1s|.*|unset HSA_OVERRIDE_GFX_VERSION|' /home/ada/.bashrc");
  }

  @Test
  void neitherHipNorTorchRunsUnderOneAndItStaysAnError() {
    var machine =
        TrialMachine.withTorch(Machine.with(RX_7900_XTX).rocmTorch())
            .env(Variables.OVERRIDE, "10.3.0");
    var result = machine.run("test");
    assertThat(TrialMachine.notes(machine))
        .contains("launch 0 plain", "torch plain")
        .noneMatch(line -> line.contains("10.3.0"));
    assertThat(result.out())
        .containsSubsequence(
            "testing without HSA_OVERRIDE_GFX_VERSION=10.3.0",
            "--keep-override",
            "hip-runtime",
            "error[wrong-gfx-override]",
            "without it, every step passed")
        .doesNotContain("Differs");
    assertThat(result.status()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"test --ignore wrong-gfx-override", "report --test"})
  void nothingButTheOptionKeepsIt(String command) {
    var machine = machine("10.3.0", RX_7900_XTX);
    machine.run(command.split(" ", -1));
    assertThat(TrialMachine.notes(machine)).containsExactly("launch 0 plain");
  }

  @Test
  void theOptionKeepsIt() {
    var machine = machine("10.3.0", RX_7900_XTX);
    assertThat(TrialMachine.test(machine, "--keep-override").json().list("dropped_overrides"))
        .isEmpty();
    assertThat(TrialMachine.notes(machine)).containsExactly("launch 0 10.3.0");
  }

  @Test
  void aSoundOneIsKept() {
    var machine = machine("10.3.0", RX_6700_XT);
    assertThat(TrialMachine.test(machine).json().list("dropped_overrides")).isEmpty();
    assertThat(TrialMachine.notes(machine)).containsExactly("launch 0 10.3.0");
  }

  @Test
  void oneGpusOverrideGoesAndSoDoesTheGeneralOneBehindIt() {
    var machine = machine("9.0.6", RX_7900_XTX).env(Variables.OVERRIDE + "_1", "junk");
    var tested = TrialMachine.test(machine);
    assertThat(tested.json().each("dropped_overrides", "value")).containsExactly("9.0.6", "junk");
    assertThat(tested.causes()).startsWith("malformed-gfx-override", "wrong-gfx-override");
    assertThat(TrialMachine.notes(machine)).containsExactly("launch 0 plain");
  }

  @Test
  void aRetryUsesTheSoundOverrideAndNotTheUsers() {
    var machine =
        machine("11.0.0", RX_6700_XT).env("HIP_FAULT", "error-98").env("HIP_CURE", "10.3.0");
    assertThat(TrialMachine.test(machine).json().each("retries", "result")).containsExactly("pass");
    assertThat(TrialMachine.notes(machine)).containsExactly("launch 0 plain", "launch 0 10.3.0");
  }

  @Test
  void anIgpuRunsNothingUnderTheCardsOverride() {
    var machine = machine("11.0.0", RX_7900_XTX, RAPHAEL_IGPU);
    assertThat(TrialMachine.test(machine).step("hip-device@1").get("detail"))
        .asString()
        .contains("hang");
    assertThat(TrialMachine.notes(machine)).containsExactly("launch 0 11.0.0");
  }

  @Test
  void hipGetsWhatTheHookWouldSet() {
    var machine = Machine.with(RX_6700_XT).rocmTorch();
    assertThat(machine.run("fix", "--yes").status()).isZero();
    var judged = machine.check().facts().variables();
    assertThat(WorkerVariables.settled(machine.host(), judged, Set.of()).variables())
        .containsEntry(Variables.OVERRIDE, "10.3.0");
  }

  @Test
  void aHookThatSetsOneIsTurnedOffAndItsOtherSettingsStay() {
    var machine = TrialMachine.withTorch(Machine.with(RX_7900_XTX).rocmTorch());
    TrialMachine.program(
        machine,
        Machine.VENV + "/bin/python",
        "[ \"$2\" = -u ] && echo \"hook=$ROCVET_HOOK $MIOPEN_USER_DB_PATH\" >>notes");
    machine.file(
        Machine.SITE + "/rocvet-hook.pth",
        """
        # rocvet-hook 1
        # set HSA_OVERRIDE_GFX_VERSION 10.3.0 any - torch-kernels-missing
        # set MIOPEN_USER_DB_PATH %2Ftmp any - miopen-cache-unwritable
        import sys
        """);
    assertThat(TrialMachine.test(machine).json().each("dropped_overrides", "value"))
        .containsExactly("10.3.0");
    assertThat(TrialMachine.notes(machine)).containsExactly("launch 0 plain", "hook=0 /tmp");
  }

  @Test
  void oneThatAParentsHookSetIsDroppedToo() {
    var machine = machine("10.3.0", RX_7900_XTX).env(Hook.MARK + Variables.OVERRIDE, "10.3.0");
    assertThat(TrialMachine.test(machine).json().each("dropped_overrides", "name"))
        .isEqualTo(List.of(Variables.OVERRIDE));
    assertThat(TrialMachine.notes(machine)).containsExactly("launch 0 plain");
  }
}
