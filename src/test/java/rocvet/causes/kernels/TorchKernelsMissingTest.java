package rocvet.causes.kernels;

import static rocvet.diagnosis.Catalog.NEEDLESS_GFX_OVERRIDE;
import static rocvet.diagnosis.Catalog.TORCH_KERNELS_MISSING;
import static rocvet.testing.Card.MI210;
import static rocvet.testing.Card.MI300X;
import static rocvet.testing.Card.RX_580;
import static rocvet.testing.Card.RX_6700_XT;
import static rocvet.testing.Card.RX_7900_XTX;
import static rocvet.testing.Checked.assertThatCheck;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rocvet.testing.Card;
import rocvet.testing.Machine;
import rocvet.testing.StandInLibrary;

class TorchKernelsMissingTest {

  @Test
  void anRdna2CardIsCuredByTheOverride() {
    var machine = Machine.with(RX_6700_XT).torch("2.4.0+rocm6.0", "gfx1030", "gfx1100");
    assertThatCheck(machine)
        .hasOnlyError(TORCH_KERNELS_MISSING)
        .hasCommands("export HSA_OVERRIDE_GFX_VERSION=10.3.0")
        .isAutomatic(true)
        .hasTorchIndexes(0);
    assertThatCheck(machine.env("HSA_OVERRIDE_GFX_VERSION", "10.3.0"))
        .isHealthy()
        .lacks(NEEDLESS_GFX_OVERRIDE);
  }

  @Test
  void noOverrideIsSuggestedForATargetThatTheBuildLacks() {
    var machine = Machine.with(RX_6700_XT).torch("2.4.0+rocm6.0", "gfx90a");
    assertThatCheck(machine)
        .hasOnlyError(TORCH_KERNELS_MISSING)
        .suggests("torch[device-gfx1031]")
        .neverSuggests("download.pytorch.org")
        .isAutomatic(false);
  }

  @ParameterizedTest
  @CsvSource({
    "RX_5700_XT, torch[device-gfx1010]",
    "RADEON_780M, torch[device-gfx1103]",
    "RX_7600, torch==2.14.1+rocm7.2",
    "RENOIR_IGPU, No build of PyTorch 2 exists",
    "RX_580, No build of PyTorch 2 exists"
  })
  void whereNoOverrideIsSoundANativeBuildIsNamed(Card card, String advice) {
    var machine = Machine.with(card).torch("2.4.0+rocm6.1", "gfx900", "gfx1030", "gfx1100");
    assertThatCheck(machine)
        .hasOnlyError(TORCH_KERNELS_MISSING)
        .suggests(advice)
        .neverSuggests("HSA_OVERRIDE");
  }

  @Test
  void genericAndSpirvCodeCountFromRocm64On() {
    for (var target : List.of("gfx10-3-generic", "amdgcnspirv")) {
      var machine = Machine.with(RX_6700_XT).torch("2.8.0+rocm6.4", target);
      machine.wheels().tensile(Machine.SITE + "/torch/lib/rocblas/library", "gfx1031");
      assertThatCheck(machine).isHealthy();
      assertThatCheck(machine.torch("2.7.0+rocm6.3", target)).hasOnlyError(TORCH_KERNELS_MISSING);
    }
  }

  @Test
  void featuresMustMatchTheDevice() {
    var machine = Machine.with(MI210).torch("2.4.0+rocm6.1", "gfx90a:sramecc+:xnack-");
    assertThatCheck(machine).isHealthy();
    assertThatCheck(machine.env("HSA_XNACK", "1"))
        .hasOnlyError(TORCH_KERNELS_MISSING)
        .hasCommands("unset HSA_XNACK");
    assertThatCheck(machine.env("HSA_XNACK", "true")).isHealthy();
    assertThatCheck(machine.property(0, "capability", 1 << 13)).hasOnlyError(TORCH_KERNELS_MISSING);
  }

