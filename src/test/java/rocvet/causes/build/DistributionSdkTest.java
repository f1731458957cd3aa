package rocvet.causes.build;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.diagnosis.Catalog.CXX_HEADERS_MISSING;
import static rocvet.diagnosis.Catalog.DEVICE_LIBS_NOT_FOUND;
import static rocvet.diagnosis.Catalog.ROCM_HEADERS_MISSING;
import static rocvet.diagnosis.Catalog.ROCM_TOOLCHAIN_NOT_FOUND;
import static rocvet.testing.BuildMachine.checkBuild;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.findings.Action;
import rocvet.findings.Severity;
import rocvet.testing.BuildMachine;
import rocvet.testing.Card;
import rocvet.testing.Machine;
import rocvet.testing.Slow;

/** Debian's ROCm 7.2.4 under torch 2.13. Each verdict is what the real build does there. */
@Slow
class DistributionSdkTest {
  private static final String CLANG = "/usr/lib/llvm-22/bin";
  private static final String BITCODE = "/usr/lib/llvm-22/lib/clang/22/amdgcn/bitcode";

  private final Machine machine = debian();

  private static Machine debian() {
    var machine =
        BuildMachine.equipped(Machine.with(Card.RX_7900_XTX).torch("2.13.0+rocm7.2", "gfx1100"))
            .without(BuildMachine.SDK)
            .env("ROCM_PATH", null)
            .env("PATH", "/usr/bin")
            .file(
                BuildMachine.TORCH + "/share/cmake/Caffe2/public/LoadHIP.cmake",
                """
                if(DEFINED ENV{HIP_CLANG_PATH})
                  file(TO_CMAKE_PATH "$ENV{HIP_CLANG_PATH}" _hip_clang_dir)
                else()
                  set(_hip_clang_dir "${ROCM_PATH}/lib/llvm/bin")
                endif()
                find_package_and_print_version(hip REQUIRED CONFIG)
                find_package_and_print_version(rocm_smi REQUIRED)
                """)
            .file("/usr/share/hip/version", "HIP_VERSION_MAJOR=7\nHIP_VERSION_MINOR=2\n");
    for (var file :
        List.of(
            "bin/hipcc",
            "bin/clang++-14",
            "lib/llvm-14/bin/clang++",
            "lib/llvm-22/bin/clang++",
            "lib/llvm-23/bin/clang++",
            "lib/llvm-22/lib/clang/22/amdgcn/bitcode/ocml.bc",
            "include/hip/hip_runtime.h",
            "include/thrust/complex.h",
            "include/hipsparse/hipsparse.h",
            "lib/x86_64-linux-gnu/cmake/hip/hip-config.cmake",
            "lib/x86_64-linux-gnu/cmake/rocm_smi/rocm_smi-config.cmake")) {
      machine.file("/usr/" + file, "");
    }
    assertThat(machine.files().at("/usr/bin/hipcc").toFile().setExecutable(true)).isTrue();
    machine.files().link("/bin", "/usr/bin");
    return machine;
  }

  private Machine configured() {
    return machine
        .env("ROCM_PATH", "/usr")
        .env("HIP_CLANG_PATH", CLANG)
        .env("HIP_DEVICE_LIB_PATH", BITCODE)
        .env("ROCM_HOME", "/usr/..");
  }

  @Test
  void withNoVariablesHipccWorksAndTorchsBuildersDoNot() {
    var checked =
        checkBuild(machine)
            .hasOnly("error " + ROCM_TOOLCHAIN_NOT_FOUND, "warning " + CXX_HEADERS_MISSING);
    checked
        .hasCommands(
            "export ROCM_PATH=/usr",
            "export HIP_CLANG_PATH=" + CLANG,
            "export HIP_DEVICE_LIB_PATH=" + BITCODE)
        .isAutomatic(true);
    checked.about(CXX_HEADERS_MISSING).shows("math.h").hasCommands("export ROCM_HOME=/usr/..");
    checkBuild(configured()).isHealthy();
  }

