package rocvet.causes.device;

import static rocvet.diagnosis.Catalog.DKMS_BUILD_FAILED;
import static rocvet.diagnosis.Catalog.DRIVER_NOT_LOADED;
import static rocvet.testing.Card.RX_7900_XTX;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import rocvet.testing.Machine;

class DkmsBuildFailedTest {

  private final Machine machine =
      Machine.with(RX_7900_XTX)
          .rocmTorch()
          .file(
              "/var/lib/dkms/amdgpu/6.7.0-1787201.22.04/build/make.log",
              "DKMS make.log\nkcl_drm.h:12:5: error: too few arguments\n");

  @Test
  void theCompilersErrorIsTheEvidence() {
    assertThatCheck(machine.withoutDriver())
        .hasOnlyError(DKMS_BUILD_FAILED)
        .shows("error: too few arguments", "make.log:2")
        .suggests("apt purge amdgpu-dkms");
  }

  @Test
  void missingHeadersAreInstalled() {
    machine.withoutDriver().without("/var/lib/dkms/amdgpu/6.7.0-1787201.22.04/build");
    assertThatCheck(machine)
        .hasOnlyError(DKMS_BUILD_FAILED)
        .suggests("linux-headers-6.19.0", "dkms autoinstall");
  }

  @Test
  void itIsOnlyANoteWhileTheKernelsOwnDriverRuns() {
    assertThatCheck(machine).isHealthy().hasNote(DKMS_BUILD_FAILED);
  }

  @Test
  void anOldLogMeansNothingOnceTheModuleIsBuilt() {
    assertThatCheck(machine.file("/lib/modules/6.19.0/updates/dkms/amdgpu.ko.zst", ""))
        .isHealthy()
        .lacks(DKMS_BUILD_FAILED);
  }

  @Test
  void theOnlyDriverThatKnowsTheGpuIsNotPurged() {
    assertThatCheck(machine.kernel("5.15.0-130-generic").withoutDriver())
        .hasOnlyError(DKMS_BUILD_FAILED)
        .suggests("Boot a version of Linux that this driver supports")
        .neverSuggests("purge");
    assertThatCheck(machine.without("/var/lib/dkms"))
        .hasOnlyError(DRIVER_NOT_LOADED)
        .suggests("Linux 6.0 or later");
  }
}
