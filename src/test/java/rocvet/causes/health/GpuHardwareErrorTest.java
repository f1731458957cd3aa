package rocvet.causes.health;

import static rocvet.causes.health.NodeChecked.assertThatHealth;
import static rocvet.diagnosis.Catalog.GPU_HARDWARE_ERROR;
import static rocvet.testing.Card.MI210;
import static rocvet.testing.Card.MI300X;
import static rocvet.testing.CardState.healthy;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rocvet.testing.CardState;
import rocvet.testing.Machine;

class GpuHardwareErrorTest {
  private final Machine machine = healthy(3, MI210);
  private final CardState card = CardState.of(machine, 1);

  @ParameterizedTest
  @CsvSource({
    "umc_err_count, its memory",
    "aca_umc, its memory",
    "xgmi_wafl_err_count, other GPUs"
  })
  void uncorrectableErrorsNameTheirCard(String file, String place) {
    card.file("ras/" + file, "ue: 3\nce: 12\nde: 0\n");
    assertThatHealth(machine)
        .hasOnlyError(GPU_HARDWARE_ERROR)
        .isAboutGpus(1)
        .shows("GPU 1 (0000:04:00.0) has 3 uncorrectable errors", place, "ras/" + file);
  }

  @Test
  void aBlockWithTwoFilesCountsOnce() {
    card.errors("umc", 2, 0).file("ras/aca_umc", "ue: 2\nce: 0\nde: 0\n");
    assertThatHealth(machine).hasOnlyError(GPU_HARDWARE_ERROR).shows("has 2 uncorrectable");
  }

  @Test
  void aPageThatCouldNotBeRetiredIsAnError() {
    card.badPages("RRFP");
    assertThatHealth(machine)
        .hasOnlyError(GPU_HARDWARE_ERROR)
        .shows(
            "1 bad memory page could not be taken out of use",
            "1 bad memory page not yet taken out of use");
  }

  @Test
  void theDriversLimitIsOnePageForEach100MiB() {
    card.badPages("R".repeat(589));
    assertThatHealth(machine).isHealthy().lacks(GPU_HARDWARE_ERROR);
    card.badPages("R".repeat(590));
    assertThatHealth(machine).hasOnlyWarning(GPU_HARDWARE_ERROR).shows("590 bad", "limit 655");
  }

  @Test
  void deferredErrorsAreAWarning() {
    card.file("ras/umc_err_count", "ue: 0\nce: 0\nde: 1\n");
    assertThatHealth(machine).hasOnlyWarning(GPU_HARDWARE_ERROR).shows("1 deferred error");
  }

  @Test
  void fatalPcieErrorsCountOnTheCardsOuterPortToo() {
    machine.file(card.outerPort() + "/aer_dev_fatal", "TOTAL_ERR_FATAL 2\n");
    assertThatHealth(machine)
        .hasOnlyWarning(GPU_HARDWARE_ERROR)
        .isAboutGpus(1)
        .shows("2 fatal PCIe errors");
  }

  @Test
  void correctionAtWorkIsNoFinding() {
    card.errors("umc", 0, 50_000_000)
        .badPages("R".repeat(32))
        .pcieErrors(0, 40)
        .file("aer_dev_nonfatal", "TOTAL_ERR_NONFATAL 2\n")
        .file("pcie_replay_count", "3\n");
    assertThatHealth(machine).isHealthy().lacks(GPU_HARDWARE_ERROR);
  }

  @Test
  void checkReportsOnlyErrorsOnTheGpusThatTorchWillUse() {
    card.errors("umc", 1, 0);
    CardState.of(machine, 2).pcieErrors(1, 0);
    assertThatCheck(machine).hasOnlyError(GPU_HARDWARE_ERROR).isAboutGpus(1).isAutomatic(false);
    assertThatCheck(machine, "gfx90a").lacks(GPU_HARDWARE_ERROR);
    assertThatCheck(machine.env("HIP_VISIBLE_DEVICES", "0,2"))
        .isHealthy()
        .lacks(GPU_HARDWARE_ERROR);
    assertThatHealth(machine).hasOnly("error gpu-hardware-error", "warning gpu-hardware-error");
  }

  @Test
  void aPartitionedCardIsNamedOnce() {
    var split = healthy(2, MI300X);
    var first = split.files().read(Machine.NODES + "2/properties");
    split.file(Machine.NODES + "3/properties", first).property(2, "location_id", (4 << 8) + 1);
    split.property(2, "drm_render_minor", 130).file("/dev/dri/renderD130", "");
    CardState.of(split, 1).errors("umc", 1, 0);
    assertThatHealth(split)
        .hasOnlyError(GPU_HARDWARE_ERROR)
        .isAboutGpus(1, 2)
        .shows("card 0000:04:00.0 (GPUs 1-2)");
  }
}
