package rocvet.commands.fix;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import rocvet.output.Mark;
import rocvet.output.RepairText;
import rocvet.output.Screen;
import rocvet.repair.Edit;
import rocvet.repair.Repairer;

/** The plan that {@code rocvet fix} shows. */
record FixText(Screen screen, boolean verbose) {
  void preview(Repairer.Preview preview) {
    screen.end();
    screen
        .boldFlow(2, "fix[" + preview.repair().cause() + "]: " + preview.repair().summary())
        .end();
    if (preview.problem() != null) {
      screen.paragraph("  ", "rocvet cannot fix this: " + preview.problem() + ".");
    }
    preview.reasons().forEach(reason -> screen.paragraph("  ", screen.style().abbreviate(reason)));
    for (Edit edit : preview.edits()) {
      Path path = edit.change().path();
      RepairText.change(
          screen,
          path,
          edit.change().before(),
          edit.change().after(),
          edit.change().stackFlagAt() == null ? "edit" : "clear the executable-stack flag of");
      // The reasons say what the hook will set, and its code is the same for every repair. They say
      // it of a kernel.json too, whose lines can hold secrets.
      boolean ofHook = path.toString().endsWith(".pth") || path.toString().endsWith(".py");
      if (ofHook ? verbose : preview.variables().isEmpty()) {
        diff(edit.oldLines(), edit.newLines());
      }
    }
  }

  /** rocvet's edits add, drop or change whole lines and move none, so no search is needed. */
  private void diff(List<String> before, List<String> after) {
    boolean aligned = before.size() == after.size();
    Set<String> old = new HashSet<>(before);
    Set<String> fresh = new HashSet<>(after);
    for (int at = 0; at < Math.max(before.size(), after.size()); at++) {
      if (at < before.size()
          && (aligned ? !before.get(at).equals(after.get(at)) : !fresh.contains(before.get(at)))) {
        line(Mark.BAD, at, "-", before.get(at));
      }
      if (at < after.size()
          && (aligned ? !before.get(at).equals(after.get(at)) : !old.contains(after.get(at)))) {
        line(Mark.GOOD, at, "+", after.get(at));
      }
    }
  }

  private void line(Mark mark, int index, String sign, String text) {
    screen
        .text("    " + Screen.pad(Integer.toString(index + 1), 4))
        .painted(mark, sign + text)
        .end();
  }
}
