package rocvet.commands.undo;

import java.nio.file.Path;
import java.util.List;
import rocvet.output.Json;
import rocvet.output.Mark;
import rocvet.output.RepairText;
import rocvet.output.Screen;
import rocvet.repair.Journal;
import rocvet.repair.Undoer;

/** What {@code rocvet undo} shows of the journal. */
record UndoText(Screen screen) {

  void step(Undoer.Step step) {
    heading(step.item());
    if (step.refusal() != null) {
      screen.paragraph("  ", "This cannot be undone: " + step.refusal());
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
      screen.bold("left by `rocvet fix`, and not in this journal").end();
      files.forEach(file -> screen.line("  " + verb + screen.style().abbreviate(file.toString())));
    }
  }

  void item(Journal.Item item) {
    heading(item);
    item.changes()
        .forEach(
            change ->
                RepairText.change(screen, change.path(), change.before(), change.after(), "edit"));
  }

  /** The object of {@code rocvet undo --list --json}. */
  static void journal(Json json, Path folder, List<Journal.Item> items, List<Path> leftovers) {
    json.put("journal", folder)
        .objects(
            "repairs",
            items,
            (each, item) ->
                each.put("time", item.time())
                    .put("id", item.cause())
                    .put("summary", item.summary())
                    .put("files", item.changes().stream().map(Journal.Change::path).toList()))
        .put("unrecorded", leftovers);
  }

  private void heading(Journal.Item item) {
    screen.end();
    screen
        .bold(item.cause() + ": " + item.summary())
        .text("   ")
        .painted(Mark.NEUTRAL, item.time())
        .end();
  }
}
