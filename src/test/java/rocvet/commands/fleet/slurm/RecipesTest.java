package rocvet.commands.fleet.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.testing.Card.MI210;
import static rocvet.testing.CardState.healthy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import rocvet.testing.Captured;
import rocvet.testing.Card;
import rocvet.testing.CardState;
import rocvet.testing.GpuLoad;
import rocvet.testing.Machine;
import rocvet.testing.Needs;
import rocvet.testing.Run;
import rocvet.testing.Tree;

/**
 * The shipped recipes, laid out as a package installs them, on a real Slurm. n1 is healthy, n2 has
 * uncorrectable errors, n3 has a counter that cannot be read, and on n4 memory is held.
 */
class RecipesTest {
  private static final Tree PREFIX = Tree.temporary();
  private static final Path RECIPES = PREFIX.at("/share/rocvet/recipes");

  private static Machine sick() {
    return CardState.of(healthy(2, MI210), 1).errors("umc", 3, 0).machine();
  }

  private static Machine unknown() {
    return CardState.of(healthy(2, MI210), 0).file("ras/umc_err_count", "").machine();
  }

  @BeforeAll
  static void install() throws IOException {
    Files.createSymbolicLink(PREFIX.folder("/bin").at("/bin/rocvet"), Needs.launcher());
    PREFIX.folder("/share/rocvet");
    Run.of("cp", "-r", "recipes", RECIPES).output();
  }

  @Test
  void fleetNamesTheSickNodeAndTheEpilogDrainsIt() throws IOException {
    var settings = List.of("Epilog=" + RECIPES.resolve("slurm-epilog"));
    var nodes =
        new Machine[] {
          healthy(2, MI210),
          healthy(2, MI210),
          unknown(),
          GpuLoad.used(healthy(2, MI210), 0, 63 << 10)
        };
    var reasons = new Object[] {"sinfo", "-hN", "-t", "drain", "-o", "%N %E"};
    try (var cluster = new Cluster(settings, nodes)) {
      CardState.of(nodes[1], 1).errors("umc", 3, 0);
      // The end of fleet's own job starts the epilog on every node.
      var fleet =
          cluster
              .run(
                  Needs.launcher(),
                  "fleet",
                  "--slurm",
                  "--health",
                  "--timeout",
                  "60",
                  "--format",
                  "exclude",
                  "--",
                  "-w",
                  "n[1-4]")
              .finish();
      assertThat(fleet.out()).as(fleet.err()).isEqualTo("n2\n");
      cluster.await("", "squeue", "-h");
      cluster.await(
          """
          n2 rocvet: gpu-hardware-error: GPU 1 (0000:04:00.0) has 3 uncorrectable errors
          n4 rocvet: gpu-memory-held: GPU 0 (0000:03:00.0) has 63.0 GiB held by no process\
          """,
          reasons);
    }
  }

  @Test
  void slurmsOwnHealthCheckDrainsANodeThatRunsNoJob() throws IOException {
    var settings =
        List.of(
            "HealthCheckProgram=" + RECIPES.resolve("slurm-health-check"),
            "HealthCheckInterval=10");
    var nodes = new Machine[] {healthy(1, MI210), unknown()};
    try (var cluster = new Cluster(settings, nodes)) {
      CardState.of(nodes[0], 0).junction(115);
      cluster.await(
          "n1 rocvet: gpu-overheating: GPU 0 (0000:03:00.0) is at 115 C, where it turns off",
          "sinfo",
          "-hN",
          "-t",
          "drain",
          "-o",
          "%N %E");
    }
  }

  /** NHC is in neither Debian nor conda-forge, so its two functions are given here. */
  @Test
  void theCheckForNhcFailsOnlyASickNode() {
    var script = "die() { echo \"$2\"; }; log() { :; }; source \"$1\"; check_rocvet_health";
    var results =
        Stream.of(sick(), unknown(), healthy(1, MI210), Machine.with(Card.RX_580))
            .map(
                node ->
                    Captured.on(
                        node.files().root(),
                        "bash",
                        "-c",
                        script,
                        "-",
                        RECIPES.resolve("rocvet.nhc")))
            .map(run -> run.env("ROCVET", Needs.launcher()).finish())
            .toList();
    assertThat(results).extracting(Run.Result::status).containsExactly(1, 0, 0, 0);
    assertThat(results.getFirst().out()).startsWith("rocvet: gpu-hardware-error: GPU 1 ");
  }
}
