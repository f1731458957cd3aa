package rocvet.causes.device;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.diagnosis.Catalog.VISIBLE_DEVICES_CONFLICT;
import static rocvet.testing.Card.MI210;
import static rocvet.testing.Checked.assertThatCheck;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.testing.Card;
import rocvet.testing.Machine;

class VisibleDevicesConflictTest {
  private static final String ROCR = "ROCR_VISIBLE_DEVICES";
  private static final String HIP = "HIP_VISIBLE_DEVICES";
  private static final String CUDA = "CUDA_VISIBLE_DEVICES";

  private final Machine machine = Machine.with(3, MI210).rocmTorch();

  @Test
  void theFiltersStack() {
    assertThatCheck(machine.env(ROCR, "1").env(HIP, "1"))
        .hasOnlyError(VISIBLE_DEVICES_CONFLICT)
        .hasCommands("unset " + HIP)
        .isAutomatic(true);
    assertThatCheck(machine.env(CUDA, "1"))
        .hasOnlyError(VISIBLE_DEVICES_CONFLICT)
        .hasCommands("unset " + HIP, "unset " + CUDA);
    assertThatCheck(machine.env(HIP, "0").env(CUDA, "0"))
        .isHealthy()
        .hasTorchIndexes(null, 0, null);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "-1", "all", "7"})
  void aValueThatNamesNoGpuHidesThemAll(String value) {
    for (var name : List.of(ROCR, HIP, CUDA)) {
      assertThatCheck(machine.env(name, value))
          .hasOnlyError(VISIBLE_DEVICES_CONFLICT)
          .hasCommands("unset " + name);
      machine.env(name, null);
    }
  }

  @Test
  void aBlankCutsHipsListShort() {
    assertThatCheck(machine.env(HIP, "0, 1"))
        .hasOnlyWarning(VISIBLE_DEVICES_CONFLICT)
        .hasCommands("export " + HIP + "=0,1");
    assertThatCheck(machine.env(HIP, null).env(ROCR, "0, 1")).isHealthy();
  }

  @Test
  void torchsOwnParserIsStricterThanHip() {
    assertThatCheck(machine.env(HIP, "0,0,1"))
        .hasOnlyError(VISIBLE_DEVICES_CONFLICT)
        .shows("twice")
        .hasCommands("export " + HIP + "=0,1");
    machine.env(ROCR, "2").env(HIP, "0,1");
    assertThatCheck(machine)
        .hasOnlyError(VISIBLE_DEVICES_CONFLICT)
        .shows("contains more devices than");
    assertThatCheck(machine.torch("2.5.1+rocm6.2", "gfx90a")).isHealthy();
  }

  @Test
  void oneGpuOfEightUnderSlurmIsHealthy() {
    var node =
        Machine.with(8, MI210)
            .rocmTorch()
            .env("SLURM_JOB_ID", "7")
            .env(ROCR, "0")
            .env(CUDA, "0")
            .env("GPU_DEVICE_ORDINAL", "0");
    IntStream.range(0, 8).filter(card -> card != 5).forEach(node::withheld);
    assertThatCheck(node).isHealthy().hasTorchIndexes(0, null, null, null, null, null, null, null);
  }

  @Test
  void aJobIsNeverHandedOtherJobsGpus() {
    assertThatCheck(machine.env("SLURM_JOB_ID", "7").env(ROCR, "9"))
        .hasOnlyError(VISIBLE_DEVICES_CONFLICT)
        .neverSuggests("unset")
        .isAutomatic(false);
  }

  @Test
  void aListInRocrsNumberingLosesNoGpu() {
    var job = Machine.with(8, Card.MI210).rocmTorch().env("ROCR_VISIBLE_DEVICES", "1,2,3,4");
    assertThatCheck(job.env("CUDA_VISIBLE_DEVICES", "1,2,3,4"))
        .hasOnlyWarning(VISIBLE_DEVICES_CONFLICT)
        .hasCommands("unset CUDA_VISIBLE_DEVICES");
    assertThatCheck(job.env("CUDA_VISIBLE_DEVICES", "3,4"))
        .hasOnlyWarning(VISIBLE_DEVICES_CONFLICT)
        .hasCommands("export CUDA_VISIBLE_DEVICES=2,3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "-1", "-1,0", "NoDevFiles"})
  void askingForNoGpuIsLeftToTheUser(String value) {
    for (var name : List.of(ROCR, HIP, CUDA)) {
      assertThatCheck(machine.env(name, value))
          .hasOnlyError(VISIBLE_DEVICES_CONFLICT)
          .isAutomatic(false);
      assertThat(machine.run("run", "--dry-run", "--", "job").toString())
          .contains(name)
          .doesNotContain("unset");
      machine.env(name, null);
    }
  }

  @Test
  void aMistakeInAnotherListDoesNotUndoIt() {
    assertThatCheck(machine.env(HIP, "7").env(CUDA, "-1"))
        .hasOnlyError(VISIBLE_DEVICES_CONFLICT)
        .hasCommands("unset " + HIP, "unset " + CUDA)
        .isAutomatic(false);
  }

  @Test
  void theRemedyIncludesWhatTheHiddenGpusWillNeed() {
    assertThatCheck(Machine.with(Card.RENOIR_IGPU, Card.RX_6700_XT).rocmTorch().env(HIP, "7"))
        .hasOnlyError(VISIBLE_DEVICES_CONFLICT)
        .hasCommands("export " + HIP + "=1", "export HSA_OVERRIDE_GFX_VERSION=10.3.0");
  }
}
