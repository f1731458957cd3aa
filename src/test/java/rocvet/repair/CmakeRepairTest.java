package rocvet.repair;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import rocvet.testing.BuildMachine;
import rocvet.testing.Card;
import rocvet.testing.Listing;
import rocvet.testing.Needs;
import rocvet.testing.Run;
import rocvet.testing.Tree;

/** With real CMake, Ninja, the linker and the loader. */
class CmakeRepairTest {
  @Test
  void theBuildFailsThenPassesWithOneRuntimeAndFailsAgainAfterUndo() throws IOException {
    var setup = new FaultyTorch("ada's $venv");
    var original = Listing.of(setup.venv);
    var failure = "ninja: error: '" + FaultyTorch.DEAD + "', needed by";
    assertThat(setup.command(setup.build("Ninja", "one")).finish().err())
        .contains(failure, "missing and no known rule to make it");

    var fix = setup.rocvet("fix", "--yes", "hardcoded-rocm-path");
    assertThat(fix.status()).as(fix.toString()).isZero();
    assertThat(fix.out())
        .contains(
            "this is PyTorch's own copy",
            "-  INTERFACE_LINK_LIBRARIES \"c10;" + FaultyTorch.DEAD,
            "+  INTERFACE_LINK_LIBRARIES \"c10;${_IMPORT_PREFIX}/lib/libamdhip64.so;");
    setup.command(setup.build("Ninja", "one")).output();
    assertThat(setup.runtimes("one")).containsExactly("torch", "torch", "torch", "torch");

    assertThat(setup.rocvet("undo", "--yes").status()).isZero();
    assertThat(Listing.of(setup.venv)).isEqualTo(original);
    assertThat(setup.command(setup.build("Ninja", "two")).finish().err()).contains(failure);
  }

  @Test
  void anOddPathReachesCmakeAsOneItem() {
    var path = "/a b/\"q\" ${HOME} $ENV{HOME};c\\d/lib.so";
    var files =
        Tree.temporary()
            .write(
                "s.cmake",
                "set(list \"x;"
                    + CmakeEdits.item(Path.of(path))
                    + ";y\")\nlist(GET list 1 item)\nmessage(\"${item}\")\n");
    assertThat(Run.of(Needs.program("cmake"), "-P", files.at("s.cmake")).finish().err())
        .isEqualTo(path + "\n");
  }

  @Test
  void aLibraryThatTorchLacksComesFromTheSdkAndOtherBytesStay() throws IOException {
    var machine = BuildMachine.healthy(Card.MI210);
    var text =
        "# caf\u00e9 /opt/rocm/lib/libMIOpen.so\r\n"
            + "  INTERFACE_LINK_LIBRARIES \"\\$<LINK_ONLY:%s>;m\"\r\n";
    machine
        .files()
        .write(BuildMachine.TARGETS, Edit.bytes(text.formatted("/opt/rocm/lib/libMIOpen.so")));
    assertThat(machine.run("fix", "--yes").out())
        .contains("PyTorch has no copy, and that SDK has the same HIP runtime");
    assertThat(Files.readAllBytes(machine.files().at(BuildMachine.TARGETS)))
        .isEqualTo(Edit.bytes(text.formatted(BuildMachine.SDK + "/lib/libMIOpen.so")));
  }
}