  @Test
  void aFewUnitsForOtherGpusAreHealthyButAFewForThisOneAreNot() {
    var library =
        new StandInLibrary("libtorch_hip.so")
            .kernels("gfx1100", "gfx942")
            .kernels("gfx1100")
            .kernels("gfx1100");
    var path = Machine.SITE + "/torch/lib/libtorch_hip.so";
    assertThatCheck(Machine.with(RX_7900_XTX).rocmTorch().file(path, library.kernels("gfx90a")))
        .isHealthy();
    assertThatCheck(Machine.with(MI300X).rocmTorch().file(path, library))
        .hasOnlyWarning(TORCH_KERNELS_MISSING)
        .shows("1 of its 4");
  }

  @Test
  void unlikeCardsGetAnOverrideForOneNodeWhereTheRuntimeHasThat() {
    var machine = Machine.with(RX_7900_XTX, RX_6700_XT).rocmTorch();
    assertThatCheck(machine)
        .hasOnlyError(TORCH_KERNELS_MISSING)
        .isAboutGpus(1)
        .hasCommands("export HSA_OVERRIDE_GFX_VERSION_2=10.3.0");
    assertThatCheck(machine.env("HSA_OVERRIDE_GFX_VERSION_2", "10.3.0")).isHealthy();
    assertThatCheck(machine.torch("2.4.0+rocm6.1", "gfx1030", "gfx1100"))
        .hasOnlyError(TORCH_KERNELS_MISSING)
        .suggests("device-gfx1031,device-gfx1100")
        .neverSuggests("HSA_OVERRIDE");
  }

  @Test
  void aCardThatNoBuildServesIsHiddenFromTheOthers() {
    var machine = Machine.with(RX_580, RX_7900_XTX).rocmTorch();
    assertThatCheck(machine)
        .hasOnlyError(TORCH_KERNELS_MISSING)
        .hasCommands("export HIP_VISIBLE_DEVICES=1");
    assertThatCheck(machine.env("HIP_VISIBLE_DEVICES", "1")).isHealthy();
  }

  @Test
  void eightAlikeGiveOneFinding() {
    assertThatCheck(Machine.with(8, MI300X).torch("2.4.0+rocm6.1", "gfx90a"))
        .hasOnlyError(TORCH_KERNELS_MISSING)
        .shows("GPUs 0-7");
  }

  @Test
  void anOverrideSparesAHiddenCardOfAnotherGeneration() {
    var two = Machine.with(Card.RX_6700_XT, Card.RX_7900_XTX).rocmTorch();
    assertThatCheck(two.env("HIP_VISIBLE_DEVICES", "0"))
        .hasOnlyError(TORCH_KERNELS_MISSING)
        .hasCommands("export HSA_OVERRIDE_GFX_VERSION_1=10.3.0");
  }

  @Test
  void unitsForAFewGpusDoNotCountAgainstTheOthersWhicheverThoseAre() {
    var library = new StandInLibrary("libtorch_hip.so");
    IntStream.range(0, 19).forEach(_ -> library.kernels("gfx942", "gfx1100", "gfx1201"));
    IntStream.range(0, 22).forEach(_ -> library.kernels("gfx942", "gfx1201"));
    assertThatCheck(
            Machine.with(RX_7900_XTX)
                .rocmTorch()
                .file(Machine.SITE + "/torch/lib/libtorch_hip.so", library))
        .isHealthy();
  }

  @Test
  void whatAnotherTorchWouldBreakIsNamed() {
    var machine = Machine.with(Card.RX_7600).torch("2.5.1+rocm6.2", "gfx1100");
    assertThatCheck(machine).about(TORCH_KERNELS_MISSING).neverSuggests("break");
    assertThatCheck(machine.installed("vllm", "0.6.4", "torch==2.5.1"))
        .about(TORCH_KERNELS_MISSING)
        .suggests("This will break vllm");
  }
}
