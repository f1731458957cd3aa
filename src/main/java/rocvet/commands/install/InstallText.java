package rocvet.commands.install;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import rocvet.cli.Terminal;
import rocvet.facts.Requirement;
import rocvet.findings.Action;
import rocvet.findings.Remedy;
import rocvet.output.Mark;
import rocvet.output.Screen;
import rocvet.repair.Distribution;
import rocvet.repair.Edit;
import rocvet.repair.Manifest;
import rocvet.repair.Repairer;
import rocvet.tables.TorchBuild;
import rocvet.text.Shell;
import rocvet.text.Words;

/** The screen of {@code rocvet install}. */
record InstallText(Terminal terminal, Screen screen) {
  private static final int LABEL_WIDTH = 10;
  private static final int MOST_LISTED = 30;

  /**
   * A plan, with what it means for one environment.
   *
   * @param tool pip or uv
   * @param leaving the installed packages that are known to go
   * @param free the bytes that the disk has room for
   */
  record Shown(
      Plan plan,
      Requirements requirements,
      Lasting lasting,
      String tool,
      List<Distribution> leaving,
      long free,
      List<String> notes) {
    /** Whether a new version of it comes, which for AMD's packages the fetch will tell for sure. */
    boolean isReplaced(Distribution old) {
      return plan.pins().stream().anyMatch(pin -> pin.name().equals(old.name()))
          || (plan.torch().isPresent()
              && !plan.dropped().contains(old.name())
              && (old.name().contains("triton")
                  || (plan.layout() != TorchBuild.Layout.BUNDLED
                      && Distribution.isOfTheStack(old.name()))));
    }
  }

  static String pin(Requirement pin) {
    return pin.pinned().map(version -> pin.name() + " " + version).orElse(pin.toString());
  }

  void newVenv(Path folder) {
    screen.status("Venv", Mark.NEUTRAL, folder + " will be made from it");
  }

  /** The commands take it back, and delete what was moved aside. */
  void plan(Shown shown, boolean test, String undo, String forget) {
    Plan plan = shown.plan();
    screen.end();
    Requirements rest = shown.requirements();
    screen.bold(title(shown)).end();
    if (!plan.pins().isEmpty()) {
      row(
          "Download",
          Words.list(plan.pins().stream().map(InstallText::pin).toList())
              + ", and what else is needed");
      row("From", plan.index() + ", with " + shown.tool());
    }
    if (!rest.packages().isEmpty()) {
      row(
          plan.pins().isEmpty() ? "Download" : "Also",
          brief(rest.shown()) + " from " + rest.label() + ", which may replace other versions");
    }
    if (!rest.setAside().isEmpty()) {
      row("Set aside", "so that the ROCm build is used: " + brief(rest.setAside()));
    }
    row("Replace", Words.list(shown.leaving().stream().filter(shown::isReplaced).toList()));
    row(
        "Remove",
        Words.list(
            shown.leaving().stream()
                .filter(old -> !shown.isReplaced(old))
                .map(Distribution::name)
                .toList()));
    row("Disk", disk(shown));
    row(
        "Set",
        Words.list(
            plan.settings().stream()
                .flatMap(
                    action ->
                        action instanceof Action.SetVariable(String name, String value)
                            ? Stream.of(Shell.assignment(name, value))
                            : Stream.empty())
                .toList()));
    row("Keep", shown.lasting().describe(shown.tool().equals("uv")));
    row("Then", "fix what a new check finds" + (test ? ", and test the GPU" : ""));
    row(
        "Undo",
        shown.leaving().isEmpty()
            ? "`" + undo + "` takes it back"
            : "the old packages are only moved aside: `"
                + undo
                + "` puts them back, and `"
                + forget
                + "` deletes them");
    shown.notes().forEach(note -> row("Note", note));
  }

  private static String title(Shown shown) {
    Plan plan = shown.plan();
    if (plan.torch().isPresent()) {
      return "Install the PyTorch that is built for "
          + (plan.targets().isEmpty() ? "AMD's GPUs" : Words.and(plan.targets()));
    }
    return plan.pins().isEmpty() && shown.requirements().packages().isEmpty()
        ? "Make the project keep this PyTorch"
        : "Install the packages that go with this PyTorch";
  }

