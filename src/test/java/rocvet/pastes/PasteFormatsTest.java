package rocvet.pastes;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.pastes.Pastes.read;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PasteFormatsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        Pastes.ROCMINFO,
        "  Name:                    gfx1031\n      Name:   amdgcn-amd-amdhsa--gfx1031",
        "0       1     0x73df,   41234  45.0°C  8.0W   N/A, N/A, 0   0Mhz  96Mhz  0%  auto",
        "0    73df  N/A      N/A       N/A      113-D5121100-101  0000:03:00.0",
        "GPU[0]\t\t: Card series: \t\tNavi 22 [Radeon RX 6700/6700 XT/6750 XT / 6800M]\n"
            + "GPU[0]\t\t: Card model: \t\t0x744c",
        "GPU[0]\t\t: Card Model: \t\t0x73df\nGPU[0]\t\t: GFX Version: \t\tgfx1031",
        "{\"card0\": {\"Card Series\": \"Navi 22\", \"Card Model\": \"0x73df\"}}",
        "GPU: 0\n  ASIC:\n    MARKET_NAME: Navi 22\n    VENDOR_ID: 0x1002\n    DEVICE_ID: 0x73df",
        "[{\"gpu\": 0, \"asic\": {\"market_name\": \"N/A\", \"target_graphics_version\":"
            + " \"gfx1031\"}}]",
        "| 0000:03:00.0 ...adeon RX 6700 XT | 0 %   37 °C   0   11/250 W |",
        "03:00.0 VGA compatible controller [0300]: Advanced Micro Devices, Inc. [AMD/ATI] Navi 22"
            + " [1002:73df]",
        "GPU models and configuration : AMD Radeon RX 6700 XT (gfx1031)",
        "GPU models and configuration: AMD Radeon RX 6700 XTNoGCNArchNameOnOldPyTorch",
        "Device: cuda:0 AMD Radeon RX 6700 XT : native",
        "12:00:01-123456 INFO     Device: device=AMD Radeon RX 6700 XT n=1 hip=6.4.43482",
        "   \\\\   /|    AMD Radeon RX 6700 XT. Num GPUs = 1. Max memory: 11.984 GB. Platform:"
            + " Linux.",
        "_CudaDeviceProperties(name='AMD Radeon Graphics', major=10, minor=3,"
            + " gcnArchName='gfx1031')",
        "  Device 0: AMD Radeon RX 6700 XT, gfx1031 (0x1031), VMM: no, Wave Size: 32",
        "### GPU\n\nrx6700xt\n\nIt is said to work on the RX 7900 XTX.",
        "I have a Ryzen 9 5900XT and a 6700 XT.",
        "| GPU | **Radeon RX 6750 XT** |",
        "It crashes on gfx1031.",
        "Running on 2xRX6700XT",
      })
  void findsTheOneGpu(String text) {
    assertThat(read(text)).hasSize(2).first().asString().endsWith("(gfx1031)");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        Pastes.PIP_LIST,
        "numpy==2.1.2\ntorch==2.8.0+rocm6.4",
        "torch @"
            + " https://example.org/whl/torch-2.8.0%2Brocm6.4-cp312-cp312-linux_x86_64.whl#sha256=00",
        "[{\"name\": \"numpy\", \"version\": \"2.1.2\"}, {\"name\": \"torch\", \"version\":"
            + " \"2.8.0+rocm6.4\"}]",
        "Name: torch\nVersion: 2.8.0+rocm6.4",
        "torch                     2.8.0+rocm6.4            pypi_0    pypi",
        "dependencies:\n  - pip:\n    - torch==2.8.0+rocm6.4",
        " - torch==2.8.0+cu128\n + torch==2.8.0+rocm6.4",
        "├── torch v2.8.0+rocm6.4",
        "Uninstalling torch-2.8.0+cpu:\nSuccessfully installed numpy-2.1.2 torch-2.8.0+rocm6.4",
        "PyTorch version              : 2.8.0+rocm6.4\nIs debug build               : False",
        "- PyTorch version (GPU?): 2.8.0+rocm6.4 (True)",
        "- **PyTorch Version:** 2.8.0+rocm6.4",
        "O^O/ \\_/ \\    Torch: 2.8.0+rocm6.4. ROCm Toolkit: 6.4.43482. Triton: 3.4.0",
        "version: v1.10.1 • python: 3.10.6 • torch: 2.8.0+rocm6.4 • xformers: N/A",
        "    PyTorch 2.1.0+cu121 with CUDA 1201 (you have 2.8.0+rocm6.4)",
        ">>> torch.__version__\n'2.8.0+rocm6.4'",
        "I ran pip install torch==2.4.0+cpu first.\nNow I am on torch 2.8.0+rocm6.4.",
      })
  void findsTheTorch(String text) {
    assertThat(read(text)).last().isEqualTo("2.8.0+rocm6.4, built for ROCm");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Model name:   AMD Ryzen 7 7840HS w/ Radeon 780M Graphics",
        "My CPU is an AMD Ryzen 5 5600XT.",
        "Get it from https://repo.radeon.com/rocm/manylinux/",
        "hipcc --offload-arch=gfx1031 a.hip",
        "- [ ] I have an AMD Radeon RX 6700 XT",
        "pip install torch==2.8.0+cpu",
        "torchvision 0.23.0+cpu requires torch==2.8.0+cpu",
        "Neither torch 2.4.0+rocm6.0 nor torch 2.5.1+rocm6.2 helps.",
        "```diff\n-torch==2.4.0+cpu\n+torch==2.5.1+cpu\n```",
      })
  void takesNothingFromALookAlike(String text) {
    assertThat(read(text)).containsExactly("not said", "not said");
  }

  @Test
  void aVersionWithNoBuildNeedsOtherWordsForIt() {
    var pypi = "nvidia-cudnn-cu12 9.10.2.21\ntorch 2.8.0\ntriton 3.4.0\n";
    assertThat(read(pypi)).last().isEqualTo("2.8.0, built for CUDA");
    assertThat(read(pypi + "triton-rocm 3.4.0")).last().isEqualTo("2.8.0");
    assertThat(read("pytorch 2.5.1 py3.12_cuda12.4_cudnn9.1.0_0 pytorch"))
        .last()
        .isEqualTo("2.5.1, built for CUDA");
    assertThat(read("  - pytorch=2.5.1=cpu_mkl_py312h01efe36_108"))
        .last()
        .isEqualTo("2.5.1, built for the CPU");
    assertThat(read("I use PyTorch 2.8.0 with ROCm 6.4")).last().isEqualTo("2.8.0");
  }

  @Test
  void rocmSmisDecimalTargetsAreMended() {
    for (var pair : List.of("gfx11002 gfx1102", "gfx9010 gfx90a", "gfx9006 gfx906")) {
      var names = pair.split(" ", -1);
      assertThat(read("GPU[0] : GFX Version: " + names[0])).contains("AMD GPU (" + names[1] + ")");
    }
  }

  @Test
  void anOverrideShowsInATargetThatIsNotTheProducts() {
    assertThat(read(Pastes.ROCMINFO.replace("gfx1031", "gfx1030")))
        .first()
        .isEqualTo("Radeon RX 6700 XT (gfx1031 as gfx1030)");
  }

  @Test
  void ofSeveralCardsThatAreOnlyMentionedNoneIsTaken() {
    assertThat(read("Seen on the RX 6700 XT and the RX 7600.")).first().isEqualTo("AMD GPU");
  }
}
