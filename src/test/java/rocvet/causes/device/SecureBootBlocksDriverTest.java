package rocvet.causes.device;

import static rocvet.diagnosis.Catalog.DRIVER_NOT_LOADED;
import static rocvet.diagnosis.Catalog.SECURE_BOOT_BLOCKS_DRIVER;
import static rocvet.testing.Card.RX_7900_XTX;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import rocvet.testing.Machine;

class SecureBootBlocksDriverTest {
  private static final String STATE =
      "/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c";

  private final Machine machine =
      Machine.with(RX_7900_XTX)
          .rocmTorch()
          .file(STATE, "\6\0\0\0\1")
          .file("/var/lib/dkms/amdgpu/6.12.12/source/dkms.conf", "")
          .file("/lib/modules/6.19.0/updates/dkms/amdgpu.ko", "")
          .file("/var/lib/shim-signed/mok/MOK.der", "our certificate");

  @Test
  void aBuiltModuleThatIsNotLoadedNeedsItsKeyEnrolled() {
    assertThatCheck(machine.withoutDriver())
        .hasOnlyError(SECURE_BOOT_BLOCKS_DRIVER)
        .hasCommands("sudo mokutil --import /var/lib/shim-signed/mok/MOK.der");
  }

  @Test
  void secureBootWithALoadedDriverIsHealthy() {
    assertThatCheck(machine).isHealthy();
  }

  @Test
  void itIsNotBlamedWhenItIsOffOrTheKeyIsEnrolled() {
    assertThatCheck(machine.withoutDriver().file(STATE, "\6\0\0\0\0"))
        .hasOnlyError(DRIVER_NOT_LOADED);
    machine
        .file(STATE, "\6\0\0\0\1")
        .file("/sys/firmware/efi/mok-variables/MokListRT", "header our certificate");
    assertThatCheck(machine).hasOnlyError(DRIVER_NOT_LOADED);
  }
}
