package rocvet.causes.wheel;

import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.causes.remedies.Reinstall;
import rocvet.facts.Facts;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.Torch;
import rocvet.facts.Version;
import rocvet.findings.Evidence;
import rocvet.findings.Finding;
import rocvet.findings.Severity;
import rocvet.runtime.WheelFit;
import rocvet.text.Words;

public final class NoMatchingWheel implements Cause {
  @Override
  public Outcome judge(CauseContext context) {
    Facts facts = context.facts();
    PythonEnvironment environment = facts.python().environment();
    Version python = environment == null ? null : environment.version();
    if (environment == null || python == null) {
      return Outcome.unknown("Python's version is not known");
    }
    Evidence running = new Evidence("this is Python " + python, environment.interpreter());
    Torch torch = facts.python().torch();
    if (torch != null
        && !torch.builtFor().isEmpty()
        && !torch.builtFor().contains(python.series())) {
      return Outcome.present(
          error("this PyTorch was built for another version of Python")
              .effect("import torch will fail, because Python cannot load its C extension.")
              .pkg("torch")
              .seen(running)
              .seen("PyTorch was built for Python " + Words.and(torch.builtFor()), torch.path())
              .fix(Reinstall.forGpus(context)));
    }
    if (!facts.python().torchAbsent() && (torch == null || torch.stack() != null)) {
      return context.ifRocmTorch(Outcome.absent("a ROCm build of PyTorch is installed"));
    }
    WheelFit fit = context.wheel();
    // Beside a wrong torch, or for a Python that may have wheels by now, this only adds the reason.
    boolean sure =
        torch == null && !(fit instanceof WheelFit.OtherPython other && other.newerThanTable());
    Severity severity = sure ? Severity.ERROR : Severity.WARNING;
    Finding.Builder finding;
    if (fit instanceof WheelFit.OtherPython) {
      finding =
          finding(
                  severity,
                  "no ROCm build of PyTorch is known for Python "
                      + python.series()
                      + " on this machine")
              .seen(running);
    } else if (fit instanceof WheelFit.OtherPlatform other) {
      finding =
          finding(severity, "no ROCm build of PyTorch exists for " + other.has())
              .seen("this system has " + other.has(), "the operating system");
    } else {
      return Outcome.absent("this Python and this system do not prevent an install");
    }
    return Outcome.present(
        finding
            .effect("pip will say \"No matching distribution found for torch\".")
            .pkg("torch")
            .fix(Reinstall.of(context, fit)));
  }
}
