package rocvet.commands.check;

import java.util.List;
import java.util.Optional;
import rocvet.cli.Invocation;
import rocvet.cli.SnapshotOptions;
import rocvet.diagnosis.Diagnosis;
import rocvet.findings.Severity;
import rocvet.findings.Verdict;
import rocvet.output.FindingsText;
import rocvet.output.Mark;
import rocvet.output.Screen;
import rocvet.pastes.Paste;
import rocvet.pastes.PasteSummary.Row;

/** {@code rocvet check --from} for a text that describes a machine and has no snapshot of it. */
final class PasteCheck {
  private PasteCheck() {}

  static int run(Invocation call, Paste paste) {
    Diagnosis diagnosis = paste.diagnose(call.ignored());
    if (call.has("--json")) {
      call.printJson(json -> CheckJson.write(json, diagnosis));
    } else {
      Screen screen = SnapshotOptions.screen(call, Optional.empty());
      write(screen, paste.summary(), diagnosis, call.has("-v"));
    }
    return call.status(diagnosis.verdict(), diagnosis.findings());
  }

  private static void write(Screen screen, List<Row> rows, Diagnosis diagnosis, boolean verbose) {
    for (Row row : rows) {
      boolean said = !row.source().isEmpty();
      Mark mark =
          diagnosis
              .worst(row.area())
              .filter(worst -> worst != Severity.NOTE)
              .map(Mark::of)
              .orElse(said ? Mark.NEUTRAL : Mark.UNKNOWN);
      screen.status(
          row.area().toString(), mark, row.text() + (said ? "; from " + row.source() : ""));
    }
    FindingsText text = new FindingsText(screen).ofAnotherMachine();
    text.findings(diagnosis.findings(), verbose);
    text.unknown(diagnosis.unknown());
    text.tally(
        diagnosis.findings(),
        verbose,
        (diagnosis.verdict() == Verdict.OK
                ? "The set-up in this text shows no fault."
                : "This text shows no fault, but says too little to be sure.")
            + " If it has an error message, give it to: rocvet explain");
  }
}
