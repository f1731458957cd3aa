package rocvet.commands.fleet.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import rocvet.testing.Machine;
import rocvet.testing.Needs;
import rocvet.testing.Patience;
import rocvet.testing.Run;

/** A real Slurm, from scripts/on-cluster, that stays up while commands are run beside it. */
final class Cluster implements AutoCloseable {
  private final Process holder;
  private final Path folder;
  private final long insider;

  Cluster(Machine... nodes) throws IOException {
    this(List.of(), nodes);
  }

  /** With more lines in slurm.conf. */
  Cluster(List<String> settings, Machine... nodes) throws IOException {
    Stream.of("srun", "mungekey", "nsenter").forEach(Needs::program);
    Stream.of("slurmctld", "slurmd").forEach(name -> Needs.file(Path.of("/usr/sbin", name)));
    Needs.privileges();
    var folders = Stream.of(nodes).map(node -> node.files().root().toString()).toList();
    // It ends with its standard input, so it does not outlive a test run that is killed.
    holder =
        new ProcessBuilder(
                "env",
                "ON_CLUSTER_CONF=" + String.join("\n", settings),
                "scripts/on-cluster",
                String.join(",", folders),
                "sh",
                "-c",
                "echo $ON_CLUSTER_DIR; exec cat")
            .redirectErrorStream(true)
            .start();
    var said = holder.inputReader().readLine();
    assertThat(said).as("what scripts/on-cluster said").startsWith("/");
    folder = Path.of(said);
    insider = holder.children().findFirst().orElseThrow().pid();
  }

  /** A command line that runs on the cluster's login node. */
  List<String> login(Object... command) {
    return Stream.concat(
            Stream.of(
                "nsenter",
                "--net=/proc/" + insider + "/ns/net",
                "env",
                "-i",
                "--default-signal",
                "PATH=/usr/bin:/bin",
                "SLURM_CONF=" + folder.resolve("slurm.conf")),
            Stream.of(command)
                .flatMap(word -> word instanceof List<?> list ? list.stream() : Stream.of(word)))
        .map(String::valueOf)
        .toList();
  }

  Run run(Object... command) {
    return Run.of(login(command)).in(folder);
  }

  /** Kills a node's slurmd, as a crash would. Slurm takes minutes to notice. */
  void crash(String node) throws IOException {
    var daemon = Files.readString(folder.resolve(node + ".pid")).strip();
    Run.of(
            "nsenter",
            "--pid=/proc/" + insider + "/ns/pid_for_children",
            "sh",
            "-c",
            "kill -9 " + daemon)
        .output();
  }

  /** Waits until a command prints that. */
  void await(String output, Object... command) {
    Patience.eventually(() -> assertThat(run(command).output().strip()).isEqualTo(output));
  }

  @Override
  public void close() throws IOException {
    holder.getOutputStream().close();
    holder.onExit().join();
  }
}
