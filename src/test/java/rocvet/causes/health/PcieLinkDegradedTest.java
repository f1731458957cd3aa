package rocvet.causes.health;

import static rocvet.causes.health.NodeChecked.assertThatHealth;
import static rocvet.diagnosis.Catalog.PCIE_LINK_DEGRADED;
import static rocvet.testing.Card.MI210;
import static rocvet.testing.Card.RX_7900_XTX;
import static rocvet.testing.CardState.healthy;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rocvet.testing.CardState;
import rocvet.testing.Machine;

class PcieLinkDegradedTest {
  private final Machine machine = healthy(2, MI210);
  private final CardState card = CardState.of(machine, 1);

  @ParameterizedTest
  @CsvSource({"16.0, 1, Gen4 x1 link", "2.5, 16, Gen1 x16 link"})
  void theOuterLinkCountsAndNotTheGpusOwn(String speed, int lanes, String said) {
    card.link(speed, lanes);
    assertThatHealth(machine)
        .hasOnlyWarning(PCIE_LINK_DEGRADED)
        .isAboutGpus(1)
        .shows(said, "not Gen4 x16")
        .suggests("-s 0000:41:00.0");
    assertThatCheck(machine).isHealthy();
  }

  @Test
  void aSlotThatCanDoNoMoreIsNoFault() {
    card.link("8.0", 8).slotCanDo("8.0", 8);
    assertThatHealth(machine).isHealthy().lacks(PCIE_LINK_DEGRADED);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /sys/class/dmi/id/product_name | Standard PC (Q35 + ICH9, 2009)
          /sys/devices/system/cpu/modalias | cpu:type:x86,ven0002fam0019mod0001:feature:,0000,009F,00C0
          SLOT/vendor | 0x1b36
          SLOT/max_link_width | 255
          SLOT/max_link_speed | Unknown
          PORT/current_link_width | 0
          PORT/removable | removable
          CARD/device | 0x7410
          CARD/power/runtime_status | suspended
          /sys/class/kfd/kfd/topology/nodes/2/io_links/0/properties | type 11;node_to 0
          """)
  void aLinkThatIsNoMeasureIsNotJudged(String file, String text) {
    card.link("2.5", 1);
    machine.file(
        file.replace("SLOT", card.slot())
            .replace("PORT", card.outerPort())
            .replace("CARD", Machine.pci(1)),
        text.replace(';', '\n') + "\n");
    assertThatHealth(machine).isHealthy().lacks(PCIE_LINK_DEGRADED);
  }

  @Test
  void aRadeonGetsOnlyANoteAndOnlyUnderLoad() {
    var radeon = CardState.of(healthy(1, RX_7900_XTX), 0).link("2.5", 1);
    assertThatHealth(radeon.machine()).isHealthy().lacks(PCIE_LINK_DEGRADED);
    assertThatHealth(radeon.busy(99).machine()).isHealthy().hasNote(PCIE_LINK_DEGRADED);
  }
}
