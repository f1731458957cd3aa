package rocvet.causes.health;

import static rocvet.causes.health.NodeChecked.assertThatHealth;
import static rocvet.diagnosis.Catalog.GPU_OVERHEATING;
import static rocvet.testing.Card.MI210;
import static rocvet.testing.Card.RX_7900_XTX;
import static rocvet.testing.CardState.HWMON;
import static rocvet.testing.CardState.healthy;
import static rocvet.testing.Checked.assertThatCheck;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.testing.CardState;
import rocvet.testing.GpuLoad;
import rocvet.testing.Machine;

class GpuOverheatingTest {
  private final Machine machine = healthy(2, MI210);
  private final CardState card = CardState.of(machine, 1);

  @Test
  void theShutdownLimitIsAnErrorWhateverTheLoad() {
    card.junction(110).busy(100);
    assertThatHealth(machine).hasOnlyError(GPU_OVERHEATING).isAboutGpus(1).shows("limit is 110 C");
    assertThatCheck(machine).hasOnlyError(GPU_OVERHEATING);
  }

  @Test
  void theSlowdownLimitIsAWarningOnlyWithNoLoad() {
    card.junction(108);
    assertThatHealth(machine).hasOnlyWarning(GPU_OVERHEATING).shows("108 C with no load");
    card.busy(97);
    assertThatHealth(machine).isHealthy().hasNote(GPU_OVERHEATING).shows("slows down");
  }

  @Test
  void withNoFileForTheLoadItsProcessesTell() {
    machine.without(card.junction(108).path("gpu_busy_percent"));
    assertThatHealth(machine).hasOnlyWarning(GPU_OVERHEATING);
    assertThatHealth(GpuLoad.process(machine, 77, "python", 1, 9000)).isHealthy();
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "", "-273150", "65535000"})
  void onlyAnInstinctHasALimitWithoutStatingOne(String limit) {
    var radeon = healthy(2, RX_7900_XTX);
    for (var each : List.of(card, CardState.of(radeon, 1))) {
      each.junction(120).file(HWMON + "temp2_crit", limit).file(HWMON + "temp2_emergency", limit);
    }
    assertThatHealth(machine).hasOnlyWarning(GPU_OVERHEATING).shows("usual limit is 100 C");
    assertThatHealth(radeon).isHealthy().lacks(GPU_OVERHEATING);
  }

  @Test
  void heatWithinTheCardsOwnLimitsIsNoFinding() {
    card.junction(109).file(HWMON + "temp2_crit", "110000\n");
    card.file(HWMON + "temp3_label", "mem\n").file(HWMON + "temp3_input", "68000\n");
    card.file(HWMON + "temp1_input", "511000\n").file(HWMON + "temp1_crit", "100000\n");
    assertThatHealth(machine).isHealthy().lacks(GPU_OVERHEATING);
  }
}
