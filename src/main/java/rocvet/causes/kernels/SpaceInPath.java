package rocvet.causes.kernels;

import java.util.Objects;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.facts.Facts;
import rocvet.facts.Torch;
import rocvet.findings.Remedy;
import rocvet.runtime.CodeMatch;

public final class SpaceInPath implements Cause {
  private static final String UNBUNDLER = "HIP_USE_RUNTIME_UNBUNDLER";

  @Override
  public Outcome judge(CauseContext context) {
    Facts facts = context.facts();
    Torch torch = facts.python().torch();
    if (torch == null || torch.stack() == null) {
      return context.withoutRocmTorch();
    }
    if (!torch.realPath().toString().contains(" ")) {
      return Outcome.absent("the path to PyTorch has no space");
    }
    // HIP 6 finds a library's file by splitting a line of /proc/self/maps at blanks.
    if (facts.runtime().filter(release -> release.part(0) == 6).isEmpty()
        || CodeMatch.isOn(facts.variables(), UNBUNDLER)) {
      return Outcome.absent("this ROCm can load GPU code from a path with a space");
    }
    return Outcome.present(
        error("PyTorch cannot load its GPU code, because its path has a space in it")
            .effect(
                "The first GPU operation will fail with \"invalid device function\" or \"shared"
                    + " object initialization failed\".")
            .pkg("torch")
            .seenAbout("its real path has a space", torch.realPath())
            .seen(
                "PyTorch loads ROCm " + facts.runtime().orElseThrow() + "; ROCm 7.0 fixes this",
                Objects.requireNonNull(torch.stack().runtime()).source())
            .fix(
                Remedy.of(
                    "Create the environment again, in a path with no space. A link to the old one"
                        + " is not enough."),
                Remedy.of(
                    "Make ROCm read the GPU code from memory. According to its source code, that"
                        + " avoids the problem:",
                    "export " + UNBUNDLER + "=1")));
  }
}
