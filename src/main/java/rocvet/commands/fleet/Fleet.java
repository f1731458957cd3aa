package rocvet.commands.fleet;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import rocvet.commands.fleet.slurm.NodeAnswer;
import rocvet.commands.fleet.slurm.Progress;
import rocvet.commands.fleet.slurm.Slurm;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.findings.Verdict;
import rocvet.host.Host;
import rocvet.snapshot.Snapshot;
import rocvet.text.BadInputException;
import rocvet.text.Words;

/**
 * Many nodes, folded into groups.
 *
 * @param groups largest first
 * @param unreachable in Slurm's order
 */
record Fleet(List<NodeGroup> groups, List<NodeAnswer.None> unreachable, FleetSpeed speed) {
  private static final int MOST_NAMED = 5;

  static Fleet ofSlurm(
      Host host,
      Slurm.Request request,
      IgnoredCauses ignored,
      Progress progress,
      boolean nodesAlone) {
    NodeGrouper grouper = new NodeGrouper(progress, nodesAlone);
    Slurm.ask(host, request, progress, answer -> grouper.add(grouper.examine(answer)));
    return grouper.finish(ignored, node -> node);
  }

  /** From files that hold a snapshot each, and folders of such files. */
  static Fleet ofFiles(
      Host host, List<String> paths, IgnoredCauses ignored, Progress progress, boolean nodesAlone) {
    NodeGrouper grouper = new NodeGrouper(progress, nodesAlone);
    List<String> all = SnapshotFiles.list(host, paths);
    Set<String> named = Set.copyOf(paths);
    List<String> files = new ArrayList<>(all);
    files.removeIf(file -> !named.contains(file) && StrayFiles.isCopy(file));
    Set<String> answered = new HashSet<>();
    Map<String, String> claimed = new HashMap<>();
    AtomicInteger left = new AtomicInteger(files.size());
    Workers.forEach(
        files,
        file -> {
          NodeAnswer answer = SnapshotFiles.read(host, file);
          return () -> grouper.examine(answer);
        },
        (file, examined) -> {
          Optional<Snapshot> snapshot = grouper.add(examined);
          snapshot.ifPresent(_ -> answered.add(file));
          snapshot.map(Snapshot::node).ifPresent(node -> claimed.put(file, node));
          progress.remaining(left.decrementAndGet());
        });
    StrayFiles strays = new StrayFiles(answered);
    files.removeIf(
        file -> !named.contains(file) && !answered.contains(file) && strays.includes(file));
    Set<String> nodes = Set.copyOf(files);
    grouper.keepOnly(nodes);
    noteSkipped(all.stream().filter(file -> !nodes.contains(file)).toList(), progress);
    if (files.isEmpty()) {
      throw new BadInputException(Words.list(paths) + ": no file there is a node's snapshot");
    }
    Map<String, String> names = SnapshotFiles.name(files, claimed);
    return grouper.finish(ignored, file -> names.getOrDefault(file, file));
  }

  private static void noteSkipped(List<String> files, Progress progress) {
    int more = files.size() - MOST_NAMED;
    if (!files.isEmpty()) {
      progress.note(
          "not counted as nodes: "
              + Words.list(files.stream().limit(MOST_NAMED).toList())
              + (more > 0 ? " and " + more + " more" : ""));
    }
  }

  int answered() {
    return groups.stream().mapToInt(group -> group.nodes().size()).sum();
  }

  Verdict verdict() {
    if (groups.stream().anyMatch(group -> group.verdict() == Verdict.BROKEN)) {
      return Verdict.BROKEN;
    }
    return unreachable.isEmpty() && groups.stream().allMatch(group -> group.verdict() == Verdict.OK)
        ? Verdict.OK
        : Verdict.UNKNOWN;
  }

  /** The nodes to keep a job off: those that are unreachable or in a bad group. */
  List<String> badNodes(boolean strict) {
    return Stream.concat(
            groups.stream()
                .filter(group -> group.isBad(strict))
                .flatMap(group -> group.nodes().stream()),
            unreachable.stream().map(NodeAnswer.None::node))
        .toList();
  }

  /** The unreachable nodes of each reason. */
  Map<String, List<String>> unreachableByReason() {
    Map<String, List<String>> nodes = new LinkedHashMap<>();
    unreachable.forEach(
        each -> nodes.computeIfAbsent(each.reason(), _ -> new ArrayList<>()).add(each.node()));
    return nodes;
  }
}
