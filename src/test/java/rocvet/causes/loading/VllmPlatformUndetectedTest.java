package rocvet.causes.loading;

import static rocvet.diagnosis.Catalog.VLLM_PLATFORM_UNDETECTED;
import static rocvet.testing.Checked.assertThatCheck;
import static rocvet.testing.Machine.SITE;

import org.junit.jupiter.api.Test;
import rocvet.testing.Card;
import rocvet.testing.Machine;

class VllmPlatformUndetectedTest {
  private static final String PLATFORMS = SITE + "/vllm/platforms/__init__.py";

  private final Machine machine = Machine.with(Card.RX_7900_XTX).rocmTorch();

  @Test
  void aBuildForNvidiaIsAWarning() {
    assertThatCheck(machine.installed("vllm", "0.11.0+cu129"))
        .hasOnlyWarning(VLLM_PLATFORM_UNDETECTED)
        .suggests("wheels.vllm.ai/rocm");
  }

  @Test
  void aBuildForCpusMayBeMeant() {
    assertThatCheck(machine.installed("vllm", "0.11.0+cpu"))
        .isHealthy()
        .hasNote(VLLM_PLATFORM_UNDETECTED);
  }

  @Test
  void onlyUnderWslDoesItMatterThatAmdsmiIsTheOneWay() {
    machine.installed("vllm", "0.11.0+rocm700").file(PLATFORMS, "import amdsmi\n");
    assertThatCheck(machine).lacks(VLLM_PLATFORM_UNDETECTED);
    machine
        .kernel("6.6.87.2-microsoft-standard-WSL2")
        .without("/dev/kfd", "/sys/class/kfd")
        .file("/dev/dxg", "");
    assertThatCheck(machine).about(VLLM_PLATFORM_UNDETECTED).suggests("newer vLLM");
    assertThatCheck(machine.file(PLATFORMS, "import amdsmi\nif in_wsl(): pass\n"))
        .lacks(VLLM_PLATFORM_UNDETECTED);
  }
}
