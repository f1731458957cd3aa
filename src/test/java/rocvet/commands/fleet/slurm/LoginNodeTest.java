package rocvet.commands.fleet.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import rocvet.testing.Card;
import rocvet.testing.Machine;
import rocvet.testing.Needs;

/** What a real Slurm tells a machine that has no GPU. */
class LoginNodeTest {
  @Test
  void theGresTypeGivesTheTargetExceptOnANodeThatShouldHaveGpus() throws IOException {
    var python = Machine.with().rocmTorch().files().at(Machine.VENV);
    var check = "hostname $0 && exec $1 check --python $2";
    try (var cluster = new Cluster(Machine.with(Card.MI210).file("/gres-type", "mi210\n"))) {
      var login =
          cluster.run("unshare", "--uts", "sh", "-c", check, "login", Needs.launcher(), python);
      assertThat(login.output()).contains("gfx90a, assumed from Slurm's GPU type mi210");
      var node = cluster.run("unshare", "--uts", "sh", "-c", check, "n1", Needs.launcher(), python);
      assertThat(node.finish().out()).contains("error[no-amd-gpu]");
    }
  }
}
