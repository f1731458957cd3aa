package rocvet.repair;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import rocvet.survey.variables.HookFile;
import rocvet.testing.Captured;
import rocvet.testing.Card;
import rocvet.testing.Machine;
import rocvet.testing.Needs;
import rocvet.testing.Run;
import rocvet.testing.Tree;

class SmiRepairTest {
  private static final String CAUSE = "nvidia-smi-missing";
  private static final String HOOK = Machine.SITE + "/" + HookFile.NAME;

  private final Machine machine = Machine.with(Card.RX_6700_XT).rocmTorch().rocvetIn("/opt/rocvet");

  @Test
  void itIsMadeOnlyWhenNamedAndUndoTakesItBack() {
    assertThat(machine.run("fix", "--yes").status()).isZero();
    assertThat(machine.files().read(HOOK)).doesNotContain("# set PATH");

    var fixed = machine.run("fix", CAUSE, "--yes");
    assertThat(fixed.status()).isZero();
    assertThat(fixed.out()).contains("may think that you have an NVIDIA card");
    assertThat(machine.files().read(HOOK)).contains("# set HSA_OVERRIDE", "# set PATH");
    assertThat(machine.run("fix", CAUSE, "--yes").out()).doesNotContain("fix[");

    machine.rocvetIn("/opt/newer").run("fix", CAUSE, "--yes");
    assertThat(machine.files().read(HOOK)).contains("/opt/newer/").doesNotContain("/opt/rocvet/");
    assertThat(machine.run("undo", "--yes").status()).isZero();
    assertThat(machine.files().at(HOOK)).doesNotExist();
  }

  @Test
  void itIsRefusedBesideARealOneAndWhereNothingCanBeWritten() {
    program(machine.files(), "/usr/bin/nvidia-smi");
    var beside = machine.run("fix", CAUSE, "--yes");
    assertThat(beside.status()).isEqualTo(2);
    assertThat(beside.out()).contains("/usr/bin/nvidia-smi is there already");
    var readOnly =
        machine.without("/usr/bin/nvidia-smi").readOnly(Machine.VENV).run("fix", CAUSE, "--yes");
    assertThat(readOnly.status()).isEqualTo(2);
    assertThat(readOnly.out()).contains("rocvet run --smi");
    assertThat(machine.files().at(HOOK)).doesNotExist();
  }

  @Test
  void aHookOfTheFirstReleaseKeepsItsSettingsBesideIt() {
    var old = FirstRelease.machine().rocvetIn("/opt/rocvet");
    assertThat(old.run("fix", CAUSE, "--yes").status()).isZero();
    assertThat(old.files().read(HOOK)).contains("# set HSA_OVERRIDE", "# set PATH");
    assertThat(old.run("undo", "--yes").status()).isZero();
    assertThat(old.files().at(HOOK)).doesNotExist();
  }

  @Test
  void aRealPythonReachesItWithNoActivationAndARealOneAlwaysWins() {
    var files = Tree.temporary();
    Run.of(
            "ln",
            "-s",
            Needs.launcher().resolve("../..").normalize(),
            machine.files().folder("/opt").at("/opt/rocvet"))
        .output();
    assertThat(machine.run("fix", CAUSE, "--yes").status()).isZero();
    var base = Needs.environment("conda-build").resolve("bin/python");
    Run.of(base, "-m", "venv", "--without-pip", files.at("venv")).output();
    files.write("venv/lib/python3.11/site-packages/" + HookFile.NAME, machine.files().read(HOOK));
    var real = program(files, "cuda/nvidia-smi").getParent();
    var ask = "nvidia-smi --query-gpu=memory.total --format=csv,noheader,nounits || echo none";

    assertThat(shell(files, machine, ask).output()).isEqualTo("12288\n");
    assertThat(shell(files, machine, ask).env("PATH", "/usr/bin:/bin:" + real).output())
        .isEqualTo("real\n");
    assertThat(shell(files, machine, "PATH=$PATH:" + real + "; " + ask).output())
        .isEqualTo("real\n");
    assertThat(shell(files, machine, ask).env("ROCVET_HOOK", 0).output()).isEqualTo("none\n");
    assertThat(shell(files, Machine.with(), ask).output()).isEqualTo("none\n");
    var child = files.at("venv/bin/python") + " -c 'import os; print(os.environ[\"PATH\"])'";
    assertThat(shell(files, machine, child).output()).containsOnlyOnce("libexec/smi");
  }

  /** A command that the venv's Python starts, on that machine. */
  private static Run shell(Tree files, Machine on, String command) {
    var code = "import os, sys; os.system(sys.argv[1])";
    return Captured.on(on.files().root(), files.at("venv/bin/python"), "-c", code, command).bare();
  }

  private static Path program(Tree files, String path) {
    assertThat(files.write(path, "#!/bin/sh\necho real\n").at(path).toFile().setExecutable(true))
        .isTrue();
    return files.at(path);
  }
}
