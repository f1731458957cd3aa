package rocvet.causes.health;

import static rocvet.causes.health.NodeChecked.assertThatHealth;
import static rocvet.diagnosis.Catalog.XGMI_LINK_DEGRADED;
import static rocvet.testing.Card.MI210;
import static rocvet.testing.Card.MI300X;
import static rocvet.testing.CardState.healthy;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.testing.CardState;
import rocvet.testing.Machine;

class XgmiLinkDegradedTest {
  private static Machine inHives(Machine machine, long... hives) {
    IntStream.range(0, hives.length).forEach(card -> CardState.of(machine, card).hive(hives[card]));
    return machine;
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 9})
  void aCardOutsideItsBoardsHiveIsNamed(long hive) {
    assertThatHealth(inHives(healthy(4, MI300X), 7, 7, hive, 7))
        .hasOnlyWarning(XGMI_LINK_DEGRADED)
        .isAboutGpus(2)
        .shows("GPUs 0-1, 3 are in one group");
  }

  @Test
  void portsAreCountedSinceEachCardLeavesAnotherUnused() {
    var machine = inHives(healthy(3, MI300X), 7, 7, 7);
    CardState.of(machine, 0).xgmiPorts(0xffff, 1, 1, 1, 1, 1, 1, 1);
    CardState.of(machine, 1).xgmiPorts(1, 0, 1, 1, 1, 1, 1, 1);
    CardState.of(machine, 2).xgmiPorts(1, 1, 1, 1, 1, 1, 1, 0xffff);
    assertThatHealth(machine).isHealthy().lacks(XGMI_LINK_DEGRADED);
    CardState.of(machine, 2).xgmiPorts(1, 1, 0, 1, 1, 1, 1, 0xffff);
    assertThatHealth(machine).hasOnlyWarning(XGMI_LINK_DEGRADED).isAboutGpus(2).shows("6 of 7");
  }

  @Test
  void soundLayoutsAreQuiet() {
    var bridged = healthy(4, MI210);
    var board = healthy(4, MI300X);
    for (var hives : new long[][] {{7, 7, 7, 7}, {7, 7, 9, 9}, {0, 0, 0, 0}}) {
      assertThatHealth(inHives(bridged, hives)).lacks(XGMI_LINK_DEGRADED);
      assertThatHealth(inHives(board, hives)).lacks(XGMI_LINK_DEGRADED);
    }
    assertThatHealth(inHives(bridged, 7, 7, 0, 0)).lacks(XGMI_LINK_DEGRADED);
    assertThatHealth(inHives(board, 7, 7, 7, 7).withheld(1)).lacks(XGMI_LINK_DEGRADED);
  }

  @Test
  void aVirtualMachineIsNotJudged() {
    var machine =
        inHives(healthy(3, MI300X), 7, 7, 0).file("/sys/class/dmi/id/sys_vendor", "QEMU\n");
    assertThatHealth(machine).isHealthy().lacks(XGMI_LINK_DEGRADED);
  }

  @Test
  void anOptionalBridgeGivesOnlyANote() {
    assertThatHealth(inHives(healthy(4, MI210), 7, 0, 7, 7))
        .isHealthy()
        .hasNote(XGMI_LINK_DEGRADED)
        .isAboutGpus(1);
  }
}