  @Test
  void rocmPathHidesTheDeviceLibraries() {
    checkBuild(configured().env("HIP_DEVICE_LIB_PATH", null).env("DEVICE_LIB_PATH", BITCODE))
        .hasOnlyError(DEVICE_LIBS_NOT_FOUND)
        .hasCommands("export HIP_DEVICE_LIB_PATH=" + BITCODE);
    var flag = "--rocm-device-lib-path=" + BITCODE;
    checkBuild(machine.env("HIPFLAGS", flag).env("HIPCC_COMPILE_FLAGS_APPEND", flag)).isHealthy();
  }

  @Test
  void cmakeLooksForClangInOneFolder() {
    checkBuild(configured().env("HIP_CLANG_PATH", null))
        .hasOnlyError(ROCM_TOOLCHAIN_NOT_FOUND)
        .shows("HIP compiler not found at /usr/lib/llvm/bin/clang++")
        .hasCommands("export HIP_CLANG_PATH=" + CLANG);
    checkBuild(machine.env("HIP_CLANG_PATH", "/usr/bin"))
        .hasOnlyError(ROCM_TOOLCHAIN_NOT_FOUND)
        .hasCommands("export HIP_CLANG_PATH=" + CLANG);
    checkBuild(BuildMachine.equipped(machine.env("HIP_CLANG_PATH", null)).env("ROCM_PATH", "/usr"))
        .about(ROCM_TOOLCHAIN_NOT_FOUND)
        .neverSuggests("HIP_CLANG_PATH");
  }

  @Test
  void aFolderWithALinkToHipccServesCppExtensionAlone() {
    machine
        .files()
        .folder("/home/ada/rocm/include")
        .link("/home/ada/rocm/bin/hipcc", "/usr/bin/hipcc");
    checkBuild(machine.env("ROCM_HOME", "/home/ada/rocm"))
        .hasOnlyError(ROCM_TOOLCHAIN_NOT_FOUND)
        .shows("CMake builds")
        .neverSuggests("ROCM_HOME");
    checkBuild(configured().env("ROCM_HOME", "/home/ada/rocm")).isHealthy();
    checkBuild(machine.env("ROCM_PATH", "/home/ada/rocm").env("HIP_CLANG_PATH", null))
        .about(ROCM_TOOLCHAIN_NOT_FOUND)
        .suggests("export ROCM_PATH=/usr");
  }

  @Test
  void withASeparateBinThatFolderHasToBeMade() {
    checkBuild(configured().env("ROCM_HOME", null).without("/bin"))
        .hasOnlyWarning(CXX_HEADERS_MISSING)
        .suggests("ln -sf /usr/bin/hipcc")
        .isAutomatic(false);
  }

  @Test
  void aLinkToUsrIsUsrAndATorchThatLeavesTheFolderOutIsFine() {
    configured().env("ROCM_HOME", "/opt/rocm").files().link("/opt/rocm", "/usr");
    checkBuild(machine).hasOnlyWarning(CXX_HEADERS_MISSING);
    machine.file(
        BuildMachine.TORCH + "/utils/cpp_extension.py",
        """
            if IS_HIP_EXTENSION:
                if ROCM_HOME != '/usr':
                    paths.append(_join_rocm_home('include'))
        """);
    checkBuild(machine).isHealthy();
  }

  @Test
  void anOlderTorchLooksForFindHipInOneFolder() {
    var folder = "/usr/lib/x86_64-linux-gnu/cmake/hip";
    checkBuild(configured().file(folder + "/FindHIP.cmake", "")).isHealthy();
    machine.file(
        BuildMachine.TORCH + "/share/cmake/Caffe2/public/LoadHIP.cmake",
        """
        set(CMAKE_MODULE_PATH ${ROCM_PATH}/lib/cmake/hip ${CMAKE_MODULE_PATH})
        find_package_and_print_version(HIP 1.0 MODULE)
        """);
    checkBuild(machine)
        .hasOnlyWarning(ROCM_TOOLCHAIN_NOT_FOUND)
        .suggests("-DCMAKE_MODULE_PATH=" + folder);
    assertThat(machine.run("run", "--build", "--dry-run").err())
        .contains("set CMAKE_ARGS=-DCMAKE_MODULE_PATH=" + folder);
    checkBuild(machine.env("CMAKE_ARGS", "-DCMAKE_MODULE_PATH=" + folder)).isHealthy();
    checkBuild(machine.env("CMAKE_ARGS", null).file("/usr/lib/cmake/hip/FindHIP.cmake", ""))
        .isHealthy();
  }

