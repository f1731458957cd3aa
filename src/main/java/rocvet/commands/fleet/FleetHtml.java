package rocvet.commands.fleet;

import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import rocvet.commands.fleet.slurm.HostList;
import rocvet.commands.fleet.slurm.NodeAnswer;
import rocvet.facts.Gap;
import rocvet.findings.Finding;
import rocvet.output.Html;
import rocvet.output.Mark;
import rocvet.output.SpeedText;
import rocvet.snapshot.Difference;
import rocvet.text.Words;

/** The page of {@code rocvet fleet}: a map with a cell for each node, which leads to its group. */
record FleetHtml(Html html, Fleet fleet) {
  private static final int MOST_NAMED_CELLS = 256;
  private static final String UNREACHABLE = "unreachable";
  private static final String STYLES =
      """
      .map { display: flex; flex-wrap: wrap; gap: 3px; margin: .5rem 0; }
      .cell { padding: .2rem .45rem; border: 1px solid var(--tone); border-radius: 4px;
        background: var(--wash); color: var(--ink); font: 13px/1.4 ui-monospace, monospace;
        text-decoration: none; white-space: nowrap; }
      .cell:not(.good) { background: var(--tone); color: var(--page); font-weight: 700; }
      .cell.lost { background: none; color: var(--tone); border-style: dashed; }
      .cell:hover, .cell:focus, .card:target { outline: 2px solid var(--ink); }
      .dense { gap: 2px; }
      .dense .cell { width: 18px; height: 18px; padding: 0; overflow: hidden; font-size: 10px;
        line-height: 16px; text-align: center; }
      .legend { gap: .4rem 1.2rem; margin-top: .9rem; }
      .finding { margin-top: .7rem; }
      .finding summary { margin: 0; }
      td.odd { font-weight: 600; }
      """;

  /** A place on the map. The label is its group's number. */
  private record Cell(String label, String classes, String target, String state) {}

  static void write(PrintWriter out, Fleet fleet, boolean strict) {
    Html.page(out, "rocvet fleet", STYLES, html -> new FleetHtml(html, fleet).body(strict));
  }

  private void body(boolean strict) {
    List<String> bad = fleet.badNodes(strict);
    boolean sound = fleet.groups().stream().allMatch(group -> FleetWords.mark(group) == Mark.GOOD);
    Mark mark = !bad.isEmpty() ? Mark.BAD : sound ? Mark.GOOD : Mark.DOUBTFUL;
    html.element("h1", "rocvet fleet")
        .element("p", FleetWords.tally(fleet), "class", "banner " + Html.tone(mark));
    map();
    FleetWords.excludeCommand(fleet, strict)
        .ifPresent(
            command -> html.element("h2", "Keep jobs off the bad nodes").lines(List.of(command)));
    if (!fleet.groups().isEmpty()) {
      html.element("h2", "Groups");
    }
    for (int index = 0; index < fleet.groups().size(); index++) {
      group(index + 1, fleet.groups().get(index));
    }
    List<String> speed = fleet.speed().lines();
    if (!speed.isEmpty()) {
      html.element("h2", SpeedText.HEADING).lines(speed);
    }
    if (!fleet.unreachable().isEmpty()) {
      html.element("h2", "Unreachable", "id", UNREACHABLE);
      for (var lost : fleet.unreachableByReason().entrySet()) {
        html.open("section", "class", "card bad").element("h3", HostList.fold(lost.getValue()));
        html.element("p", lost.getKey()).close("section");
      }
    }
  }

  private void map() {
    Map<String, Cell> cells = new TreeMap<>(HostList.ORDER);
    Map<String, Cell> legend = new LinkedHashMap<>();
    for (int number = 1; number <= fleet.groups().size(); number++) {
      NodeGroup group = fleet.groups().get(number - 1);
      Cell cell =
          new Cell(
              number == 1 ? "" : "" + number,
              Html.tone(FleetWords.mark(group)),
              "group-" + number,
              state(group));
      group.nodes().forEach(node -> cells.put(node, cell));
      legend.putIfAbsent(cell.state(), cell);
    }
    Cell lost = new Cell("?", "bad lost", UNREACHABLE, UNREACHABLE);
    for (NodeAnswer.None each : fleet.unreachable()) {
      cells.put(each.node(), lost);
      legend.put(UNREACHABLE, lost);
    }
    boolean named = cells.size() <= MOST_NAMED_CELLS;
    html.element("h2", "Nodes");
    html.open("nav", "class", named ? "map" : "map dense", "aria-label", "Nodes");
    cells.forEach((node, cell) -> cell(node, cell, named));
    html.close("nav").open("div", "class", "map legend faint");
    for (Cell cell : legend.values()) {
      html.open("span").element("span", "\u00a0", "class", "cell " + cell.classes());
      html.text(" " + cell.state()).close("span");
    }
    html.close("div");
  }

  private void cell(String node, Cell cell, boolean named) {
    html.element(
        "a",
        !named ? cell.label() : cell.label().isEmpty() ? node : node + " (" + cell.label() + ")",
        "class",
        "cell " + cell.classes(),
        "href",
        "#" + cell.target(),
        "title",
        node + ": " + cell.state());
  }

  private static String state(NodeGroup group) {
    return switch (FleetWords.mark(group)) {
      case BAD -> "has an error";
      case UNKNOWN -> "could not be judged";
      case DOUBTFUL -> "differs, or has a warning";
      case GOOD, NEUTRAL -> "no fault found";
    };
  }

  private void group(int number, NodeGroup group) {
    Mark mark = FleetWords.mark(group);
    html.open("section", "class", "card " + Html.tone(mark), "id", "group-" + number);
    html.open("h3").sign(mark).text(" Group " + number + ": " + group.range()).close("h3");
    String outline = Words.count(group.nodes().size(), "node") + " with " + group.outline();
    html.element("p", outline, "class", "faint");
    differences(FleetWords.differences(group, true));
    FleetWords.test(group).forEach(line -> html.element("p", line));
    group.findings().forEach(finding -> finding(finding, group));
    for (Gap gap : group.unknown()) {
      html.element("p", "Unknown: " + gap.what() + ": " + gap.reason(), "class", "faint");
    }
    html.close("section");
  }

  private void differences(List<Difference> differences) {
    if (differences.isEmpty()) {
      return;
    }
    html.open("table").open("tr");
    html.element("td", "").element("th", "This group").element("th", "Group 1").close("tr");
    for (Difference each : differences) {
      html.open("tr")
          .element("th", each.subject())
          .element("td", FleetWords.value(each.second()), "class", "odd")
          .element("td", FleetWords.value(each.first()))
          .close("tr");
    }
    html.close("table");
  }

  private void finding(Finding finding, NodeGroup group) {
    html.open("details", "class", "finding").open("summary").sign(Mark.of(finding.severity()));
    html.text(" " + finding.severity() + "[" + finding.id() + "]: " + finding.summary());
    html.close("summary").element("p", finding.effect());
    html.element("p", "As seen on " + group.nodes().getFirst() + ":", "class", "faint");
    html.lines(
        finding.evidence().stream().map(each -> each.fact() + "   " + each.source()).toList());
    html.fixes(finding);
    html.close("details");
  }
}
