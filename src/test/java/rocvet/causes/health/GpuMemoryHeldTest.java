package rocvet.causes.health;

import static rocvet.causes.health.NodeChecked.assertThatHealth;
import static rocvet.causes.health.NodeChecked.assertThatIdleHealth;
import static rocvet.diagnosis.Catalog.GPU_MEMORY_HELD;
import static rocvet.testing.Card.MI210;
import static rocvet.testing.Card.RX_7900_XTX;
import static rocvet.testing.Card.STRIX_HALO;
import static rocvet.testing.CardState.healthy;

import org.junit.jupiter.api.Test;
import rocvet.testing.CardState;
import rocvet.testing.GpuLoad;
import rocvet.testing.Machine;

class GpuMemoryHeldTest {
  private final Machine machine = healthy(2, MI210);

  @Test
  void memoryWithNoProcessCountsOnlyOnANodeThatShouldBeEmpty() {
    GpuLoad.used(machine, 1, 63 << 10);
    assertThatHealth(machine).isHealthy().lacks(GPU_MEMORY_HELD);
    assertThatIdleHealth(machine)
        .hasOnlyWarning(GPU_MEMORY_HELD)
        .isAboutGpus(1)
        .shows("63.0 GiB held by no process");
  }

  @Test
  void theHolderIsNamed() {
    GpuLoad.process(GpuLoad.used(machine, 0, 2100), 4242, "/usr/bin/python3", 0, 2048);
    assertThatIdleHealth(machine)
        .hasOnlyWarning(GPU_MEMORY_HELD)
        .isAboutGpus(0)
        .shows("pid 4242 (python3) holds 2.0 GiB")
        .suggests("-p 4242");
  }

  @Test
  void aHolderOutsideThisContainerHasOnlyItsPid() {
    GpuLoad.process(machine, 4242, "python3", 0, 2048).without("/proc/4242");
    assertThatIdleHealth(machine).hasOnlyWarning(GPU_MEMORY_HELD).shows("pid 4242 holds");
  }

  @Test
  void aMonitorMayHoldALittleAndAZombieNothing() {
    GpuLoad.process(machine, 77, "exporter", 0, 8);
    assertThatIdleHealth(machine).isHealthy().lacks(GPU_MEMORY_HELD);
    machine.file("/proc/77/status", "Name:\texporter\nState:\tZ (zombie)\n");
    assertThatIdleHealth(machine).hasOnlyWarning(GPU_MEMORY_HELD).shows("has ended");
  }

  @Test
  void theDriversOwnShareADesktopAndAnApuAreQuiet() {
    assertThatIdleHealth(GpuLoad.used(machine, 0, 2900)).lacks(GPU_MEMORY_HELD);
    assertThatIdleHealth(GpuLoad.used(healthy(1, STRIX_HALO), 0, 15_000)).lacks(GPU_MEMORY_HELD);
    var desktop = GpuLoad.used(healthy(1, RX_7900_XTX), 0, 6000);
    assertThatIdleHealth(desktop).hasOnlyWarning(GPU_MEMORY_HELD);
    CardState.of(desktop, 0).file("drm/card1/card1-DP-1/status", "connected\n");
    assertThatIdleHealth(desktop).lacks(GPU_MEMORY_HELD);
  }
}
