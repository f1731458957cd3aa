package rocvet.repair;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.diagnosis.Catalog.EXECUTABLE_STACK;
import static rocvet.testing.Checked.assertThatCheck;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import rocvet.testing.BuildMachine;
import rocvet.testing.Card;
import rocvet.testing.Gcc;
import rocvet.testing.Listing;
import rocvet.testing.Machine;
import rocvet.testing.Needs;
import rocvet.testing.Run;

class ExecutableStackFlagTest {
  private static String stack(Path library) {
    return Run.of(Needs.program("llvm-readelf-22"), "-lW", library)
        .output()
        .lines()
        .filter(line -> line.contains("GNU_STACK"))
        .findFirst()
        .orElseThrow();
  }

  @Test
  void theFlagIsClearedInACopyAndComesBackOnUndo() throws IOException {
    var machine =
        Machine.with(Card.RX_7900_XTX)
            .rocmTorch()
            .file("/lib/x86_64-linux-gnu/libc.so.6", "GNU C Library stable release version 2.41.");
    var gcc = new Gcc(machine.files().root());
    var lib = machine.files().at(BuildMachine.TORCH + "/lib");
    var libraries =
        Stream.of("libhsa-runtime64.so", "librocblas.so")
            .map(
                name ->
                    gcc.library(
                        lib + "/" + name, "int answer() { return 42; }", "-Wl,-z,execstack"))
            .toList();
    gcc.module(
        lib + "/../_C.cpython-312-x86_64-linux-gnu.so",
        "int PyInit__C;",
        "-L" + lib,
        "-ltorch_hip",
        Gcc.rpath("$ORIGIN/lib"));
    var shared = Files.createLink(machine.files().at("/shared.so"), libraries.getFirst());
    var original = Listing.of(machine.files().at(Machine.VENV));
    assertThatCheck(machine).hasOnlyError(EXECUTABLE_STACK).isAutomatic(true);

    var result = machine.run("fix", "--yes");
    assertThat(result.status()).as(result.out()).isZero();
    assertThatCheck(machine).isHealthy();
    assertThat(libraries).allSatisfy(library -> assertThat(stack(library)).contains("RW "));
    assertThat(stack(shared)).contains("RWE");
    assertThat(
            Run.of(
                    gcc.program(
                        "app",
                        "int main() { return answer(); }",
                        libraries.getFirst(),
                        Gcc.rpath(lib)))
                .finish()
                .status())
        .isEqualTo(42);

    assertThat(machine.run("undo", "--yes").status()).isZero();
    assertThat(Listing.of(machine.files().at(Machine.VENV))).isEqualTo(original);
  }
}