  private static String disk(Shown shown) {
    Plan plan = shown.plan();
    String free = Words.size(shown.free()) + " is free";
    boolean more = !shown.requirements().packages().isEmpty();
    if (plan.pins().isEmpty()) {
      return more ? free : "";
    }
    return "up to "
        + Words.size(plan.download())
        + " to download, and "
        + Words.size(plan.room())
        + " of room needed"
        + (more ? " for PyTorch alone; " : "; ")
        + free
        + (shown.free() < plan.room() ? ", which may be too little" : "");
  }

  /** A frozen environment has hundreds, and --json has them all. */
  private static String brief(List<?> items) {
    return items.size() <= MOST_LISTED
        ? Words.list(items)
        : Words.list(items.subList(0, MOST_LISTED - 1))
            + " and "
            + (items.size() - MOST_LISTED + 1)
            + " more";
  }

  /** What an install has done, as the start of a sentence. */
  static String outcome(Shown shown) {
    Plan plan = shown.plan();
    List<String> parts = new ArrayList<>();
    plan.pins().stream()
        .limit(plan.torch().isPresent() ? 1 : 9)
        .forEach(each -> parts.add(pin(each)));
    if (!shown.requirements().packages().isEmpty()) {
      parts.add(shown.requirements().label());
    }
    return parts.isEmpty()
        ? "The project now keeps this PyTorch"
        : Words.and(parts) + (parts.size() == 1 ? " is" : " are") + " installed";
  }

  /** For a torch that lacks only its settings. */
  void repairs(List<Repairer.Preview> previews) {
    screen.end();
    screen.bold("This PyTorch can stay. It needs only this:").end();
    previews.stream()
        .flatMap(
            preview ->
                preview.reasons().isEmpty()
                    ? Stream.of(
                        "Fix " + preview.repair().cause() + ": " + preview.repair().summary() + ".")
                    : preview.reasons().stream())
        .forEach(reason -> screen.paragraph("  ", screen.style().abbreviate(reason)));
  }

  void working(String line) {
    screen.line(line);
    terminal.out().flush();
  }

  void swapped(Manifest manifest, List<Edit> edits) {
    if (!manifest.added().isEmpty()) {
      screen.mark(Mark.GOOD).line(" installed " + Words.list(manifest.added()));
    }
    if (!manifest.moved().isEmpty()) {
      screen
          .mark(Mark.GOOD)
          .line(
              " moved aside "
                  + Words.count(manifest.removed().size(), "package")
                  + ", "
                  + Words.size(manifest.bytes()));
    }
    for (Edit edit : edits) {
      String verb =
          edit.newBytes() == null ? " removed " : edit.oldBytes() == null ? " wrote " : " edited ";
      screen
          .mark(Mark.GOOD)
          .line(verb + screen.style().abbreviate(edit.change().path().toString()));
    }
    terminal.out().flush();
  }

  void advice(Remedy remedy) {
    screen.end();
    screen.paragraph("", screen.style().abbreviate(remedy.text()));
    remedy.commands().stream()
        .flatMap(command -> Shell.lines(command).stream())
        .forEach(line -> screen.text("    ").bold(line).end());
  }

  /** Nothing for an empty text. A long one goes on below its label. */
  private void row(String label, String text) {
    String indent = " ".repeat(2 + LABEL_WIDTH);
    String rest = screen.style().abbreviate(text);
    int room = screen.style().width() - indent.length();
    int cut = room > 0 && rest.length() > room ? rest.lastIndexOf(' ', room) : -1;
    if (!rest.isEmpty()) {
      screen.line(
          "  " + Screen.pad(label, LABEL_WIDTH) + (cut > 0 ? rest.substring(0, cut) : rest));
    }
    if (cut > 0) {
      screen.paragraph(indent, rest.substring(cut + 1));
    }
  }
}
