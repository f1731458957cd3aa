package rocvet.logs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static rocvet.logs.Logs.answer;
import static rocvet.logs.Logs.ids;
import static rocvet.logs.Logs.read;

import java.util.Optional;
import org.junit.jupiter.api.Test;
import rocvet.facts.GfxTarget;
import rocvet.facts.Torch.Backend;
import rocvet.logs.LogFacts.WantedSymbol;

class LogFactsTest {
  private static final String NO_GPU = "RuntimeError: No HIP GPUs are available";

  @Test
  void theTargetIsTheGpusAndNotThoseThatWereBuilt() {
    var facts =
        read(
                "built for gfx900;gfx906;gfx908",
                "rocBLAS error: Cannot read /r/TensileLibrary.dat: Illegal seek for GPU arch :"
                    + " gfx90c",
                "\"/r/TensileLibrary_lazy_gfx1100.dat\"")
            .facts();
    assertThat(facts.targets()).containsExactly(GfxTarget.of("gfx90c"));
  }

  @Test
  void readsPastedCollectEnvOutput() {
    var reading =
        read(
            "PyTorch version: 2.7.1",
            "CUDA used to build PyTorch: 12.6",
            "ROCM used to build PyTorch: N/A",
            "OS: Debian GNU/Linux 12 (x86_64)",
            "RuntimeError: No CUDA GPUs are available");
    assertThat(reading.facts().torchVersion()).contains("2.7.1");
    assertThat(reading.facts().backend()).contains(Backend.CUDA);
    assertThat(answer(reading)).isEqualTo("cuda-wheel");
  }

  @Test
  void theTorchIsTheOneThatPipLeftInstalled() {
    var facts =
        read(
                "Successfully installed pytorch-triton-rocm-2.3.0 torch-2.3.0+rocm6.0"
                    + " torchvision-0.18.0",
                "Found existing installation: torch 2.2.0+cpu")
            .facts();
    assertThat(facts.torchVersion()).contains("2.3.0+rocm6.0");
    assertThat(facts.backend()).contains(Backend.ROCM);
  }

  @Test
  void aRocmTorchRulesOutTheWrongWheel() {
    var error = "OSError: CUDA_HOME environment variable is not set.";
    assertThat(ids(read(error))).contains("cuda-wheel", "cpu-wheel");
    assertThat(ids(read("torch.__version__ = 2.5.1+rocm6.2", error)))
        .startsWith("cuda-toolkit-expected")
        .doesNotContain("cuda-wheel", "cpu-wheel");
  }

  @Test
  void namesTheMissingLibraryButNoOptionalOne() {
    var facts =
        read(
                "NCCL INFO librccl-net.so: cannot open shared object file",
                "OSError: /v/lib/libhipfft.so.0: cannot open shared object file")
            .facts();
    assertThat(facts.missingLibraries()).containsExactly("libhipfft.so.0");
  }

  @Test
  void namesTheSymbolAndTheFileThatWantsIt() {
    var facts = read("ImportError: /v/fast.so: undefined symbol: _ZN3c103hip9SetDeviceEi").facts();
    assertThat(facts.undefinedSymbols())
        .containsExactly(new WantedSymbol("_ZN3c103hip9SetDeviceEi", Optional.of("/v/fast.so")));
  }

  @Test
  void aSymbolThatWasWrappedIsNamedInFull() {
    var log = "ImportError: /v/fast.so: undefined symbol: _ZN3c103hip19getDefaultHIPStreamEa";
    assertThat(read(LogDistortion.WRAPPED_60.on(log)).facts().undefinedSymbols())
        .extracting(WantedSymbol::symbol)
        .containsExactly("_ZN3c103hip19getDefaultHIPStreamEa");
  }

  @Test
  void theNextLineIsNoPartOfASymbol() {
    var facts = read("ImportError: /v/fast.so: undefined symbol: _ZN3c103hip9SetDeviceEi", "done");
    assertThat(facts.facts().undefinedSymbols())
        .extracting(WantedSymbol::symbol)
        .containsExactly("_ZN3c103hip9SetDeviceEi");
  }

  @Test
  void variablesAreThoseSetAndNotThoseAdvised() {
    var facts =
        read(
                "$ HSA_OVERRIDE_GFX_VERSION=\"10.3.0\" HF_TOKEN=secret python a.py",
                "For debugging consider passing HIP_LAUNCH_BLOCKING=1.")
            .facts();
    assertThat(facts.variables()).containsExactly(entry("HSA_OVERRIDE_GFX_VERSION", "10.3.0"));
  }

  @Test
  void whatTheLogShowsReordersTheCauses() {
    assertThat(answer(read(NO_GPU))).isEqualTo("no-gpu-visible");
    assertThat(answer(read("+ export HSA_OVERRIDE_GFX_VERSION=gfx1030", NO_GPU)))
        .isEqualTo("malformed-gfx-override");
    assertThat(answer(read("ROCR_VISIBLE_DEVICES=1", "HIP_VISIBLE_DEVICES=1", NO_GPU)))
        .isEqualTo("visible-devices-conflict");
    assertThat(ids(read("Linux 6.6.1-microsoft-standard-WSL2", NO_GPU)))
        .startsWith("wsl-misconfigured")
        .doesNotContain("driver-not-loaded");
    assertThat(answer(read("0: gfx1036", "1: gfx1100", "HIP error: invalid device function")))
        .isEqualTo("igpu-selected");
  }
}
