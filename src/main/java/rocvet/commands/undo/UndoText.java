package rocvet.commands.undo;

import java.nio.file.Path;
import java.util.List;
import rocvet.output.Json;
import rocvet.output.Mark;
import rocvet.output.RepairText;
import rocvet.output.Screen;
import rocvet.repair.InstallFolder;
import rocvet.repair.Journal;
import rocvet.repair.Manifest;
import rocvet.repair.Undoer;
import rocvet.text.Words;

/**
 * What {@code rocvet undo} shows of the journal.
 *
 * @param forget the command that deletes the packages that were moved aside
 */
record UndoText(Screen screen, String forget) {

  void step(Undoer.Step step) {
    heading(step.item());
    if (step.refusal() != null) {
      screen.paragraph("  ", "This cannot be undone: " + step.refusal());
      if (step.packages() != null) {
        screen.paragraph(
            "  ",
            "Take that change away, and undo again. Or keep things as they are, and delete the old"
                + " packages with `"
                + forget
                + "`.");
      }
    } else if (step.packages() != null) {
      packages(step.packages());
      if (step.item().number() == 0 && step.packages().folder().isOfAProject()) {
        screen.line(
            "  pyproject.toml and uv.lock stay as they are: their originals are not on record.");
      }
    } else if (step.changes().isEmpty()) {
      screen.line("  Its changes are already gone; only its record is left to remove.");
    }
    step.changes()
        .forEach(
            change ->
                RepairText.change(
                    screen, change.path(), change.after(), change.before(), "restore"));
  }

  /** rocvet's own files that no repair in the journal takes away. */
  void leftovers(List<Path> files, String verb) {
    if (!files.isEmpty()) {
      screen.end();
      screen.bold("left by `rocvet fix`, with no record of it").end();
      files.forEach(file -> screen.line("  " + verb + screen.style().abbreviate(file.toString())));
    }
  }

  /** The folders of installs that changed nothing. */
  void unused(List<InstallFolder> folders) {
    if (!folders.isEmpty()) {
      screen.end();
      screen.bold("downloaded by an install that was stopped").end();
      folders.forEach(folder -> screen.line("  remove " + shown(folder)));
    }
  }

  void forgetting(Undoer.Step step) {
    heading(step.item());
    if (step.packages() != null) {
      screen.paragraph("  ", "delete " + aside(step.packages()));
    }
    screen.line("  After that, this install cannot be undone.");
  }

  void item(Journal.Item item, List<Undoer.Packages> kept) {
    heading(item);
    for (Undoer.Packages packages : kept) {
      if (item.isInstall() && packages.folder().path().equals(item.install())) {
        screen.paragraph("  ", "added " + Words.list(packages.manifest().added()));
        screen.paragraph("  ", "moved aside " + aside(packages));
        screen.line("  To free that disk space: " + forget);
      }
    }
    item.changes()
        .forEach(
            change ->
                RepairText.change(screen, change.path(), change.before(), change.after(), "edit"));
  }

  /** The object of {@code rocvet undo --list --json}. */
  static void journal(
      Json json,
      Path folder,
      List<Journal.Item> items,
      List<Undoer.Packages> kept,
      List<Path> leftovers) {
    json.put("journal", folder)
        .objects(
            "repairs",
            items,
            (each, item) ->
                each.put("time", item.time())
                    .put("id", item.cause())
                    .put("summary", item.summary())
                    .put("files", item.changes().stream().map(Journal.Change::path).toList()))
        .objects(
            "moved_aside",
            kept,
            (each, packages) ->
                each.put("folder", packages.folder().path())
                    .put("bytes", packages.manifest().bytes())
                    .objects(
                        "packages",
                        packages.manifest().removed(),
                        (one, old) -> one.put("name", old.name()).put("version", old.version())))
        .put("unrecorded", leftovers);
  }

  private void packages(Undoer.Packages packages) {
    Manifest manifest = packages.manifest();
    List<Manifest.Dist> staying =
        manifest.added().stream().filter(each -> !packages.going().contains(each)).toList();
    if (!packages.going().isEmpty()) {
      screen.paragraph("  ", "remove " + Words.list(packages.going()));
    }
    if (!staying.isEmpty()) {
      screen.paragraph("  ", "keep " + Words.list(staying) + ", changed or needed since");
    }
    if (!manifest.removed().isEmpty()) {
      screen.paragraph("  ", "restore " + Words.list(manifest.removed()));
    }
    if (manifest.added().stream().anyMatch(each -> each.name().equals("torch"))) {
      screen.line(
          manifest.removed().stream()
              .filter(each -> each.name().equals("torch"))
              .findFirst()
              .map(torch -> "  " + torch + " will return, with no download.")
              .orElse("  This environment will again have no PyTorch of its own."));
    }
  }

  private String aside(Undoer.Packages packages) {
    Manifest manifest = packages.manifest();
    return (manifest.removed().isEmpty() ? "no package" : Words.list(manifest.removed()))
        + ": "
        + Words.size(manifest.bytes())
        + " in "
        + shown(packages.folder());
  }

  private String shown(InstallFolder folder) {
    return screen.style().abbreviate(folder.path().toString());
  }

  private void heading(Journal.Item item) {
    screen.end();
    screen
        .boldFlow(2, item.cause() + ": " + item.summary())
        .paintedFlow(Mark.NEUTRAL, 2, "   " + item.time())
        .end();
  }
}
