package rocvet.commands.check;

import org.jspecify.annotations.Nullable;
import rocvet.commands.check.script.ScriptLines;
import rocvet.diagnosis.Diagnosis;
import rocvet.facts.Facts;
import rocvet.findings.Verdict;
import rocvet.output.FindingsText;
import rocvet.output.Screen;

/** The screen of {@code rocvet check}. */
public final class CheckText {
  private CheckText() {}

  public static void write(Screen screen, Diagnosis diagnosis, boolean verbose) {
    write(screen, diagnosis, verbose, null);
  }

  /** With the verdicts on the folder's scripts, where there are any. */
  static void write(
      Screen screen, Diagnosis diagnosis, boolean verbose, @Nullable ScriptLines scripts) {
    Facts facts = diagnosis.facts();
    OriginLines.write(screen, facts.origin());
    new GpuLines(screen, diagnosis).write(verbose);
    new StatusLines(screen, scripts == null ? diagnosis : scripts.unmentionedIn(diagnosis)).write();
    if (scripts != null) {
      scripts.write(screen);
    }
    if (verbose) {
      new FactsText(screen, facts).write();
    }
    FindingsText text = new FindingsText(screen, facts);
    text.findings(diagnosis.findings(), verbose);
    text.unknown(diagnosis.unknown());
    String clean =
        diagnosis.verdict() == Verdict.UNKNOWN
            ? "No fault found, but too much is unknown to say that PyTorch will work."
            : "No fault found.";
    text.tally(
        diagnosis.findings(), verbose, scripts == null ? clean : scripts.closing().orElse(clean));
  }
}
