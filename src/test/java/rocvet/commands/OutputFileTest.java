package rocvet.commands;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.testing.Machine;
import rocvet.testing.Run;

class OutputFileTest {
  /** The work of each would end in another complaint. */
  @ParameterizedTest
  @ValueSource(strings = {"health --expect-gpus x", "fleet --slurm", "report --python /gone"})
  void aFileThatCannotBeWrittenIsRefusedBeforeTheWork(String command) {
    var machine = Machine.with().file("/kept/old.json", "old").readOnly("/kept");
    machine.files().link("/tmp/link.json", "/kept/old.json");
    assertRefused(machine, command, "/no/a.json", "its folder does not exist");
    assertRefused(machine, command, "/tmp", "a folder, not a file");
    assertRefused(machine, command, "/kept/old.json", "permission denied");
    assertRefused(machine, command, "/kept/new.json", "permission denied in its folder");
    assertRefused(machine, command, "/tmp/link.json", "permission denied in its folder");
  }

  private static void assertRefused(Machine machine, String command, String file, String why) {
    assertThat(machine.run((command + " -o " + file).split(" ")))
        .isEqualTo(new Run.Result(2, "", "rocvet: " + file + " was not written: " + why + "\n"));
  }
}
