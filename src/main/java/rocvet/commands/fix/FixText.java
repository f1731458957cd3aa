package rocvet.commands.fix;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import rocvet.findings.Finding;
import rocvet.output.FindingsText;
import rocvet.output.Mark;
import rocvet.output.RepairText;
import rocvet.output.Screen;
import rocvet.repair.Edit;
import rocvet.repair.Repairer;

/** The plan that {@code rocvet fix} shows. */
record FixText(Screen screen) {
  private static final int WIDEST_LINE = 400;
  private static final int SHOWN_OF_CODE = 60;

  void preview(Repairer.Preview preview) {
    screen.end();
    screen.bold("fix[" + preview.repair().cause() + "]: " + preview.repair().summary()).end();
    if (preview.problem() != null) {
      screen.paragraph("  ", "This cannot be repaired: " + preview.problem() + ".");
    }
    preview.reasons().forEach(reason -> screen.paragraph("  ", screen.style().abbreviate(reason)));
    for (Edit edit : preview.edits()) {
      RepairText.change(
          screen,
          edit.change().path(),
          edit.change().before(),
          edit.change().after(),
          edit.change().stackFlagAt() == null ? "edit" : "clear the executable-stack flag of");
      // The module is the hook's code, and the same for every repair.
      if (!edit.change().path().toString().endsWith(".py")) {
        diff(edit.oldLines(), edit.newLines());
      }
    }
  }

  /** A finding that is left to the user, with the commands that make its remedy last. */
  void manual(FindingsText text, Finding finding, List<String> profileEdits) {
    screen.end();
    text.finding(finding);
    if (!profileEdits.isEmpty()) {
      screen.paragraph(
          "  ", "A value that you set wins over rocvet's, so edit the profile yourself:");
      profileEdits.forEach(command -> screen.text("    ").bold(command).end());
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
    boolean code = text.length() > WIDEST_LINE && text.startsWith("import ");
    screen
        .text("    " + Screen.pad(Integer.toString(index + 1), 4))
        .painted(mark, sign + (code ? text.substring(0, SHOWN_OF_CODE) + " ..." : text))
        .end();
  }
}
