package rocvet.causes.build;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.diagnosis.Catalog.CPU_WHEEL;
import static rocvet.diagnosis.Catalog.NO_AMD_GPU;
import static rocvet.diagnosis.Catalog.ROCM_TOOLCHAIN_NOT_FOUND;
import static rocvet.testing.BuildMachine.checkBuild;

import org.junit.jupiter.api.Test;
import rocvet.testing.BuildMachine;
import rocvet.testing.Card;
import rocvet.testing.Checked;
import rocvet.testing.Machine;
import rocvet.testing.ParsedJson;

class RocmToolchainNotFoundTest {
  private final Machine machine = BuildMachine.healthy(Card.MI210);

  @Test
  void aWholeSdkIsHealthyWithOrWithoutAGpu() {
    checkBuild(machine).isHealthy();
    checkBuild(BuildMachine.healthy()).isHealthy().hasNote(NO_AMD_GPU);
    assertThat(machine.run("check", "--build").out())
        .contains("CMake and cpp_extension use /opt/rocm-6.0.0 (ROCm 6.0.0; from ROCM_PATH)");
  }

  @Test
  void rocmRootIsIgnoredAndPlainCheckSaysNothing() {
    machine.env("ROCM_PATH", null).env("ROCM_ROOT", BuildMachine.SDK);
    checkBuild(machine)
        .hasOnlyError(ROCM_TOOLCHAIN_NOT_FOUND)
        .shows("/opt/rocm, which does not exist", "ignores ROCM_ROOT")
        .hasCommands("export ROCM_PATH=/opt/rocm-6.0.0");
    Checked.assertThatCheck(machine).isHealthy();
    assertThat(machine.run("check").out()).doesNotContain("Build");
  }

  @Test
  void cmakeIgnoresRocmHome() {
    machine.env("ROCM_PATH", null).env("ROCM_HOME", BuildMachine.SDK);
    checkBuild(machine).hasOnlyError(ROCM_TOOLCHAIN_NOT_FOUND).shows("CMake builds");
    var json = ParsedJson.parse(machine.run("check", "--build", "--json").out());
    assertThat(json.get("build.cmake.root")).isEqualTo("/opt/rocm");
    assertThat(json.get("build.cpp_extension.chosen_by")).isEqualTo("ROCM_HOME");
    assertThat(json.get("build.cpp_extension.version")).isEqualTo("6.0.0");
    assertThat(ParsedJson.parse(machine.run("check", "--json").out()).get("build")).isNull();
  }

  @Test
  void theUsualLinkNeedsNoVariable() {
    machine.env("ROCM_PATH", null).files().link("/opt/rocm", BuildMachine.SDK);
    checkBuild(machine).isHealthy();
  }

  @Test
  void anSdkOfAnotherMajorVersionIsNotOffered() {
    BuildMachine.sdk(machine.without(BuildMachine.SDK), "5.7.1").env("ROCM_PATH", null);
    checkBuild(machine)
        .hasOnlyError(ROCM_TOOLCHAIN_NOT_FOUND)
        .suggests("ROCm 6.0")
        .neverSuggests("5.7")
        .isAutomatic(false);
  }

  @Test
  void aFaultOfTheSdkThatWasNotYetTakenDoesNotSpoilTheRemedy() {
    machine.env("ROCM_PATH", null).without(BuildMachine.SDK + "/include/thrust");
    checkBuild(machine).hasOnlyError(ROCM_TOOLCHAIN_NOT_FOUND).isAutomatic(true);
  }

  @Test
  void onlyThePackagesThatTorchSurelyRequiresCount() {
    checkBuild(machine.without(BuildMachine.SDK + "/lib/cmake/hipblaslt"))
        .hasOnlyError(ROCM_TOOLCHAIN_NOT_FOUND)
        .shows("it does not have hipblaslt,");
    machine.file("/spack/lt/lib64/cmake/hipblaslt/hipblaslt-config.cmake", "");
    checkBuild(machine.env("CMAKE_PREFIX_PATH", "/spack/lt")).isHealthy();
  }

  @Test
  void aLoginNodeNeedsTheTargets() {
    var login = BuildMachine.healthy().env("PYTORCH_ROCM_ARCH", null);
    checkBuild(login, "gfx90a")
        .hasOnlyWarning(ROCM_TOOLCHAIN_NOT_FOUND)
        .hasCommands("export PYTORCH_ROCM_ARCH=gfx90a");
    checkBuild(login).hasOnlyWarning(ROCM_TOOLCHAIN_NOT_FOUND).suggests("'gfx90a;gfx1030;gfx1100'");
    checkBuild(login.env("PYTORCH_ROCM_ARCH", "gfx90a,gfx1030"))
        .hasOnlyError(ROCM_TOOLCHAIN_NOT_FOUND)
        .suggests("'gfx90a;gfx1030'");
  }

  @Test
  void aCpuTorchCannotBuildForAnAmdGpu() {
    checkBuild(Machine.with().torch("2.4.0+cpu")).hasOnlyError(CPU_WHEEL);
  }

  @Test
  void anEmptyRootAndATargetThatIsNoneAreErrors() {
    var own = BuildMachine.healthy(Card.MI210);
    checkBuild(own.env("PYTORCH_ROCM_ARCH", "gfx90a:xnack-; gfx11-generic")).isHealthy();
    checkBuild(own.env("PYTORCH_ROCM_ARCH", "9.0.10"))
        .hasOnlyError(ROCM_TOOLCHAIN_NOT_FOUND)
        .hasCommands("export PYTORCH_ROCM_ARCH=gfx90a");
    checkBuild(own.env("PYTORCH_ROCM_ARCH", "gfx90a").env("ROCM_PATH", ""))
        .hasOnlyError(ROCM_TOOLCHAIN_NOT_FOUND)
        .shows("is set, but empty");
  }
}
