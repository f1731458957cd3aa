package rocvet.causes.build;

import static rocvet.diagnosis.Catalog.CXX_HEADERS_MISSING;
import static rocvet.testing.BuildMachine.checkBuild;

import org.junit.jupiter.api.Test;
import rocvet.testing.BuildMachine;
import rocvet.testing.Card;
import rocvet.testing.Machine;

class CxxHeadersMissingTest {
  private final Machine machine = BuildMachine.healthy(Card.MI210);

  @Test
  void theNewestGccLacksItsCxxPart() {
    var flag = "--gcc-install-dir=/usr/lib/gcc/x86_64-linux-gnu/12";
    checkBuild(BuildMachine.gcc(machine, 14, false))
        .hasOnlyError(CXX_HEADERS_MISSING)
        .shows("GCC 14")
        .suggests(flag)
        .isAutomatic(true);
    checkBuild(machine.env("HIPFLAGS", flag).env("HIPCC_COMPILE_FLAGS_APPEND", flag)).isHealthy();
  }

  @Test
  void withNoOtherGccThePackageIsNamed() {
    checkBuild(machine.without("/usr/include/c++"))
        .hasOnlyError(CXX_HEADERS_MISSING)
        .hasCommands("sudo apt install libstdc++-12-dev");
  }

  @Test
  void anOlderGccACrossCompilerAndALeftOverFolderDoNotCount() {
    BuildMachine.gcc(machine, 9, false)
        .file("/usr/lib/gcc/x86_64-w64-mingw32/14/crtbegin.o", "")
        .file("/usr/lib/gcc/x86_64-linux-gnu/14/libgccjit.so", "");
    checkBuild(machine).isHealthy();
  }
}
