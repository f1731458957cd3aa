package rocvet.causes.wheel;

import java.util.List;
import java.util.Optional;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.facts.PipGuard;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.PythonPackage;
import rocvet.facts.PythonSetup;
import rocvet.facts.Requirement;
import rocvet.findings.Action;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;

public final class PipGuardStale implements Cause {
  @Override
  public Outcome judge(CauseContext context) {
    PythonSetup python = context.facts().python();
    PythonEnvironment environment = python.environment();
    if (environment == null) {
      return Outcome.unknown("no Python environment could be read");
    }
    if (environment.unfinishedInstall() != null) {
      return Outcome.unknown("an install was left half done");
    }
    PipGuard guard = environment.guard();
    if (guard == null) {
      return Outcome.absent("this environment has no pip guard");
    }
    return fault(guard, python)
        .map(found -> Outcome.present(found.fix(remedy(context, guard))))
        .orElse(Outcome.absent("the pip guard holds the packages that are installed"));
  }

  private Optional<Finding.Builder> fault(PipGuard guard, PythonSetup python) {
    if (guard.missing() != null) {
      return Optional.of(
          warning("rocvet's pip guard names a file that is gone")
              .effect("Every `pip install` in this environment will fail.")
              .seen("pip is told to read " + guard.missing(), guard.config()));
    }
    if (!guard.own()) {
      return Optional.of(
          warning("rocvet's pip guard is that of another environment")
              .effect("pip follows that one's PyTorch, and will fail once that one is gone.")
              .seen("pip is told to read " + guard.file(), guard.config()));
    }
    for (Requirement pin : guard.requirements()) {
      Optional<String> now = python.find(pin.name()).map(PythonPackage::version);
      if (now.filter(pin::admits).isEmpty()) {
        return Optional.of(
            warning("rocvet's pip guard holds a " + pin.name() + " that is no longer installed")
                .effect("pip will refuse to install whatever needs " + pin.name() + ".")
                .seen("it holds " + pin + ", and there is " + now.orElse("none"), guard.file()));
      }
    }
    return Optional.empty();
  }

  private static Remedy remedy(CauseContext context, PipGuard guard) {
    Action renew = new Action.RenewGuard(guard.config());
    if (!guard.writable()) {
      return Remedy.of("Have the environment's owner lift the guard.", renew.command());
    }
    return Remedy.doing(
        context.facts().stack().isPresent()
            ? "Renew the guard for the PyTorch that is installed. By hand, you can only lift it."
            : "Lift the guard, as there is no ROCm PyTorch to hold.",
        List.of(renew));
  }
}
