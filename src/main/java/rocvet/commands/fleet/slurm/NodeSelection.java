package rocvet.commands.fleet.slurm;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import rocvet.host.Host;

/**
 * Which nodes srun is asked for. One node that is down would keep the whole job in the queue, so
 * where the user's options name or imply the nodes, those that Slurm knows to be out are left out.
 *
 * @param options for srun
 * @param nodes those that will be asked; empty if Slurm chooses, or if all are out
 * @param out the reason for each node that was left out
 */
record NodeSelection(List<String> options, List<String> nodes, Map<String, String> out) {

  static NodeSelection of(Host host, SrunOptions user) {
    boolean inside = isInsideJob(host, user);
    boolean opaque = user.hasAny("nodefile", "relative", "clusters", "no-allocate");
    List<NodeState> states = opaque ? List.of() : NodeState.ask(host);
    Map<String, String> out = new HashMap<>();
    for (NodeState state : states) {
      if (inside ? state.isDead() : state.isClosed(user.hasAny("reservation"))) {
        out.put(state.node(), state.describe());
      }
    }
    List<String> wanted = opaque ? List.of() : wanted(host, user, states, out.keySet());
    if (wanted.isEmpty()) {
      return new NodeSelection(user.selection(), List.of(), Map.of());
    }
    out.keySet().retainAll(new HashSet<>(wanted));
    return exactly(wanted.stream().filter(node -> !out.containsKey(node)).toList(), out);
  }

  static NodeSelection exactly(List<String> nodes, Map<String, String> out) {
    return new NodeSelection(
        List.of(
            "--nodelist=" + HostList.fold(nodes),
            "--nodes=" + nodes.size(),
            "--ntasks=" + nodes.size()),
        nodes,
        out);
  }

  NodeSelection with(String option) {
    return new NodeSelection(
        Stream.concat(options.stream(), Stream.of(option)).toList(), nodes, out);
  }

  static Optional<String> job(Host host, SrunOptions user) {
    return user.value("jobid")
        .or(() -> host.variable("SLURM_JOB_ID"))
        .or(() -> host.variable("SLURM_JOBID"));
  }

  static boolean isInsideJob(Host host, SrunOptions user) {
    return job(host, user).isPresent();
  }

  boolean hasNoNodeLeft() {
    return nodes.isEmpty() && !out.isEmpty();
  }

  /** The nodes that the options come to; none if that is for Slurm to choose. */
  private static List<String> wanted(
      Host host, SrunOptions user, List<NodeState> states, Set<String> out) {
    Set<String> excluded = Set.copyOf(names(user.value("exclude")));
    boolean named = user.hasAny("nodelist");
    if (named || isInsideJob(host, user)) {
      Optional<String> list = named ? user.value("nodelist") : nodesOfJob(host, user);
      List<String> nodes = names(list).stream().filter(node -> !excluded.contains(node)).toList();
      boolean all = !user.hasAny("nodes") || user.nodeCount().equals(Optional.of(nodes.size()));
      return all ? nodes : List.of();
    }
    Optional<String> partition = user.value("partition").or(() -> host.variable("SLURM_PARTITION"));
    List<String> nodes =
        states.stream()
            .filter(state -> state.isIn(partition) && !excluded.contains(state.node()))
            .map(NodeState::node)
            .toList();
    long usable = nodes.stream().filter(node -> !out.contains(node)).count();
    int count = user.nodeCount().orElse(0);
    boolean needsDeadNodes = usable < count && count <= nodes.size();
    return needsDeadNodes && !user.hasAny("constraint", "reservation") ? nodes : List.of();
  }

  private static Optional<String> nodesOfJob(Host host, SrunOptions user) {
    return user.value("jobid")
        .map(job -> SlurmTool.output(host, "squeue", "--noheader", "--format=%N", "--jobs=" + job))
        .or(() -> host.variable("SLURM_JOB_NODELIST"));
  }

  private static List<String> names(Optional<String> list) {
    return list.map(HostList::expand).orElse(List.of());
  }
}
