package rocvet.causes.kernels;

import static rocvet.diagnosis.Catalog.FUSED_ATTENTION_UNAVAILABLE;
import static rocvet.testing.Card.MI210;
import static rocvet.testing.Card.MI300X;
import static rocvet.testing.Card.RX_6900_XT;
import static rocvet.testing.Card.RX_7800_XT;
import static rocvet.testing.Card.RX_7900_XTX;
import static rocvet.testing.Checked.assertThatCheck;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import rocvet.testing.Card;
import rocvet.testing.Machine;

class FusedAttentionUnavailableTest {

  private static Machine withImages(Card card) {
    var machine = Machine.with(card).rocmTorch();
    Stream.of("amd-gfx942", "amd-gfx11xx")
        .forEach(
            name -> machine.files().folder(Machine.SITE + "/torch/lib/aotriton.images/" + name));
    return machine;
  }

  @Test
  void aGpuWithNoImagesGetsANote() {
    assertThatCheck(withImages(RX_6900_XT))
        .isHealthy()
        .hasNote(FUSED_ATTENTION_UNAVAILABLE)
        .neverSuggests("EXPERIMENTAL");

    assertThatCheck(withImages(MI300X)).lacks(FUSED_ATTENTION_UNAVAILABLE);
    assertThatCheck(withImages(RX_7900_XTX)).lacks(FUSED_ATTENTION_UNAVAILABLE);
  }

  @Test
  void anExperimentalOneIsOfferedTheVariableButNeverGivenIt() {
    var machine = withImages(RX_7800_XT);
    assertThatCheck(machine)
        .hasNote(FUSED_ATTENTION_UNAVAILABLE)
        .suggests("TORCH_ROCM_AOTRITON_ENABLE_EXPERIMENTAL=1")
        .isAutomatic(false);
    assertThatCheck(machine.env("TORCH_ROCM_AOTRITON_ENABLE_EXPERIMENTAL", "1"))
        .lacks(FUSED_ATTENTION_UNAVAILABLE);
  }

  @Test
  void whereTorchPicksTheFusedKernelsTheirAbsenceIsAFailure() {
    assertThatCheck(withImages(MI210))
        .hasOnlyWarning(FUSED_ATTENTION_UNAVAILABLE)
        .shows("hipErrorInvalidValue")
        .suggests("--force-reinstall");
  }

  @Test
  void amdsTorchNeedsItsFamilyPackage() {
    var machine = Machine.with(RX_7900_XTX);
    machine.wheels().amd("2.13.0+rocm10.0.0", "gfx1100");
    assertThatCheck(machine).isHealthy().lacks(FUSED_ATTENTION_UNAVAILABLE);
    machine.without(
        Machine.SITE + "/torch/lib/aotriton.images",
        Machine.SITE + "/amd_torch_device_gfx110x-2.13.0+rocm10.0.0.dist-info");
    assertThatCheck(machine)
        .hasOnlyError(FUSED_ATTENTION_UNAVAILABLE)
        .shows("amd-torch-device-gfx110x is not installed")
        .suggests("torch[device-gfx1100]==2.13.0+rocm10.0.0");
    machine.wheels().images("gfx120x");
    assertThatCheck(machine)
        .hasOnlyError(FUSED_ATTENTION_UNAVAILABLE)
        .neverSuggests("do not need to do anything");
  }

  @Test
  void torchsOwnMetadataNamesThatPackage() {
    var machine = Machine.with(RX_7900_XTX);
    var version = "2.11.0+rocm7.14.0";
    machine.wheels().amd(version, "gfx1100");
    machine
        .without(Machine.SITE + "/torch/lib/aotriton.images")
        .installed(
            "torch",
            version,
            "amd-torch-device-gfx1100==" + version + "; extra == 'device-gfx1100'",
            "amd-torch-device-gfx11==" + version + "; extra == \"device-gfx1100\"");
    assertThatCheck(machine)
        .hasOnlyError(FUSED_ATTENTION_UNAVAILABLE)
        .shows("amd-torch-device-gfx11 is not installed");
  }

  @Test
  void aGpuThatHasNoFamilyPackageLacksNone() {
    var machine = Machine.with(RX_6900_XT);
    machine.wheels().amd("2.14.0+rocm10.1.0", "gfx1030");
    assertThatCheck(machine).isHealthy();
  }

  @Test
  void aTorchNewerThanTheTableKeepsTheKernelsThatWereOn() {
    var machine = Machine.with(Card.RX_9070_XT);
    machine.wheels().amd("2.15.0+rocm10.2.0", "gfx1201");
    assertThatCheck(machine.without(Machine.SITE + "/torch/lib/aotriton.images"))
        .hasOnlyWarning(FUSED_ATTENTION_UNAVAILABLE)
        .suggests("--force-reinstall");
  }
}
