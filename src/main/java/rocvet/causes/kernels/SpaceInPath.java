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
      return Outcome.absent("the real path of torch has no space");
    }
    // HIP 6 finds a library's file by splitting a line of /proc/self/maps at blanks.
    if (facts.runtime().filter(release -> release.part(0) == 6).isEmpty()
        || CodeMatch.isOn(facts.variables(), UNBUNDLER)) {
      return Outcome.absent("this runtime can load kernels from a path with a space");
    }
    return Outcome.present(
        error("a space in torch's path keeps HIP from loading its kernels")
            .effect(
                "The first kernel will fail with \"invalid device function\" or \"shared object"
                    + " initialization failed\".")
            .pkg("torch")
            .seenAbout("its real path has a space", torch.realPath())
            .seen(
                "torch loads ROCm " + facts.runtime().orElseThrow() + "; 7.0 mends this",
                Objects.requireNonNull(torch.stack().runtime()).source())
            .fix(
                Remedy.of(
                    "Make the environment again under a path with no space. A link to it is not"
                        + " enough."),
                Remedy.of(
                    "Have HIP read the kernels from memory, which by its source avoids the fault:",
                    "export " + UNBUNDLER + "=1")));
  }
}
