package rocvet.tables;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import rocvet.facts.CardHealth.Link;
import rocvet.facts.Gpu;
import rocvet.facts.Speed.Rates;

class GpuPeakTest {
  private static Gpu gpu(String name, Integer partition) {
    return new Gpu(
        null, name, null, null, null, partition, null, Gpu.Memory.UNKNOWN, Gpu.Firmware.UNKNOWN);
  }

  @Test
  void eachRowIsOfAProductThatAGpuCanBeNamed() {
    var names = TsvRow.text("gpus") + TsvRow.text("gpu-revisions");
    for (var row : TsvRow.all("peaks")) {
      assertThat(names.contains("\t" + row.cell(0) + "\n")).as(row.cell(0)).isTrue();
      assertThat(GpuPeak.of(gpu(row.cell(0), null), null, null)).isNotEqualTo(Rates.NONE);
    }
  }

  @Test
  void aPartitionHasItsPartOfTheComputeUnits() {
    var partition = gpu("Instinct MI300X HF VF", 3);
    assertThat(GpuPeak.of(partition, 38, null).matmul()).isEqualTo(163_425_000_000_000L);
    assertThat(GpuPeak.of(partition, null, null).matmul()).isNull();
  }

  @Test
  void aLinkCarriesLessThanItsTransfers() {
    var unlisted = gpu("Radeon RX 99", null);
    assertThat(GpuPeak.of(unlisted, null, new Link(5, 16)))
        .isEqualTo(new Rates(null, null, 63_015_384_615L, 63_015_384_615L));
    assertThat(GpuPeak.of(unlisted, null, new Link(1, 1)).toGpu()).isEqualTo(250_000_000L);
  }
}
