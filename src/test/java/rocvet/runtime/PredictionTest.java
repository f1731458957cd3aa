package rocvet.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.diagnosis.Catalog.TORCH_KERNELS_MISSING;
import static rocvet.testing.Card.MI210;
import static rocvet.testing.Card.RX_6700_XT;
import static rocvet.testing.Card.RX_7900_XTX;
import static rocvet.testing.Card.RX_9070_XT;
import static rocvet.testing.Checked.assertThatCheck;

import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rocvet.testing.Machine;

class PredictionTest {

  /** The expected column lists the GPUs A, B and C in torch's order. A dash is unset. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      nullValues = "-",
      textBlock =
          """
          -        | -        | -   | ABC
          2,0      | -        | -   | CA
          2,0      | 1        | -   | A
          1        | 1        | -   | ''
          1        | -        | 1   | ''
          -        | ''       | 0   | ''
          -        | 1,7,0    | -   | B
          -        | 0,0,1    | -   | AB
          0,0,1    | -        | -   | A
          -        | 0, 1     | -   | A
          0, 1     | -        | -   | AB
          +1,0x2   | -        | -   | BC
          08       | -        | -   | ''
          -        | 01       | -   | ''
          0,,1     | -        | -   | ''
          -        | 0,,1     | -   | A
          1,       | 0,       | -   | B
          0,1,2,,  | -        | -   | ABC
          -        | 2        | 0   | C
          -        | "1,2"    | -   | BC
          -        | ""       | 1   | B
          "1"      | -        | -   | ''
          gpu-00A2 | -        | -   | C
          GPU-00a  | -        | -   | ''
          -        | GPU-00a  | -   | A
          -        | GPU-00A1 | -   | ''
          """)
  void theVisibilityVariablesAreReadAsTheRuntimeReadsThem(
      String rocr, String hip, String cuda, String expected) {
    var machine =
        Machine.with(3, MI210)
            .rocmTorch()
            .env("ROCR_VISIBLE_DEVICES", rocr)
            .env("HIP_VISIBLE_DEVICES", hip)
            .env("CUDA_VISIBLE_DEVICES", cuda)
            .env("GPU_DEVICE_ORDINAL", "1");
    assertThat(seen(machine)).isEqualTo(expected);
  }

  @Test
  void hipKnowsNoUuidsBeforeRocm62() {
    assertThat(
            seen(
                Machine.with(2, MI210)
                    .torch("2.4.0+rocm6.1", "gfx90a")
                    .env("HIP_VISIBLE_DEVICES", "GPU-00a1")))
        .isEmpty();
  }

  @Test
  void rocrCountsAGpuThatItThenDropsAndHipDoesNot() {
    var machine = Machine.with(RX_9070_XT, MI210, MI210).torch("2.4.0+rocm6.1", "gfx90a");
    assertThat(seen(machine.env("ROCR_VISIBLE_DEVICES", "1"))).isEqualTo("B");
    assertThat(seen(machine.env("ROCR_VISIBLE_DEVICES", null).env("HIP_VISIBLE_DEVICES", "1")))
        .isEqualTo("C");
  }

  @Test
  void aPerNodeOverrideCountsOnlyTheNodesThatCanBeOpened() {
    var machine = Machine.with(RX_7900_XTX, RX_6700_XT).rocmTorch().without("/dev/dri/renderD128");
    assertThatCheck(machine).hasOnlyError(TORCH_KERNELS_MISSING);
    assertThatCheck(machine.env("HSA_OVERRIDE_GFX_VERSION_2", "10.3.0"))
        .hasOnlyError(TORCH_KERNELS_MISSING);
    assertThatCheck(machine.env("HSA_OVERRIDE_GFX_VERSION_1", "10.3.0")).isHealthy();
  }

  @Test
  void nodesAreSortedAsNumbers() {
    assertThat(seen(Machine.with(12, MI210).rocmTorch().env("HIP_VISIBLE_DEVICES", "1,10")))
        .isEqualTo("BK");
  }

  private static String seen(Machine machine) {
    var prediction = machine.check().prediction();
    return prediction.visible().stream()
        .filter(device -> prediction.torchIndex(device) != null)
        .map(device -> Character.toString('A' + device.number()))
        .collect(Collectors.joining());
  }
}