  @Test
  void missingPartsComeFromTheDistribution() {
    checkBuild(configured().without("/usr/lib/x86_64-linux-gnu/cmake/rocm_smi"))
        .hasOnlyError(ROCM_TOOLCHAIN_NOT_FOUND)
        .hasCommands("sudo apt install librocm-smi-dev");
    checkBuild(machine.without("/usr/include/thrust"))
        .about(ROCM_HEADERS_MISSING)
        .hasCommands("sudo apt install librocthrust-dev");
  }

  @Test
  void movingToAnotherSdkLeavesNothingOfThisOne() {
    BuildMachine.sdk(configured(), "7.2.0")
        .file("/opt/rocm-7.2.0/lib/llvm/bin/clang++", "")
        .file("/opt/rocm-7.2.0/lib/cmake/rocm_smi/rocm_smi-config.cmake", "")
        .without("/usr/lib/x86_64-linux-gnu/cmake/rocm_smi");
    checkBuild(machine)
        .hasOnlyError(ROCM_TOOLCHAIN_NOT_FOUND)
        .hasCommands(
            "export ROCM_PATH=/opt/rocm-7.2.0",
            "export ROCM_HOME=/opt/rocm-7.2.0",
            "unset HIP_CLANG_PATH",
            "unset HIP_DEVICE_LIB_PATH");
  }

  @Test
  void runGivesABuildAllFour() {
    assertThat(machine.run("run", "--build", "--dry-run").err())
        .contains(
            "set ROCM_PATH=/usr ",
            "set HIP_CLANG_PATH=" + CLANG,
            "set HIP_DEVICE_LIB_PATH=" + BITCODE,
            "set ROCM_HOME=/usr/.. ")
        .doesNotContain("set ROCM_HOME=/usr ", "not fixed");
  }

  @Test
  void theRemediesConvergeFromAnyMixOfSettings() {
    var random = new Random(724);
    for (int trial = 0; trial < 40; trial++) {
      var start = new StringBuilder();
      for (var choices :
          List.of(
              List.of("ROCM_PATH", "/usr", "/usr/", "/opt/rocm", "/tmp"),
              List.of("ROCM_HOME", "/usr", "/usr/..", "/opt/rocm"),
              List.of("HIP_CLANG_PATH", CLANG, "/usr/bin", "/opt/rocm/llvm/bin"),
              List.of("HIP_DEVICE_LIB_PATH", BITCODE, "/tmp"))) {
        int pick = random.nextInt(choices.size());
        machine.env(choices.getFirst(), pick == 0 ? null : choices.get(pick));
        start.append(pick == 0 ? "- " : choices.get(pick) + " ");
      }
      followRemedies();
      followRemedies();
      assertThat(diagnose().findings())
          .as(start.toString())
          .allMatch(finding -> finding.severity() == Severity.NOTE);
    }
  }

  private Diagnosis diagnose() {
    return Diagnosis.of(BuildMachine.survey(machine), IgnoredCauses.NOTHING);
  }

  private void followRemedies() {
    for (var finding : diagnose().findings()) {
      for (var action : finding.remedy().actions()) {
        if (action instanceof Action.SetVariable set) {
          machine.env(set.name(), set.value());
        } else if (action instanceof Action.UnsetVariable unset) {
          machine.env(unset.name(), null);
        }
      }
    }
  }
}
