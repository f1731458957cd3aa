package rocvet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.testing.Card;
import rocvet.testing.Cli;
import rocvet.testing.Machine;

class ProfileEditsTest {
  @ParameterizedTest
  @ValueSource(strings = {"check", "check start.sh", "fix", "explain"})
  void everyCommandOnThisMachineShowsTheEditThatLasts(String command) {
    var machine =
        Machine.with(Card.RX_7900_XTX)
            .rocmTorch()
            .env("HIP_VISIBLE_DEVICES", "3")
            .file(Machine.HOME + "/.bashrc", "export HIP_VISIBLE_DEVICES=3\n")
            .file(Machine.HOME + "/project/start.sh", "python a.py\n");
    var log = "RuntimeError: No HIP GPUs are available\n";

    assertThat(Cli.run(machine.host(), log, command.split(" ")).out())
        .contains("'1s|.*|unset HIP_VISIBLE_DEVICES|' /home/ada/.bashrc");
  }
}
