package rocvet.repair;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import rocvet.survey.variables.HookFile;
import rocvet.testing.BuildMachine;
import rocvet.testing.Card;
import rocvet.testing.Machine;

/** What the first release's `fix` wrote beside an RX 7900 XTX, for an RX 6700 XT under a mask. */
final class FirstRelease {
  static final Path FILES = Path.of("src/test/resources/rocvet/repair/format-1");
  static final String JOURNAL = Machine.HOME + "/.local/state/rocvet/journal/19d15c02a26005cf/";
  static final String HOOK = Machine.SITE + "/" + HookFile.NAME;
  static final String LINK = BuildMachine.TORCH + "/lib/libamdhip64.so.6";

  private FirstRelease() {}

  static Machine machine() {
    var machine =
        BuildMachine.healthy(Card.RX_6700_XT, Card.RX_7900_XTX)
            .file(HOOK, text(HookFile.NAME))
            .file(BuildMachine.TARGETS, text("Caffe2Targets.cmake"))
            .file(JOURNAL + "1.json", text("1.json"))
            .file(JOURNAL + "2.json", text("2.json"))
            .file(JOURNAL + "2.1.orig", text("2.1.orig"));
    return linked(machine);
  }

  static Machine linked(Machine machine) {
    machine.files().link(LINK, BuildMachine.TORCH + "/lib/libamdhip64.so");
    return machine;
  }

  static String text(String name) {
    try {
      return Files.readString(FILES.resolve(name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
