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
      return Outcome.absent("no install is unfinished");
    }
    return Outcome.present(
        error("`rocvet install`, or its undo, did not finish")
            .effect("PyTorch may be missing or incomplete. Your old packages are safe.")
            .seen("it started, and has not finished", environment.unfinishedInstall())
            .fix(
                Remedy.of(
                    "If it is no longer running, put the old packages back. That needs no"
                        + " download.",
                    "rocvet undo install" + context.pythonOption())));
  }
}
