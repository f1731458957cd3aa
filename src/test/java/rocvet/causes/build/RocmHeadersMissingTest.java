package rocvet.causes.build;

import static rocvet.diagnosis.Catalog.ROCM_HEADERS_MISSING;
import static rocvet.testing.BuildMachine.checkBuild;

import org.junit.jupiter.api.Test;
import rocvet.testing.BuildMachine;
import rocvet.testing.Card;
import rocvet.testing.Machine;

class RocmHeadersMissingTest {
  private final Machine machine = BuildMachine.healthy(Card.MI210);

  @Test
  void nvidiasThrustIsNoSubstitute() {
    machine
        .without(BuildMachine.SDK + "/include/thrust")
        .file("/usr/include/thrust/complex.h", "")
        .file("/usr/include/thrust/system/cuda/config.h", "");
    checkBuild(machine)
        .hasOnlyError(ROCM_HEADERS_MISSING)
        .shows("thrust/complex.h")
        .suggests("rocthrust-dev");
  }

  @Test
  void headersOnCpathAreFound() {
    machine
        .without(BuildMachine.SDK + "/include/thrust")
        .file("/spack/t/include/thrust/complex.h", "");
    checkBuild(machine.env("CPATH", "/spack/t/include")).isHealthy();
  }

  @Test
  void aLibrarysHeaderStopsOnlySomeBuilds() {
    checkBuild(machine.without(BuildMachine.SDK + "/include/hipsparse"))
        .hasOnlyWarning(ROCM_HEADERS_MISSING);
    checkBuild(BuildMachine.sdk(machine, "6.0.2"))
        .hasOnlyWarning(ROCM_HEADERS_MISSING)
        .hasCommands("export ROCM_PATH=/opt/rocm-6.0.2");
  }
}
