package rocvet.causes.device;

import static rocvet.diagnosis.Catalog.CONTAINER_NO_DEVICE;
import static rocvet.testing.Card.MI210;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.host.Permission;
import rocvet.testing.Machine;

class ContainerNoDeviceTest {

  private final Machine machine = Machine.with(2, MI210).rocmTorch().file("/.dockerenv", "");

  @ParameterizedTest
  @ValueSource(strings = {"/dev/kfd", "/dev/dri"})
  void eitherDeviceIsNeeded(String device) {
    assertThatCheck(machine.without(device))
        .hasOnlyError(CONTAINER_NO_DEVICE)
        .suggests("--device /dev/kfd --device /dev/dri")
        .neverSuggests("usermod")
        .hasTorchIndexes(null, null);
  }

  @Test
  void aContainerWithOneGpuOfTwoIsHealthy() {
    assertThatCheck(machine.without("/dev/dri/renderD128")).isHealthy().hasTorchIndexes(null, 0);
  }

  @Test
  void boundFilesThatTheCgroupForbidsAreNotGiven() {
    assertThatCheck(machine.withheld(0).withheld(1).refusing("/dev/kfd", Permission.BLOCKED))
        .hasOnlyError(CONTAINER_NO_DEVICE);
  }

  @Test
  void eachEngineGetsItsOwnFlags() {
    machine.without("/dev/kfd");
    assertThatCheck(machine.file("/run/.containerenv", ""))
        .hasOnlyError(CONTAINER_NO_DEVICE)
        .suggests("podman run");
    assertThatCheck(machine.env("APPTAINER_CONTAINER", "/images/torch.sif"))
        .hasOnlyError(CONTAINER_NO_DEVICE)
        .suggests("apptainer exec --rocm");
  }

  @Test
  void dockerDesktopHasNoGpuToGive() {
    assertThatCheck(Machine.with().rocmTorch().file("/.dockerenv", "").kernel("6.10.14-linuxkit"))
        .hasOnlyError(CONTAINER_NO_DEVICE)
        .suggests("docker context use default");
  }
}
