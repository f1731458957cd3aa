package rocvet.causes.build;

import static rocvet.diagnosis.Catalog.DEVICE_LIBS_NOT_FOUND;
import static rocvet.testing.BuildMachine.checkBuild;

import org.junit.jupiter.api.Test;
import rocvet.testing.BuildMachine;
import rocvet.testing.Card;
import rocvet.testing.Machine;

class DeviceLibsNotFoundTest {
  private final Machine machine =
      BuildMachine.healthy(Card.MI210).without(BuildMachine.SDK + "/amdgcn");

  @Test
  void anSdkWithoutThem() {
    checkBuild(machine)
        .hasOnlyError(DEVICE_LIBS_NOT_FOUND)
        .suggests("rocm-device-libs")
        .neverSuggests("nogpulib");
  }

  @Test
  void underLibLlvmTheyHaveToBeNamed() {
    var folder = BuildMachine.SDK + "/lib/llvm/amdgcn/bitcode";
    checkBuild(machine.file(folder + "/ocml.bc", ""))
        .hasOnlyError(DEVICE_LIBS_NOT_FOUND)
        .hasCommands("export HIP_DEVICE_LIB_PATH=" + folder)
        .isAutomatic(true);
    checkBuild(machine.env("HIP_DEVICE_LIB_PATH", folder)).isHealthy();
  }

  @Test
  void clangFindsThemInItsResourceFolderUnlessItIsSentElsewhere() {
    checkBuild(machine.file(BuildMachine.SDK + "/llvm/lib/clang/17/lib/amdgcn/bitcode/ocml.bc", ""))
        .isHealthy();
    checkBuild(machine.env("HIP_DEVICE_LIB_PATH", "/tmp")).hasOnlyError(DEVICE_LIBS_NOT_FOUND);
  }
}
