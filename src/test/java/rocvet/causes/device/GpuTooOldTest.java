package rocvet.causes.device;

import static rocvet.diagnosis.Catalog.GPU_TOO_OLD;
import static rocvet.testing.Card.HD_7870;
import static rocvet.testing.Card.RX_580;
import static rocvet.testing.Card.RX_7900_XTX;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import rocvet.testing.Card;
import rocvet.testing.Machine;

class GpuTooOldTest {

  @Test
  void aCardOnTheRadeonDriverGetsNoAdviceAboutGroupsOrModules() {
    var machine = Machine.with(HD_7870).withoutDriver().withoutNode(0, "radeon").rocmTorch();
    assertThatCheck(machine)
        .hasOnlyError(GPU_TOO_OLD)
        .neverSuggests("usermod", "modprobe", "HSA_OVERRIDE");
  }

  @Test
  void polarisBreaksRocm7ForEveryGpuEvenWhenHidden() {
    var machine = Machine.with(RX_580, RX_7900_XTX).env("ROCR_VISIBLE_DEVICES", "1");
    assertThatCheck(machine.rocmTorch()).isHealthy().hasTorchIndexes(null, 0);
    assertThatCheck(machine.torch("2.10.0+rocm7.1", "gfx1100"))
        .hasOnlyError(GPU_TOO_OLD)
        .suggests("whl/rocm6.4")
        .hasTorchIndexes(null, null);
  }

  @Test
  void anOldDisplayCardBesideAWorkingOneIsANote() {
    assertThatCheck(Machine.with(RX_7900_XTX, HD_7870).withoutNode(1, "radeon").rocmTorch())
        .isHealthy()
        .hasNote(GPU_TOO_OLD);
  }

  @Test
  void thereIsNoTorchToInstallForIt() {
    assertThatCheck(Machine.with(RX_580)).hasOnlyError(GPU_TOO_OLD).neverSuggests("pip");
  }

  @Test
  void besideItRocm6IsAdvised() {
    assertThatCheck(Machine.with(Card.RX_580, Card.RX_7900_XTX).torch("2.13.0+rocm7.2", "gfx1100"))
        .about(GPU_TOO_OLD)
        .suggests("torch==2.9.1+rocm6.4", "export HIP_VISIBLE_DEVICES=1");
  }
}
