package rocvet.causes.build;

import static rocvet.diagnosis.Catalog.MIXED_ROCM_LIBRARIES;
import static rocvet.testing.BuildMachine.checkBuild;

import org.junit.jupiter.api.Test;
import rocvet.testing.BuildMachine;
import rocvet.testing.Card;
import rocvet.testing.Checked;
import rocvet.testing.Machine;

class MixedSdkTest {
  private final Machine machine = BuildMachine.healthy(Card.MI210);

  @Test
  void anotherMajorVersionIsAnErrorForBuildsAlone() {
    BuildMachine.sdk(machine, "7.0.1").env("ROCM_PATH", "/opt/rocm-7.0.1");
    checkBuild(machine)
        .hasOnlyError(MIXED_ROCM_LIBRARIES)
        .shows("ROCm 7.0", "PyTorch uses 6.0")
        .hasCommands("export ROCM_PATH=/opt/rocm-6.0.0");
    Checked.assertThatCheck(machine).isHealthy();
  }

  @Test
  void rocm7AndRocm10ShareOneRuntime() {
    var seven = BuildMachine.equipped(Machine.with(Card.MI210).torch("2.12.0+rocm7.2", "gfx90a"));
    checkBuild(BuildMachine.sdk(seven, "10.0.0").env("ROCM_PATH", "/opt/rocm-10.0.0"))
        .isHealthy()
        .hasNote(MIXED_ROCM_LIBRARIES);
    checkBuild(seven.env("ROCM_PATH", BuildMachine.SDK))
        .hasOnlyError(MIXED_ROCM_LIBRARIES)
        .hasCommands("export ROCM_PATH=/opt/rocm-10.0.0");
    checkBuild(BuildMachine.sdk(seven, "11.0.0").env("ROCM_PATH", "/opt/rocm-11.0.0")).isHealthy();
    checkBuild(BuildMachine.sdk(machine, "10.0.0").env("ROCM_PATH", "/opt/rocm-10.0.0"))
        .hasOnlyError(MIXED_ROCM_LIBRARIES);
  }

  @Test
  void anotherMinorVersionIsANote() {
    checkBuild(BuildMachine.sdk(machine, "6.2.4").env("ROCM_PATH", "/opt/rocm-6.2.4"))
        .isHealthy()
        .hasNote(MIXED_ROCM_LIBRARIES);
  }
}
