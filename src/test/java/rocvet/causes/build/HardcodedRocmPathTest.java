package rocvet.causes.build;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.diagnosis.Catalog.HARDCODED_ROCM_PATH;
import static rocvet.testing.BuildMachine.checkBuild;

import org.junit.jupiter.api.Test;
import rocvet.testing.BuildMachine;
import rocvet.testing.Card;
import rocvet.testing.Checked;
import rocvet.testing.Machine;

class HardcodedRocmPathTest {
  private final Machine machine =
      BuildMachine.linking(BuildMachine.healthy(Card.MI210), "c10;/opt/rocm/lib/libamdhip64.so");

  @Test
  void isAnErrorForBuildsAndAWarningOtherwise() {
    checkBuild(machine)
        .hasOnlyError(HARDCODED_ROCM_PATH)
        .shows("Caffe2Targets.cmake:2")
        .suggests("at PyTorch's own copies", "rocvet fix")
        .isAutomatic(true);
    Checked.assertThatCheck(machine).hasOnlyWarning(HARDCODED_ROCM_PATH);
  }

  @Test
  void someoneWithNoSdkIsNotWarned() {
    Checked.assertThatCheck(machine.without(BuildMachine.SDK).env("ROCM_PATH", null)).isHealthy();
  }

  @Test
  void aPathThatExistsACommentAndADefaultAreNoFault() {
    machine.file(
        BuildMachine.TARGETS,
        machine.files().read(BuildMachine.TARGETS)
            + "# INTERFACE_LINK_LIBRARIES \"/old/libx.so\"\nset(A \"/old/liby.so\")\n");
    checkBuild(machine.file("/opt/rocm/lib/libamdhip64.so", "")).isHealthy();
  }

  @Test
  void aPathIntoAnotherMajorVersionIsRedirectedForBuilds() {
    machine.file("/opt/rocm/lib/libamdhip64.so", "").file("/opt/rocm/.info/version", "6.2.0");
    checkBuild(machine).isHealthy();
    machine.file("/opt/rocm/.info/version", "7.0.0");
    Checked.assertThatCheck(machine).isHealthy();
    checkBuild(machine).hasOnlyError(HARDCODED_ROCM_PATH).shows("belongs to ROCm 7.0.0");
    assertThat(machine.run("fix", "--build", "--yes").status()).isZero();
    assertThat(machine.files().read(BuildMachine.TARGETS)).doesNotContain("/opt/rocm/");
  }

  @Test
  void aReadOnlyTorchIsBuiltAgainstThroughRun() {
    checkBuild(machine.readOnly(Machine.VENV))
        .hasOnlyError(HARDCODED_ROCM_PATH)
        .hasCommands("rocvet run --build -- pip install .");
  }

  @Test
  void aLibraryThatTorchLacksComesFromAnSdkOfItsMajorVersionOnly() {
    BuildMachine.linking(machine, "/opt/rocm/lib/libMIOpen.so.1.0");
    assertThat(BuildMachine.survey(machine).build().deadPaths().getFirst().standIn().library())
        .hasToString(BuildMachine.SDK + "/lib/libMIOpen.so");
    BuildMachine.sdk(machine, "5.7.1").without(BuildMachine.SDK + "/lib/libMIOpen.so");
    checkBuild(machine).hasOnlyError(HARDCODED_ROCM_PATH).isAutomatic(false);
  }
}
