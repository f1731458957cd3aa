package rocvet.causes.wheel;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.causes.remedies.Reinstall;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.PythonSetup;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.text.Shell;

public final class TorchMissing implements Cause {
  @Override
  public Outcome judge(CauseContext context) {
    PythonSetup python = context.facts().python();
    PythonEnvironment environment = python.environment();
    if (environment == null || !python.torchAbsent()) {
      return python.torch() == null
          ? Outcome.unknown("rocvet could not look for PyTorch")
          : Outcome.absent("PyTorch is installed");
    }
    Finding.Builder finding =
        error(
                "PyTorch is not installed in this Python"
                    + switch (python.nearby().size()) {
                      case 0 -> "";
                      case 1 -> ", but another environment has it";
                      default -> ", but other environments have it";
                    })
            .effect(
                context.facts().build().staleLinks().isEmpty()
                    ? "import torch will fail with ModuleNotFoundError."
                    : "import torch will find only an old folder, and give you an empty module.")
            .pkg("torch")
            .seen(
                "no folder that Python searches has the package torch",
                Objects.requireNonNullElse(environment.site(), environment.prefix()));
    for (PythonSetup.Nearby other : python.nearby()) {
      finding.seenAbout("another environment has torch " + other.version(), other.prefix());
    }
    List<Remedy> remedies = new ArrayList<>(List.of(Reinstall.forGpus(context)));
    python.nearby().stream()
        .min(Comparator.comparing(other -> !other.version().contains("rocm")))
        .map(other -> lookAt(context, environment, other))
        .ifPresent(remedies::addFirst);
    return Outcome.present(finding.fix(remedies));
  }

  /** A second torch is gigabytes, and most often the wrong Python was started. */
  private static Remedy lookAt(
      CauseContext context, PythonEnvironment own, PythonSetup.Nearby other) {
    return Remedy.of(
        "You may want another environment. Check that one before you install anything."
            + (own.kernel() == null
                ? ""
                : " To use it in a notebook, change the notebook's kernel.")
            + CauseContext.unlessImage(
                context.facts(), " `rocvet envs" + context.gfxOption() + "` compares them all."),
        "rocvet check --python " + Shell.quote(other.prefix()) + context.gfxOption());
  }
}
