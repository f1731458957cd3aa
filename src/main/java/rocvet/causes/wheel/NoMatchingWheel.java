package rocvet.causes.wheel;

import java.util.List;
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
import rocvet.runtime.WheelChoice;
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
    Evidence running =
        new Evidence("this is Python " + python, environment.interpreter().toString());
    Torch torch = facts.python().torch();
    if (torch != null
        && !torch.builtFor().isEmpty()
        && !torch.builtFor().contains(python.series())) {
      return Outcome.present(
          error("this torch was built for another Python")
              .effect("import torch will fail to load its C extension.")
              .pkg("torch")
              .seen(List.of(running))
              .seen("torch is for Python " + Words.and(torch.builtFor()), torch.path())
              .fix(Reinstall.forGpus(context)));
    }
    if (!facts.python().torchAbsent() && (torch == null || torch.stack() != null)) {
      return context.facts().stack().isPresent()
          ? Outcome.absent("a ROCm torch is installed")
          : context.withoutRocmTorch();
    }
    WheelFit fit = WheelChoice.forTargets(facts, context.wantedTargets());
    // Beside a wrong torch, or for a Python that may have wheels by now, this only adds the reason.
    boolean sure =
        torch == null && !(fit instanceof WheelFit.OtherPython other && other.newerThanTable());
    Finding.Builder finding;
    switch (fit) {
      case WheelFit.OtherPython _ ->
          finding =
              finding(
                      sure ? Severity.ERROR : Severity.WARNING,
                      "no ROCm wheel is known for Python " + python.series() + " on this machine")
                  .seen(List.of(running));
      case WheelFit.OtherPlatform other ->
          finding =
              finding(
                      sure ? Severity.ERROR : Severity.WARNING,
                      "no ROCm wheel exists for " + other.has())
                  .seen("this system has " + other.has(), "the operating system");
      default -> {
        return Outcome.absent("neither Python nor the platform stands in the way of a wheel");
      }
    }
    return Outcome.present(
        finding
            .effect("pip will say \"No matching distribution found for torch\".")
            .pkg("torch")
            .fix(Reinstall.of(context, fit)));
  }
}
