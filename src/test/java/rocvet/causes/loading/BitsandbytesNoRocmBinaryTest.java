package rocvet.causes.loading;

import static rocvet.diagnosis.Catalog.BITSANDBYTES_NO_ROCM_BINARY;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rocvet.testing.Card;
import rocvet.testing.Machine;
import rocvet.testing.StandInLibrary;

class BitsandbytesNoRocmBinaryTest {
  private static final String FOLDER = Machine.SITE + "/bitsandbytes/";

  private final Machine machine =
      Machine.with(Card.RX_7900_XTX)
          .rocmTorch()
          .file(
              FOLDER + "libbitsandbytes_cuda124.so",
              new StandInLibrary("a").needs("libcudart.so.12"))
          .file(FOLDER + "libbitsandbytes_rocm62.so", new StandInLibrary("b"));

  @Test
  void noLibraryForTorchsVersion() {
    assertThatCheck(machine)
        .hasOnlyError(BITSANDBYTES_NO_ROCM_BINARY)
        .shows("rocm64.so", "rocm62.so");
    assertThatCheck(machine.file(FOLDER + "libbitsandbytes_rocm64.so", new StandInLibrary("c")))
        .isHealthy();
  }

  @Test
  void aLaterReleaseTakesTheNearestUnlessItIsOverridden() {
    machine.file(FOLDER + "cextension.py", "BNB_ROCM_VERSION _find_cuda_libs");
    assertThatCheck(machine).isHealthy();
    assertThatCheck(machine.env("BNB_ROCM_VERSION", "72"))
        .hasOnlyError(BITSANDBYTES_NO_ROCM_BINARY)
        .hasCommands("unset BNB_ROCM_VERSION");
  }

  @ParameterizedTest
  @CsvSource({
    "2.8.0+rocm6.4, gfx1201, bitsandbytes>=0.50.1",
    "2.7.1+rocm6.3, gfx1100, bitsandbytes==0.49.2",
    "2.7.1+rocm6.3, gfx1201, -DBNB_ROCM_ARCH=gfx1201",
    "2.13.0+rocm7.2, gfx950, bitsandbytes>=0.50.1",
    "2.13.0+rocm7.2, gfx1030, -DBNB_ROCM_ARCH=gfx1030",
    "2.13.0+rocm7.2, gfx908, -DBNB_ROCM_ARCH=gfx908",
    "2.14.0+rocm7.14, gfx1030, bitsandbytes>=0.50.1",
    "2.15.0+rocm10.0, gfx908, bitsandbytes>=0.50.1",
    "2.4.0+rocm6.0, gfx1100, uninstall"
  })
  void theRemedyServesThisRocmAndGpu(String torch, String target, String expected) {
    machine.torch(torch, target).installed("bitsandbytes", "0.45.0");
    assertThatCheck(machine, target).about(BITSANDBYTES_NO_ROCM_BINARY).suggests(expected);
  }

  @Test
  void theReleaseThatIsInstalledIsNotOfferedAgain() {
    assertThatCheck(machine.installed("bitsandbytes", "0.50.2"))
        .hasOnlyError(BITSANDBYTES_NO_ROCM_BINARY)
        .neverSuggests(">=0.50.1");
  }

  @Test
  void rocm10TakesTheLibraryFor714ByItsHipVersion() {
    machine.torch("2.15.0+rocm10.0", "gfx1100");
    var file = Machine.SITE + "/torch/version.py";
    machine
        .file(file, machine.files().read(file).replaceAll("(hip.*= ')[0-9]+\\.[0-9]+", "$17.15"))
        .file(FOLDER + "cextension.py", "_find_cuda_libs")
        .file(FOLDER + "libbitsandbytes_rocm714.so", new StandInLibrary("c"));
    assertThatCheck(machine).lacks(BITSANDBYTES_NO_ROCM_BINARY);
  }
}
