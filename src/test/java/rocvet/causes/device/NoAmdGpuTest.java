package rocvet.causes.device;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.diagnosis.Catalog.NO_AMD_GPU;
import static rocvet.diagnosis.Catalog.TORCH_KERNELS_MISSING;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import rocvet.findings.Verdict;
import rocvet.host.Permission;
import rocvet.testing.Machine;

class NoAmdGpuTest {

  @Test
  void aLoginNodeIsToldSoAndItsPythonIsStillChecked() {
    assertThatCheck(Machine.with().rocmTorch()).hasOnlyError(NO_AMD_GPU).suggests("--gfx");
    assertThatCheck(Machine.with().torch("2.8.0+cpu"))
        .hasOnly("error " + NO_AMD_GPU, "warning cpu-wheel");
  }

  @Test
  void anAssumedGpuMakesItANoteAndIsJudged() {
    var machine = Machine.with().rocmTorch().env("ROCR_VISIBLE_DEVICES", "3");
    assertThatCheck(machine, "gfx90a").isHealthy().hasNote(NO_AMD_GPU);
    assertThatCheck(machine, "gfx1031")
        .hasOnlyError(TORCH_KERNELS_MISSING)
        .suggests("10.3.0")
        .isAboutGpus();
  }

  @Test
  void amdsAudioFunctionsAndBridgesAreNoGpus() {
    var machine = Machine.with().rocmTorch().file(Machine.pci(0) + "/vendor", "0x1002\n");
    assertThatCheck(machine.file(Machine.pci(0) + "/class", "0x040300\n")).hasOnlyError(NO_AMD_GPU);
    assertThatCheck(machine.file(Machine.pci(0) + "/class", "0x120000\n")).lacks(NO_AMD_GPU);
  }

  @Test
  void aBusThatCannotBeReadIsUnknown() {
    assertThatCheck(Machine.with().rocmTorch().refusing("/sys/bus/pci/devices", Permission.DENIED))
        .lacks(NO_AMD_GPU)
        .hasVerdict(Verdict.UNKNOWN);
  }

  @Test
  void theCommandsExamineTheSamePython() {
    var login = Machine.with().rocmTorch();
    assertThat(login.run("check", "--python", Machine.VENV).out())
        .contains(
            "rocvet check --python " + Machine.VENV + " --gfx GPU",
            "gpu:1 rocvet check --python " + Machine.VENV);
    assertThat(login.run("check").out()).contains("rocvet check --gfx GPU");
  }
}
