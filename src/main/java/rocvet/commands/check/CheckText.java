package rocvet.commands.check;

import rocvet.diagnosis.Diagnosis;
import rocvet.facts.Facts;
import rocvet.findings.Verdict;
import rocvet.output.FindingsText;
import rocvet.output.Screen;

/** The screen of {@code rocvet check}. */
public final class CheckText {
  private CheckText() {}

  public static void write(Screen screen, Diagnosis diagnosis, boolean verbose) {
    Facts facts = diagnosis.facts();
    OriginLines.write(screen, facts.origin());
    new GpuLines(screen, diagnosis).write(verbose);
    new StatusLines(screen, diagnosis).write();
    if (verbose) {
      new FactsText(screen, facts).write();
    }
    FindingsText text = new FindingsText(screen, facts);
    text.findings(diagnosis.findings(), verbose);
    text.unknown(diagnosis.unknown());
    text.tally(
        diagnosis.findings(),
        verbose,
        diagnosis.verdict() == Verdict.UNKNOWN
            ? "No fault found, but too much is unknown to say that PyTorch will work."
            : "No fault found.");
  }
}
