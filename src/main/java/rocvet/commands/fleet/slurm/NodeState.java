package rocvet.commands.fleet.slurm;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rocvet.host.Host;

/**
 * A line of sinfo: one node in one partition.
 *
 * @param partition with a star after the default one
 * @param state with a star after that of a node that does not respond
 */
record NodeState(String node, String partition, String state, String reason) {
  private static final Pattern CLOSED =
      Pattern.compile("(down|drain|fail|future|inval|unknown|reboot).*");

  /** None if sinfo cannot tell, in which case srun is left to find out. */
  static List<NodeState> ask(Host host) {
    return SlurmTool.output(host, "sinfo", "--all", "--noheader", "--exact", "--format=%N|%P|%T|%E")
        .lines()
        .flatMap(NodeState::parse)
        .toList();
  }

  private static Stream<NodeState> parse(String line) {
    String[] cells = line.split("\\|", 4);
    return cells.length < 4
        ? Stream.empty()
        : HostList.expand(cells[0]).stream()
            .map(node -> new NodeState(node, cells[1], cells[2], cells[3].strip()));
  }

  /** Whether not even a job that holds the node can run a task there. */
  boolean isDead() {
    return state.startsWith("down") || state.contains("*");
  }

  /** Whether a new job would wait for it for ever. */
  boolean isClosed(boolean withReservation) {
    return isDead()
        || CLOSED.matcher(state).matches()
        || (state.startsWith("maint") && !withReservation);
  }

  boolean isIn(Optional<String> wanted) {
    return wanted.isEmpty()
        ? partition.endsWith("*")
        : partition.replace("*", "").equals(wanted.get());
  }

  String describe() {
    return "Slurm has it as "
        + state.replaceAll("[^a-z_+]", "")
        + (state.contains("*") ? " and not responding" : "")
        + (reason.isEmpty() || reason.equalsIgnoreCase("none") ? "" : ": " + reason);
  }
}
