package rocvet.causes.device;

import static rocvet.diagnosis.Catalog.DRIVER_NOT_LOADED;
import static rocvet.diagnosis.Catalog.NO_PCIE_ATOMICS;
import static rocvet.testing.Card.RX_6900_XT;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.testing.Machine;

class NoPcieAtomicsTest {
  private static final String LINK = Machine.NODES + "1/io_links/0/properties";

  private final Machine machine = Machine.with(RX_6900_XT).rocmTorch();

  @Test
  void theLinksFlagsShowIt() {
    assertThatCheck(machine.file(LINK, "type 2\nnode_to 0\nflags 13\n"))
        .hasOnlyWarning(NO_PCIE_ATOMICS)
        .neverSuggests("HSA_OVERRIDE");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "node_to 0\nflags 1",
        "node_to 0\nflags 3",
        "node_to 0\nflags 0",
        "node_to 2\nflags 13"
      })
  void otherFlagsAndLinksToOtherGpusDoNot(String link) {
    assertThatCheck(machine.file(LINK, "type 2\n" + link + "\n")).isHealthy();
  }

  @Test
  void withOldFirmwareTheKernelSkipsTheCard() {
    var firmware = Machine.pci(0) + "/fw_version/mec_fw_version";
    assertThatCheck(machine.withoutNode(0, "amdgpu").file(firmware, "0x00000058\n"))
        .hasOnlyError(NO_PCIE_ATOMICS);
    assertThatCheck(machine.file(firmware, "0x00000078\n")).hasOnlyError(DRIVER_NOT_LOADED);
  }
}
