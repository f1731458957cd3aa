package rocvet.causes.wheel;

import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.facts.PythonEnvironment;
import rocvet.findings.Remedy;

public final class InstallUnfinished implements Cause {
  @Override
  public Outcome judge(CauseContext context) {
    PythonEnvironment environment = context.facts().python().environment();
    if (environment == null) {
      return Outcome.unknown("no Python environment could be read");
    }
    if (environment.unfinishedInstall() == null) {
      return Outcome.absent("no install was left half done");
    }
    return Outcome.present(
        error("`rocvet install`, or its undo, was left half done")
            .effect("PyTorch may be missing or incomplete. Your old packages are safe.")
            .seen("it began, and has not ended", environment.unfinishedInstall())
            .fix(
                Remedy.of(
                    "Unless it is still running, put the old packages back. That needs no"
                        + " download.",
                    "rocvet undo install" + context.pythonOption())));
  }
}
