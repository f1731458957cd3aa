package rocvet.commands.fleet;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.commands.fleet.slurm.HostList;
import rocvet.findings.Finding;
import rocvet.findings.Severity;
import rocvet.findings.Verdict;
import rocvet.output.Mark;
import rocvet.snapshot.Difference;
import rocvet.text.Shell;
import rocvet.text.Words;

/** What the text and the page of {@code rocvet fleet} both say. */
final class FleetWords {
  private static final Set<String> VERDICTS = Set.of("verdict", "test");

  private FleetWords() {}

  static Mark mark(NodeGroup group) {
    if (group.verdict() != Verdict.OK) {
      return group.verdict() == Verdict.BROKEN ? Mark.BAD : Mark.UNKNOWN;
    }
    return group.hasWarning() || !group.differences().isEmpty() ? Mark.DOUBTFUL : Mark.GOOD;
  }

  static List<Finding> findings(NodeGroup group, boolean notes) {
    return group.findings().stream()
        .filter(finding -> notes || finding.severity() != Severity.NOTE)
        .toList();
  }

  /** The differences that the group's mark and its own findings and steps do not already tell. */
  static List<Difference> differences(NodeGroup group, boolean notes) {
    Set<String> told =
        Stream.concat(
                findings(group, notes).stream()
                    .map(finding -> finding.severity() + ": " + finding.summary()),
                group.failedSteps().stream().map(step -> step.result() + ": " + step.detail()))
            .collect(Collectors.toSet());
    return group.differences().stream()
        .filter(
            difference ->
                difference.topic() != Difference.Topic.FINDINGS
                    || !(VERDICTS.contains(difference.subject())
                        || (difference.first() == null && told.contains(difference.second()))))
        .toList();
  }

  /** "test: 12 steps passed", then a line for each step that did not; none without a test. */
  static List<String> test(NodeGroup group) {
    if (group.steps().isEmpty()) {
      return List.of();
    }
    long passed = group.steps().stream().filter(step -> step.result().equals("pass")).count();
    List<String> lines = new ArrayList<>();
    lines.add("test: " + passed + " of " + Words.count(group.steps().size(), "step") + " passed");
    group
        .failedSteps()
        .forEach(
            step ->
                lines.add("test: " + step.label() + ": " + step.result() + ": " + step.detail()));
    return lines;
  }

  static String value(@Nullable String value) {
    return value == null ? "none" : value;
  }

  /** "4 nodes in 2 groups: 1 differs from the largest, 1 has an error." */
  static String tally(Fleet fleet) {
    int answered = fleet.answered();
    int lost = fleet.unreachable().size();
    if (answered == 0) {
      return lost == 1
          ? "The node gave no snapshot."
          : "None of the " + lost + " nodes gave a snapshot.";
    }
    List<String> parts = new ArrayList<>();
    int alike = fleet.groups().getFirst().nodes().size();
    if (alike > 1) {
      parts.add(alike == answered + lost ? "all are alike" : alike + " are alike");
    }
    add(parts, answered - alike, "differs", "differ");
    add(parts, count(fleet, group -> group.isBad(false)), "has an error", "have an error");
    add(
        parts,
        count(fleet, group -> !group.isBad(false) && group.hasWarning()),
        "has a warning",
        "have a warning");
    add(
        parts,
        count(fleet, group -> group.verdict() == Verdict.UNKNOWN),
        "could not be judged",
        "could not be judged");
    add(parts, lost, "is unreachable", "are unreachable");
    boolean clean = fleet.verdict() == Verdict.OK && fleet.badNodes(true).isEmpty();
    return Words.count((long) answered + lost, "node")
        + (parts.isEmpty() ? "." : ": " + Words.list(parts) + ".")
        + (clean ? " No fault found." : "");
  }

  /** Empty if no node is bad, or if all are. */
  static Optional<String> excludeCommand(Fleet fleet, boolean strict) {
    List<String> bad = fleet.badNodes(strict);
    return bad.isEmpty() || bad.size() >= fleet.answered() + fleet.unreachable().size()
        ? Optional.empty()
        : Optional.of("sbatch --exclude=" + Shell.quote(HostList.fold(bad)) + " ...");
  }

  private static int count(Fleet fleet, Predicate<NodeGroup> test) {
    return fleet.groups().stream().filter(test).mapToInt(group -> group.nodes().size()).sum();
  }

  private static void add(List<String> parts, int count, String one, String several) {
    if (count > 0) {
      parts.add(count + " " + (count == 1 ? one : several));
    }
  }
}
