package rocvet.commands.fleet.slurm;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import rocvet.host.Host;
import rocvet.host.Resources;
import rocvet.host.process.StreamingProcess;

/** One run of srun: a task on each node of a selection, until all have answered or time is up. */
final class Srun {
  /** How long srun gets to end by itself once no node is left to wait for. */
  private static final Duration LINGER = Duration.ofSeconds(3);

  private final Host host;
  private final SrunOptions user;
  private final Slurm.Request request;
  private final Progress progress;
  private final Consumer<NodeAnswer> answers;
  private final String tag =
      "rocvet-" + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());
  private final Path rocvet;
  private final SrunOutput output;

  Srun(
      Host host,
      SrunOptions user,
      Slurm.Request request,
      Progress progress,
      Consumer<NodeAnswer> answers) {
    this.host = host;
    this.user = user;
    this.request = request;
    this.progress = progress;
    this.answers = answers;
    this.rocvet = host.installation().resolve("bin/rocvet");
    this.output = new SrunOutput(tag, rocvet, answers, progress::note);
  }

  /**
   * Returns the nodes to ask again: those whose tasks were killed for another node's failure.
   *
   * @throws IOException if no task was started
   */
  List<String> run(Path srun, NodeSelection selection) throws IOException {
    Host environment = host.as(SlurmVariables.forSrun(host, user), host.workingDirectory());
    boolean late;
    try (StreamingProcess child =
        new StreamingProcess(environment, srun, arguments(selection), this::cancel)) {
      late = follow(child);
    }
    if (!output.hasLaunched()) {
      throw new IOException(
          late
              ? "Slurm did not start the job within "
                  + request.limit().toSeconds()
                  + " s; give a longer --timeout, or none to wait in the queue"
              : "srun started no task"
                  + (output.lastComplaint().isEmpty()
                      ? ""
                      : ": " + output.lastComplaint().replaceFirst("srun: (error: )?", "")));
    }
    if (output.lostNode() && !late) {
      return List.copyOf(output.waiting().keySet());
    }
    output
        .waiting()
        .forEach(
            (node, task) ->
                answers.accept(
                    new NodeAnswer.None(
                        node, late ? task.whyLate(request.limit()) : task.whyCutOff())));
    return List.of();
  }

  /** Reads srun's lines, and returns whether time ran out. The clock starts anew at the launch. */
  private boolean follow(StreamingProcess child) {
    long since = System.nanoTime();
    boolean launched = false;
    boolean complete = false;
    while (!child.isDone()) {
      int before = output.waiting().size();
      child.nextLine().ifPresent(output::accept);
      boolean nowComplete = output.hasLaunched() && output.waiting().isEmpty();
      if (launched != output.hasLaunched() || (nowComplete && !complete)) {
        since = System.nanoTime();
      }
      launched = output.hasLaunched();
      complete = nowComplete;
      // While the list grows, srun is still naming the nodes.
      if (launched && output.waiting().size() <= before) {
        progress.waitingFor(output.waiting().keySet());
      }
      Duration limit = complete ? LINGER : request.limit();
      if ((launched || request.limitsQueue()) && System.nanoTime() - since > limit.toNanos()) {
        return true;
      }
    }
    return false;
  }

  private List<String> arguments(NodeSelection selection) {
    List<String> words =
        new ArrayList<>(
            List.of(
                "--verbose",
                "--label",
                "--job-name=" + tag,
                "--ntasks-per-node=1",
                "--mpi=none",
                "--quit-on-interrupt",
                // A site's defaults may let one node's failure end the others' tasks.
                "--kill-on-bad-exit=0",
                "--no-kill",
                "--wait=0"));
    if (!NodeSelection.isInsideJob(host, user)) {
      // A short job is backfilled sooner, and ends even if rocvet is killed outright.
      words.add("--time=" + (request.limit().toMinutes() + 2));
    }
    words.addAll(selection.options());
    words.addAll(user.others());
    String script = Resources.text("fleet/node.sh").replaceAll("(?m)^#.*\n", "");
    words.addAll(List.of("/bin/sh", "-c", script, "sh", tag, rocvet.toString()));
    words.addAll(request.command());
    return words;
  }

  /**
   * srun gives up its job on SIGTERM, but not at every moment, nor if it has to be killed. Of a job
   * that is the user's, only our step is cancelled.
   */
  private void cancel() {
    Optional<String> target =
        NodeSelection.isInsideJob(host, user)
            ? output.step()
            : output.job().or(() -> Optional.of("--name=" + tag));
    if (target.isEmpty()) {
      return;
    }
    List<String> words = new ArrayList<>(List.of("--quiet", target.get()));
    // The same number is another job on this cluster.
    user.value("clusters").ifPresent(clusters -> words.addFirst("--clusters=" + clusters));
    try {
      SlurmTool.run(host, "scancel", words);
    } catch (IOException e) {
      progress.note("scancel " + target.get() + " failed: " + e.getMessage());
    }
  }
}
