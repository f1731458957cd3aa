package rocvet.commands.fleet;

import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import rocvet.commands.fleet.slurm.HostList;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.output.Html;
import rocvet.output.Mark;
import rocvet.snapshot.Difference;
import rocvet.text.Words;

/** The page of {@code rocvet fleet}: a map with a cell for each node, which leads to its group. */
public final class FleetHtml {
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

  private final Html html;
  private final Fleet fleet;

  /** A place on the map. The label is its group's number. */
  private record Cell(String label, String classes, String target, String state) {}

  private FleetHtml(Html html, Fleet fleet) {
    this.html = html;
    this.fleet = fleet;
  }

  public static void write(PrintWriter out, Fleet fleet, boolean strict) {
    Html.page(out, "rocvet fleet", STYLES, html -> new FleetHtml(html, fleet).body(strict));
  }

  private void body(boolean strict) {
    List<String> bad = fleet.badNodes(strict);
    boolean sound = fleet.groups().stream().allMatch(group -> FleetWords.mark(group) == Mark.GOOD);
    Mark mark = !bad.isEmpty() ? Mark.BAD : sound ? Mark.GOOD : Mark.DOUBTFUL;
    html.element("h1", "rocvet fleet")
        .element("p", FleetWords.tally(fleet), "class", "banner " + Html.tone(mark));
    map();
    if (!bad.isEmpty() && bad.size() < fleet.answered() + fleet.unreachable().size()) {
      html.element("h2", "Keep jobs off the bad nodes")
          .lines(List.of(FleetWords.excludeCommand(bad)));
    }
    if (!fleet.groups().isEmpty()) {
      html.element("h2", "Groups");
    }
    for (int index = 0; index < fleet.groups().size(); index++) {
      group(index + 1, fleet.groups().get(index));
    }
    if (!fleet.unreachable().isEmpty()) {
      html.element("h2", "Unreachable", "id", UNREACHABLE);
      fleet
          .unreachableByReason()
          .forEach(
              (reason, nodes) ->
                  html.within(
                      "section",
                      () -> html.element("h3", HostList.fold(nodes)).element("p", reason),
                      "class",
                      "card bad"));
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
    for (UnreachableNode each : fleet.unreachable()) {
      cells.put(each.node(), lost);
      legend.put(UNREACHABLE, lost);
    }
    boolean named = cells.size() <= MOST_NAMED_CELLS;
    html.element("h2", "Nodes")
        .within(
            "nav",
            () -> cells.forEach((node, cell) -> cell(node, cell, named)),
            "class",
            named ? "map" : "map dense",
            "aria-label",
            "Nodes")
        .within(
            "div", () -> legend.values().forEach(this::legendEntry), "class", "map legend faint");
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

  private void legendEntry(Cell cell) {
    html.within(
        "span",
        () ->
            html.element("span", "\u00a0", "class", "cell " + cell.classes())
                .text(" " + cell.state()));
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
    html.within(
        "section",
        () -> {
          html.within("h3", () -> html.sign(mark).text(" Group " + number + ": " + group.range()))
              .element(
                  "p",
                  Words.count(group.nodes().size(), "node") + " with " + group.outline(),
                  "class",
                  "faint");
          differences(FleetWords.differences(group, true));
          FleetWords.test(group).forEach(line -> html.element("p", line));
          group.findings().forEach(finding -> finding(finding, group));
          group
              .unknown()
              .forEach(
                  gap ->
                      html.element(
                          "p", "Unknown: " + gap.what() + ": " + gap.reason(), "class", "faint"));
        },
        "class",
        "card " + Html.tone(mark),
        "id",
        "group-" + number);
  }

  private void differences(List<Difference> differences) {
    if (differences.isEmpty()) {
      return;
    }
    html.within(
        "table",
        () -> {
          html.within(
              "tr",
              () -> html.element("td", "").element("th", "This group").element("th", "Group 1"));
          for (Difference each : differences) {
            html.within(
                "tr",
                () ->
                    html.element("th", each.subject())
                        .element("td", FleetWords.value(each.second()), "class", "odd")
                        .element("td", FleetWords.value(each.first())));
          }
        });
  }

  private void finding(Finding finding, NodeGroup group) {
    html.within(
        "details",
        () -> {
          html.within(
              "summary",
              () ->
                  html.sign(Mark.of(finding.severity()))
                      .text(
                          " "
                              + finding.severity()
                              + "["
                              + finding.id()
                              + "]: "
                              + finding.summary()));
          html.element("p", finding.effect())
              .element("p", "As seen on " + group.nodes().getFirst() + ":", "class", "faint");
          html.lines(
              finding.evidence().stream()
                  .map(each -> each.fact() + "   " + each.source())
                  .toList());
          String label = "Fix: ";
          for (Remedy remedy : finding.remedies()) {
            html.element("p", label + remedy.text());
            if (!remedy.commands().isEmpty()) {
              html.lines(remedy.commands());
            }
            label = "Or: ";
          }
        },
        "class",
        "finding");
  }
}
