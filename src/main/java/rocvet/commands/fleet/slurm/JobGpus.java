package rocvet.commands.fleet.slurm;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rocvet.host.Host;

/**
 * How many GPUs the enclosing job holds on each node. A step that asks for none gets the job's own
 * request (stepmgr.c, _copy_job_tres_to_step), which for --gpus-per-task=1 is one GPU of eight.
 */
record JobGpus(Map<String, Integer> byNode) {
  private static final Pattern NODES = Pattern.compile("(?m)^ +Nodes=(\\S+) .* GRES=(\\S*)");
  private static final Pattern GPUS = Pattern.compile("(?:^|,)gpu(?::[^:(,]+)?:([0-9]{1,4})\\b");

  /** None outside a job, or if the user says which GPUs to ask for. */
  static JobGpus of(Host host, SrunOptions user) {
    return user.asksForGpus()
        ? new JobGpus(Map.of())
        : NodeSelection.job(host, user)
            .map(job -> parse(job, SlurmTool.output(host, "scontrol", "-d", "show", "job", job)))
            .orElse(new JobGpus(Map.of()));
  }

  /** The number of an array, or of a heterogeneous job, shows its other members too. */
  static JobGpus parse(String job, String details) {
    Map<String, Integer> byNode = new HashMap<>();
    for (String member : details.split("(?m)^(?=JobId=)", -1)) {
      if (member.startsWith("JobId=" + job + " ")) {
        for (Matcher line = NODES.matcher(member); line.find(); ) {
          int count =
              GPUS.matcher(line.group(2))
                  .results()
                  .mapToInt(gpus -> Integer.parseInt(gpus.group(1)))
                  .sum();
          HostList.expand(line.group(1)).forEach(node -> byNode.put(node, count));
        }
      }
    }
    return new JobGpus(byNode);
  }

  /** A step asks all its nodes for the same, so nodes with another count get another step. */
  List<NodeSelection> steps(NodeSelection all) {
    if (byNode.isEmpty()) {
      return List.of(all);
    }
    if (all.nodes().isEmpty()) {
      return List.of(withEach(all, Collections.min(byNode.values())));
    }
    int share = byNode.values().stream().mapToInt(Integer::intValue).sum() / byNode.size();
    Map<Integer, List<String>> alike = new TreeMap<>();
    List<NodeSelection> steps = new ArrayList<>();
    for (String node : all.nodes()) {
      int count = byNode.getOrDefault(node, 0);
      if (count > share) {
        // Of a job with --gpus, Slurm refuses a step more per node than an even share.
        steps.add(NodeSelection.exactly(List.of(node), Map.of()).with("--gpus=" + count));
      } else {
        alike.computeIfAbsent(count, _ -> new ArrayList<>()).add(node);
      }
    }
    alike.forEach(
        (count, nodes) -> steps.add(withEach(NodeSelection.exactly(nodes, Map.of()), count)));
    return steps;
  }

  private static NodeSelection withEach(NodeSelection selection, int gpus) {
    return gpus == 0 ? selection : selection.with("--gres=gpu:" + gpus);
  }
}
