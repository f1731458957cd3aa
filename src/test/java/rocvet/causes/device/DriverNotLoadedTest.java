package rocvet.causes.device;

import static rocvet.diagnosis.Catalog.DRIVER_NOT_LOADED;
import static rocvet.testing.Card.MI210;
import static rocvet.testing.Card.RX_7900_XTX;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import rocvet.host.Permission;
import rocvet.testing.Machine;

class DriverNotLoadedTest {

  private final Machine machine = Machine.with(RX_7900_XTX).rocmTorch();

  @Test
  void aCardWithNoModuleIsStillListed() {
    assertThatCheck(machine.withoutDriver())
        .hasOnlyError(DRIVER_NOT_LOADED)
        .hasCommands("sudo modprobe amdgpu")
        .hasTorchIndexes((Integer) null);
  }

  @Test
  void theBlacklistLineIsNamed() {
    machine.file(
        "/etc/modprobe.d/blacklist-amdgpu.conf",
        "# blacklist amdgpu\nblacklist amdgpu_extra\nblacklist amdgpu\n");
    assertThatCheck(machine).isHealthy();
    assertThatCheck(machine.withoutDriver())
        .hasOnlyError(DRIVER_NOT_LOADED)
        .shows("blacklist-amdgpu.conf:3")
        .hasCommands(
            "sudo sed -i '3s/^/# /' /etc/modprobe.d/blacklist-amdgpu.conf", "sudo modprobe amdgpu");
  }

  @Test
  void soIsAKernelParameter() {
    assertThatCheck(machine.withoutDriver().file("/proc/cmdline", "ro nomodeset quiet\n"))
        .hasOnlyError(DRIVER_NOT_LOADED)
        .suggests("nomodeset")
        .neverSuggests("modprobe");
  }

  @Test
  void aCloudKernelLacksTheModule() {
    machine.withoutDriver().file("/lib/modules/6.19.0/modules.builtin", "kernel/fs/ext4/ext4.ko\n");
    assertThatCheck(machine).hasOnlyError(DRIVER_NOT_LOADED).suggests("linux-modules-extra-6.19.0");
  }

  @Test
  void aBuiltInDriverHasNoInitstate() {
    assertThatCheck(machine.without("/sys/module/amdgpu/initstate")).isHealthy();
  }

  @Test
  void inAContainerTheHostsDriverComesFirst() {
    assertThatCheck(machine.withoutDriver().file("/.dockerenv", ""))
        .hasOnlyError(DRIVER_NOT_LOADED)
        .suggests("on the host");
  }

  @Test
  void aDriverThatRefusesToOpenIsNoMatterOfGroups() {
    assertThatCheck(machine.refusing("/dev/kfd", Permission.FAILED))
        .hasOnlyError(DRIVER_NOT_LOADED)
        .shows("invalid argument")
        .neverSuggests("usermod");
  }

  @Test
  void aCardForAVirtualMachineMattersOnlyIfItIsTheLast() {
    assertThatCheck(machine.withoutNode(0, "vfio-pci"))
        .hasOnlyError(DRIVER_NOT_LOADED)
        .shows("vfio-pci");
    assertThatCheck(Machine.with(2, MI210).rocmTorch().withoutNode(1, "vfio-pci"))
        .isHealthy()
        .hasNote(DRIVER_NOT_LOADED);
  }

  @Test
  void aHalfInitialisedCardBesideAGoodOneIsAWarning() {
    var two = Machine.with(2, RX_7900_XTX).rocmTorch().property(0, "drm_render_minor", 0);
    assertThatCheck(two).hasOnlyWarning(DRIVER_NOT_LOADED).hasTorchIndexes(null, 0);
  }
}
