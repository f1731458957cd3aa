package rocvet.commands.check;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rocvet.commands.check.script.ScriptLines;
import rocvet.diagnosis.Diagnosis;
import rocvet.output.FindingsText;
import rocvet.output.Screen;

/** The screen of {@code rocvet check}. */
public record CheckText(Screen screen, Diagnosis diagnosis, boolean verbose) {
  public static void write(Screen screen, Diagnosis diagnosis, boolean verbose) {
    new CheckText(screen, diagnosis, verbose)
        .write(new FindingsText(screen, diagnosis.facts()), NoFault.Subject.SHELL, null);
  }

  /** With the verdicts on the folder's scripts, where there are any. */
  void write(FindingsText text, NoFault.Subject subject, @Nullable ScriptLines scripts) {
    OriginLines.write(screen, diagnosis.facts().origin());
    new GpuLines(screen, diagnosis).write(verbose);
    new StatusLines(screen, scripts == null ? diagnosis : scripts.unmentionedIn(diagnosis)).write();
    if (scripts != null) {
      scripts.write(screen);
    }
    if (verbose) {
      new FactsText(screen, diagnosis.facts()).write();
    }
    text.findings(diagnosis.findings(), verbose);
    text.unknown(diagnosis.unknown());
    text.tally(
        diagnosis.findings(),
        verbose,
        () ->
            Optional.ofNullable(scripts)
                .flatMap(ScriptLines::closing)
                .ifPresentOrElse(
                    line -> screen.paragraph("", line),
                    () -> NoFault.of(diagnosis, subject).write(screen)));
  }
}
