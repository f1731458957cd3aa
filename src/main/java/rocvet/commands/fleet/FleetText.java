package rocvet.commands.fleet;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import rocvet.commands.fleet.slurm.HostList;
import rocvet.facts.Gap;
import rocvet.findings.Finding;
import rocvet.findings.Verdict;
import rocvet.output.FindingsText;
import rocvet.output.Mark;
import rocvet.output.Screen;
import rocvet.output.SpeedText;
import rocvet.output.Table;
import rocvet.snapshot.Difference;
import rocvet.text.Words;

/** The screen of {@code rocvet fleet}: the groups, then each finding once, then the count. */
record FleetText(Screen screen, Fleet fleet, boolean verbose) {
  private static final int MOST_GROUPS = 20;
  private static final int MOST_DIFFERENCES = 10;
  private static final int WIDEST_SUBJECT = 28;

  void write(boolean strict) {
    List<NodeGroup> groups = fleet.groups();
    int shown = verbose ? groups.size() : Math.min(groups.size(), MOST_GROUPS);
    groups.subList(0, shown).forEach(this::group);
    if (shown < groups.size()) {
      List<String> rest =
          groups.stream().skip(shown).flatMap(group -> group.nodes().stream()).toList();
      heading(
          Mark.DOUBTFUL,
          rest,
          ", in " + Words.count(groups.size() - shown, "more group") + " (-v shows them)");
      screen.end();
    }
    fleet
        .unreachableByReason()
        .forEach(
            (reason, nodes) -> {
              heading(Mark.BAD, nodes, ", unreachable");
              screen.paragraph("  ", reason);
              screen.end();
            });
    List<String> speed = fleet.speed().lines();
    if (!speed.isEmpty()) {
      screen.bold(SpeedText.HEADING).end();
      speed.forEach(line -> screen.line("  " + line));
      screen.end();
    }
    findings();
    screen.line(FleetWords.tally(fleet));
    FleetWords.excludeCommand(fleet, strict)
        .ifPresentOrElse(
            command -> screen.next("Keep jobs off the bad ones:", command), this::nextStep);
  }

  private void nextStep() {
    if (fleet.verdict() != Verdict.OK || !fleet.badNodes(true).isEmpty()) {
      screen.paragraph("", "Next: fix what is shown above, then check the nodes again.");
    } else if (fleet.groups().stream().allMatch(group -> group.steps().isEmpty())) {
      screen.next("To test each GPU too:", "rocvet fleet --slurm --test");
    } else {
      screen.line("Next: run your jobs.");
    }
  }

  private void heading(Mark mark, List<String> nodes, String more) {
    screen
        .mark(mark)
        .bold(" " + HostList.fold(nodes))
        .line("  " + Words.count(nodes.size(), "node") + more);
  }

  private void group(NodeGroup group) {
    boolean odd = !group.differences().isEmpty();
    heading(FleetWords.mark(group), group.nodes(), odd ? ", unlike " + largest() : "");
    if (!odd || verbose) {
      screen.paragraph("  ", group.outline());
    }
    for (Finding finding : FleetWords.findings(group, verbose)) {
      screen
          .text("  ")
          .painted(Mark.of(finding.severity()), finding.severity() + "[" + finding.id() + "]")
          .line(": " + finding.summary());
    }
    FleetWords.test(group).forEach(line -> screen.line("  " + line));
    for (Gap gap : group.unknown()) {
      if (verbose || gap.decisive()) {
        screen
            .text("  ")
            .painted(Mark.UNKNOWN, "unknown")
            .line(": " + gap.what() + ": " + gap.reason());
      }
    }
    differences(FleetWords.differences(group, verbose));
    screen.end();
  }

  private String largest() {
    List<String> nodes = fleet.groups().getFirst().nodes();
    return nodes.size() == 1 ? nodes.getFirst() : "the " + nodes.size() + " of the largest group";
  }

  private void differences(List<Difference> all) {
    List<Difference> shown = verbose ? all : all.stream().limit(MOST_DIFFERENCES).toList();
    Table<Difference> table = new Table<>(shown).left(Difference::subject, WIDEST_SUBJECT);
    for (Difference difference : shown) {
      screen
          .text("  " + table.row(difference))
          .bold(FleetWords.value(difference.second()))
          .line("  instead of  " + FleetWords.value(difference.first()));
    }
    if (shown.size() < all.size()) {
      screen.line("  and " + (all.size() - shown.size()) + " more (-v shows them)");
    }
  }

  /**
   * Evidence and remedy, once for all the groups that have a finding; with -v, once for each
   * remedy.
   */
  private void findings() {
    Map<String, Finding> samples = new LinkedHashMap<>();
    Map<String, String> sources = new HashMap<>();
    Map<String, List<String>> nodes = new HashMap<>();
    for (NodeGroup group : fleet.groups()) {
      for (Finding finding : FleetWords.findings(group, verbose)) {
        String key =
            finding.id() + "\n" + finding.summary() + "\n" + (verbose ? finding.remedies() : "");
        samples.putIfAbsent(key, finding);
        sources.putIfAbsent(key, group.nodes().getFirst());
        nodes.computeIfAbsent(key, _ -> new ArrayList<>()).addAll(group.nodes());
      }
    }
    samples.entrySet().stream()
        .sorted(Comparator.comparing(sample -> sample.getValue().severity()))
        .limit(verbose ? Long.MAX_VALUE : MOST_GROUPS)
        .forEach(
            sample -> {
              List<String> on = nodes.getOrDefault(sample.getKey(), List.of());
              screen.line(
                  "On "
                      + HostList.fold(on)
                      + (on.size() > 1 ? ", as seen on " + sources.get(sample.getKey()) : "")
                      + ":");
              new FindingsText(screen).finding(sample.getValue(), verbose);
              screen.end();
            });
  }
}
