package rocvet.causes.health;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.causes.health.NodeChecked.assertThatHealth;
import static rocvet.diagnosis.Catalog.DRIVER_NOT_LOADED;
import static rocvet.diagnosis.Catalog.GPU_MISSING;
import static rocvet.testing.Card.MI210;
import static rocvet.testing.Checked.assertThatCheck;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import rocvet.testing.Machine;

class GpuMissingTest {
  private final Machine machine = Machine.with(4, MI210).rocmTorch();

  @Test
  void anInstinctOnTheBusWithNoNodeIsAnError() {
    machine.withoutNode(1, "amdgpu");
    assertThatHealth(machine).hasOnlyError(GPU_MISSING).isAboutGpus(3).shows("0000:04:00.0");
    assertThatCheck(machine).hasOnlyError(GPU_MISSING);
    assertThatHealth(machine.withoutNode(2, null))
        .hasOnly("error gpu-missing", "error gpu-missing");
  }

  @Test
  void checkLeavesItToAUserWhoHasChosenOtherGpus() {
    assertThatCheck(machine.withoutNode(1, "amdgpu").env("ROCR_VISIBLE_DEVICES", "0"))
        .hasOnlyWarning(DRIVER_NOT_LOADED);
  }

  @Test
  void aDriverThatStartsNoCardIsItselfTheFault() {
    IntStream.range(0, 4).forEach(card -> machine.withoutNode(card, "amdgpu"));
    assertThatHealth(machine).hasOnlyError(DRIVER_NOT_LOADED);
  }

  @Test
  void aGpuThatIsHiddenOrGivenAwayIsNotMissing() {
    machine.withheld(0).withoutNode(1, "vfio-pci").env("HIP_VISIBLE_DEVICES", "0");
    assertThatHealth(machine).isHealthy().lacks(GPU_MISSING);
    assertThat(machine.run("health", "--expect-gpus", "4").status()).isZero();
  }

  @Test
  void aJobWithNoGpuIsNoFaultOfTheNode() {
    IntStream.range(0, 4).forEach(machine::withheld);
    assertThatHealth(machine.env("SLURM_JOB_ID", "7")).isHealthy();
  }

  @Test
  void theUserMaySayHowManyThereShouldBe() {
    var result = machine.run("health", "--expect-gpus", "8", "--format", "line");
    assertThat(result.out()).isEqualTo("gpu-missing: this node has 4 of 8 GPUs\n");
    assertThat(result.status()).isEqualTo(1);
    assertThat(machine.run("health", "--expect-gpus", "2").status()).isZero();
  }
}
