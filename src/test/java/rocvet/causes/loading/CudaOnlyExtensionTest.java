package rocvet.causes.loading;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.diagnosis.Catalog.CUDA_ONLY_EXTENSION;
import static rocvet.testing.Checked.assertThatCheck;
import static rocvet.testing.Machine.SITE;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import rocvet.findings.Finding;
import rocvet.testing.Card;
import rocvet.testing.Compiled;
import rocvet.testing.Machine;
import rocvet.testing.StandInLibrary;
import rocvet.testing.StandInTorch;

class CudaOnlyExtensionTest {
  private final Compiled rocm = Compiled.withRocmTorch();
  private final Path torchCuda = rocm.elsewhere("libtorch_cuda.so", "");

  @Test
  void anAddOnThatNeedsTorchsCudaHalfGetsItsRocmRoute() {
    rocm.addOn("torch_scatter", "", rocm.c10(), torchCuda);
    assertThatCheck(rocm.machine())
        .hasOnlyError(CUDA_ONLY_EXTENSION)
        .shows("torch-scatter 1.0", "libtorch_cuda.so")
        .suggests("pyg-rocm-build", "uninstall -y torch-scatter")
        .neverSuggests("LD_LIBRARY_PATH");
  }

  @Test
  void aModuleThatStandsAloneIsNamedByItsRecord() {
    var file = "flash_attn_2_cuda.cpython-312-x86_64-linux-gnu.so";
    rocm.library(SITE + "/" + file, "", torchCuda);
    rocm.machine().file(SITE + "/flash_attn-2.8.0.dist-info/RECORD", file + ",sha256=x,1\n");
    assertThatCheck(rocm.machine())
        .hasOnlyError(CUDA_ONLY_EXTENSION)
        .suggests("uninstall", "flash-attn");
    assertThat(rocm.machine().check().findings().getFirst().remedies().getLast().commands())
        .anyMatch(line -> line.startsWith("export FLASH_ATTENTION_TRITON_AMD_ENABLE=TRUE"))
        .anyMatch(line -> line.contains("--no-deps flash-attn==2.8.3"));
  }

  @Test
  void aSpareBackEndAndAModuleForAnotherPythonAreQuiet() {
    rocm.addOn("multi", "");
    rocm.library(SITE + "/multi/libbackend_cuda.so", "", rocm.elsewhere("libcudart.so.12", ""));
    rocm.library(SITE + "/multi/_C.cpython-39-x86_64-linux-gnu.so", "", torchCuda);
    assertThatCheck(rocm.machine()).isHealthy().lacks(CUDA_ONLY_EXTENSION);
  }

  @Test
  void theBackEndThatAPackageIsNamedForIsNotSpare() {
    rocm.addOn("onnxruntime", "");
    rocm.library(
        SITE + "/onnxruntime/libproviders_cuda.so", "", rocm.elsewhere("libcublas.so.12", ""));
    assertThatCheck(rocm.machine()).hasOnlyError(CUDA_ONLY_EXTENSION).suggests("migraphx");
  }

  @Test
  void besideACpuTorchBothAreSaidAndTheRemedyIsRocms() {
    var cpu = Compiled.on(Machine.with(Card.RX_7900_XTX).torch("2.8.0+cpu"));
    cpu.addOn("torchvision", "", cpu.c10(), torchCuda);
    assertThatCheck(cpu.machine())
        .hasOnly("error cpu-wheel", "error cuda-only-extension")
        .about(CUDA_ONLY_EXTENSION)
        .suggests("whl/rocm")
        .neverSuggests("whl/cpu");
  }

  @Test
  void aFaultOfTorchItselfComesFirst() {
    var old = Compiled.on(Machine.with(Card.RX_6700_XT).rocmTorch());
    old.addOn("ops", "", old.c10(), torchCuda);
    assertThat(old.machine().check().findings())
        .extracting(Finding::id)
        .containsExactly("torch-kernels-missing", "cuda-only-extension");
  }

  @Test
  void aTorchWithoutItsLibrariesLeavesAGap() {
    rocm.addOn("ops", "", rocm.c10());
    rocm.machine().without(Compiled.TORCH_LIB + "libc10.so");
    assertThatCheck(rocm.machine()).isHealthy().leavesUnknown("add-ons");
  }

  @Test
  void aBuildThatLoadsAndHasKernelsOnlyForNvidiaIsANote() {
    var kernels = "__attribute__((section(\".nv_fatbin\"), used)) char code[] = {1};";
    rocm.addOn("ctranslate2", kernels);
    assertThatCheck(rocm.machine())
        .isHealthy()
        .hasNote(CUDA_ONLY_EXTENSION)
        .suggests("CTranslate2/releases");
    rocm.addOn("ctranslate2", "", rocm.elsewhere("libamdhip64.so.6", ""));
    assertThatCheck(rocm.machine()).isHealthy().lacks(CUDA_ONLY_EXTENSION);
  }

  @Test
  void torchaoGoesOnWithoutItsCompiledPart() {
    rocm.addOn("torchao", "", rocm.c10(), torchCuda);
    assertThatCheck(rocm.machine()).isHealthy().hasNote(CUDA_ONLY_EXTENSION);
  }

  @Test
  void oneOutsideTheVenvGetsNoUninstallThatWouldDoNothing() {
    var below = "/apps/lib/python3.12/site-packages";
    var machine =
        Machine.with(Card.RX_7900_XTX)
            .rocmTorch()
            .file(Machine.SITE + "/base.pth", below + "\n")
            .file(below + "/xformers/__init__.py", "")
            .file(below + "/xformers/_C.so", new StandInLibrary("_C.so").needs("libcudart.so.12"));
    new StandInTorch(machine.files(), below).dist("xformers", "0.0.30");
    assertThatCheck(machine).about(CUDA_ONLY_EXTENSION).suggests("outside this venv").hasCommands();
  }
}
