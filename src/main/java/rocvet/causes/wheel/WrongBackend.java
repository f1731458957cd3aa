package rocvet.causes.wheel;

import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.causes.remedies.Reinstall;
import rocvet.facts.Facts;
import rocvet.facts.Gpu;
import rocvet.facts.Torch;
import rocvet.findings.Evidence;
import rocvet.findings.Severity;

/** What is common to a torch for NVIDIA's GPUs and one for none. */
final class WrongBackend {
  private WrongBackend() {}

  static Outcome judge(Cause cause, CauseContext context, Torch.Backend backend, String summary) {
    Facts facts = context.facts();
    Torch torch = facts.python().torch();
    if (torch == null) {
      return context.withoutRocmTorch();
    }
    if (torch.backend() != backend) {
      return Outcome.absent("PyTorch is the " + torch.backend() + " build");
    }
    // Beside an NVIDIA card, an AMD iGPU or no AMD GPU at all is no reason to change torch.
    boolean meantForNvidia =
        backend == Torch.Backend.CUDA
            && facts.hardware().nvidia()
            && !context.isAssumed()
            && !context.isAboutBuilds()
            && facts.hardware().gpus().stream().allMatch(Gpu::isIntegrated);
    Severity severity =
        meantForNvidia
            ? Severity.NOTE
            : context.hasGpu() || context.isAboutBuilds() ? Severity.ERROR : Severity.WARNING;
    return Outcome.present(
        cause
            .finding(severity, summary)
            .effect(
                meantForNvidia
                    ? "It will use this machine's NVIDIA GPU, and no AMD GPU."
                    : "It cannot use an AMD GPU: torch.cuda.is_available() will be False.")
            .pkg("torch")
            .seen(
                "torch "
                    + torch.version()
                    + (backend == Torch.Backend.CUDA
                        ? " was built for CUDA"
                            + (torch.toolkit() == null ? "" : " " + torch.toolkit())
                        : " was built with neither ROCm nor CUDA"),
                torch.versionFile())
            .seen(
                facts.python().nearby().stream()
                    .map(own -> Evidence.about("it hides torch " + own.version(), own.prefix()))
                    .toList())
            .fix(Reinstall.forGpus(context)));
  }
}
