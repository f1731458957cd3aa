package rocvet.commands.fleet.slurm;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import rocvet.host.Host;
import rocvet.text.BadInputException;

/** Asks a cluster's nodes for their snapshots, through srun. */
public final class Slurm {
  private Slurm() {}

  /**
   * What to run, and where.
   *
   * @param words srun's options, and perhaps a wrapper
   * @param command rocvet's arguments on each node
   * @param limit how long a node may take
   * @param limitsQueue whether the job may wait no longer than that in the queue
   */
  public record Request(
      List<String> words, List<String> command, Duration limit, boolean limitsQueue) {}

  public static void ask(
      Host host, Request request, Progress progress, Consumer<NodeAnswer> answers) {
    SrunOptions user = SrunOptions.parse(request.words());
    Path srun =
        host.which("srun")
            .orElseThrow(
                () ->
                    new BadInputException(
                        "--slurm needs srun, which is not on PATH; `rocvet fleet FILE...` merges"
                            + " snapshots from any other launcher"));
    if (!NodeSelection.isInsideJob(host, user) && user.selection().isEmpty()) {
      if (request.words().isEmpty()) {
        throw new BadInputException(
            "this is not inside a Slurm job, so say which nodes to check: rocvet fleet --slurm --"
                + " -p PARTITION -N COUNT");
      }
      progress.note("without -N or -w, srun takes one node");
    }
    NodeSelection selection = NodeSelection.of(host, user);
    selection.out().forEach((node, reason) -> answers.accept(new NodeAnswer.None(node, reason)));
    if (selection.hasNoNodeLeft()) {
      return;
    }
    JobGpus gpus = JobGpus.of(host, user);
    Deque<NodeSelection> steps = new ArrayDeque<>(gpus.steps(selection));
    boolean first = true;
    // Each step that is added has lost a node, so this ends.
    while (!steps.isEmpty()) {
      NodeSelection step = steps.removeFirst();
      try {
        List<String> again = new Srun(host, user, request, progress, answers).run(srun, step);
        if (!again.isEmpty()) {
          progress.note(
              "a node's failure ended the step; asking " + HostList.fold(again) + " again");
          steps.addAll(gpus.steps(NodeSelection.exactly(again, Map.of())));
        }
      } catch (IOException e) {
        String reason = String.valueOf(e.getMessage());
        if (first) {
          throw new BadInputException(reason);
        }
        step.nodes().forEach(node -> answers.accept(new NodeAnswer.None(node, reason)));
      }
      first = false;
    }
  }
}
