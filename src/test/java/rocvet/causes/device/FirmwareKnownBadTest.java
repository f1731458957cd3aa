package rocvet.causes.device;

import static rocvet.diagnosis.Catalog.FIRMWARE_KNOWN_BAD;
import static rocvet.testing.Card.RX_7900_XTX;
import static rocvet.testing.Card.STRIX_HALO;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import rocvet.testing.Machine;

class FirmwareKnownBadTest {
  private static final String MES = Machine.pci(0) + "/fw_version/mes_fw_version";

  @Test
  void mes83HangsStrixHalo() {
    var machine = Machine.with(STRIX_HALO).torch("2.11.0+rocm7.2", "gfx1151");
    assertThatCheck(machine.file(MES, "0x00000083\n"))
        .hasOnlyWarning(FIRMWARE_KNOWN_BAD)
        .suggests("linux-firmware");
    assertThatCheck(machine.file(MES, "0x00000080\n")).isHealthy();
  }

  @Test
  void theSameNumberOnAnotherChipIsOtherFirmware() {
    assertThatCheck(Machine.with(RX_7900_XTX).rocmTorch().file(MES, "0x00000083\n")).isHealthy();
  }
}
