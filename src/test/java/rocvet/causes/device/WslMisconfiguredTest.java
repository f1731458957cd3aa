package rocvet.causes.device;

import static rocvet.diagnosis.Catalog.NO_AMD_GPU;
import static rocvet.diagnosis.Catalog.WSL_MISCONFIGURED;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import rocvet.findings.Verdict;
import rocvet.testing.Machine;
import rocvet.testing.StandInLibrary;

class WslMisconfiguredTest {

  private final Machine machine =
      Machine.with()
          .rocmTorch()
          .kernel("6.6.87.2-microsoft-standard-WSL2")
          .file("/dev/dxg", "")
          .file("/usr/lib/wsl/lib/libdxcore.so", new StandInLibrary("libdxcore.so"));

  @Test
  void theBundledHsaRuntimeCannotReachTheGpu() {
    assertThatCheck(machine)
        .hasOnlyError(WSL_MISCONFIGURED)
        .suggests("libhsa-runtime64.so")
        .neverSuggests("modprobe", "usermod");
  }

  @Test
  void withWslsOwnOnlyTheTargetIsUnknown() {
    machine
        .file(
            Machine.SITE + "/torch/lib/libhsa-runtime64.so",
            new StandInLibrary("libhsa-runtime64.so.1").needs("libdxcore.so"))
        .env("LD_LIBRARY_PATH", "/usr/lib/wsl/lib");
    assertThatCheck(machine)
        .lacks(WSL_MISCONFIGURED)
        .lacks(NO_AMD_GPU)
        .hasVerdict(Verdict.UNKNOWN)
        .leavesUnknown("--gfx");
    assertThatCheck(machine, "gfx1100").isHealthy();
  }

  @Test
  void theBridgeNeedsItsVariable() {
    machine.torch("2.11.0+rocm7.2", "gfx1100").file("/opt/rocm/lib/librocdxg.so", "");
    assertThatCheck(machine)
        .hasOnlyError(WSL_MISCONFIGURED)
        .hasCommands("export HSA_ENABLE_DXG_DETECTION=1")
        .isAutomatic(true);
    assertThatCheck(machine.env("HSA_ENABLE_DXG_DETECTION", "1"), "gfx1100").isHealthy();
  }

  @Test
  void withoutDxgWindowsPassesNoGpu() {
    assertThatCheck(machine.without("/dev/dxg"))
        .hasOnlyError(WSL_MISCONFIGURED)
        .suggests("Adrenalin");
  }
}
