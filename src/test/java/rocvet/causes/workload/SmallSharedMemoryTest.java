package rocvet.causes.workload;

import static rocvet.diagnosis.Catalog.SMALL_SHARED_MEMORY;
import static rocvet.testing.Card.MI210;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import rocvet.testing.Machine;

class SmallSharedMemoryTest {
  private final Machine machine = Machine.with(MI210).rocmTorch().file("/.dockerenv", "");

  @Test
  void dockersDefaultIsTooSmall() {
    assertThatCheck(machine.sharedMemory(64 << 20))
        .hasOnlyWarning(SMALL_SHARED_MEMORY)
        .suggests("--shm-size", "--ipc=host");
    assertThatCheck(machine.sharedMemory(1 << 30)).isHealthy();
  }

  @Test
  void anImageBuildDoesNotRunTheWork() {
    assertThatCheck(machine.sharedMemory(64 << 20), "gfx90a").isHealthy();
  }
}
