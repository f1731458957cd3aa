package rocvet.pastes;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import rocvet.facts.Facts;
import rocvet.facts.Gap;
import rocvet.facts.Torch;
import rocvet.facts.Variables;

/** What a text leaves unsaid, each with the one command whose output would say it. */
final class PasteGaps {
  private PasteGaps() {}

  static List<Gap> of(Paste paste, Facts facts) {
    List<Gap> gaps = new ArrayList<>();
    boolean windows = paste.system().isWindows();
    if (paste.namesNvidia() && facts.stack().isEmpty()) {
      return List.of(
          Gap.decisive("whether an AMD GPU is meant", "the text names an NVIDIA card", null));
    }
    if (paste.assumed().isEmpty()
        && paste.gpus().stream().allMatch(gpu -> gpu.target().isEmpty())) {
      gaps.add(
          ask(
              "which GPU it is",
              paste.hasAmdGpu() ? "the text does not name one model" : "the text names no AMD GPU",
              windows
                  ? "powershell \"(Get-CimInstance Win32_VideoController).Name\""
                  : paste.system().wslKernel() == null ? "lspci -nn -d 1002:" : "rocminfo"));
    }
    torch(paste, facts, windows ? "python" : "python3").ifPresent(gaps::add);
    Line second = paste.text().second();
    if (second != null) {
      gaps.add(Gap.minor("the second set-up", "only the first was judged", second.source()));
    }
    if (!windows && gaps.stream().noneMatch(Gap::decisive)) {
      boolean works = paste.torchShowsTarget() && !paste.gpus().isEmpty();
      String what = works ? "variables and libraries" : "the driver, variables and libraries";
      String why = "the text does not show them; on its machine, run";
      gaps.add(new Gap(what, why, null, !works, "rocvet report"));
    }
    return gaps;
  }

  private static Optional<Gap> torch(Paste paste, Facts facts, String python) {
    String collect = python + " -m torch.utils.collect_env";
    PastedTorch torch = paste.torch().orElse(null);
    if (torch == null) {
      return Optional.of(
          paste.isCollectEnv() && paste.text().mentioning("pytorch version").findAny().isPresent()
              ? ask(
                  "which PyTorch it is", "collect_env found none", python + " -c \"import torch\"")
              : ask("which PyTorch it is", "the text does not name one version", collect));
    }
    if (torch.backend() == null) {
      return Optional.of(
          ask("whether this PyTorch was built for ROCm", "its version does not say", collect));
    }
    if (torch.backend() != Torch.Backend.ROCM || !paste.hasAmdGpu()) {
      return Optional.empty();
    }
    if (facts.kernels().isEmpty()) {
      return Optional.of(
          ask(
              "which GPUs this PyTorch was built for",
              "rocvet's tables do not have this build",
              python + " -c \"import torch; print('arch list:', torch.cuda.get_arch_list())\""));
    }
    boolean known = paste.gpus().stream().anyMatch(gpu -> gpu.target().isPresent());
    return known && !paste.showsRunningTarget() && !facts.variables().has(Variables.OVERRIDE)
        ? Optional.of(
            ask("how PyTorch sees the GPU", "a setting that is not shown may change that", collect))
        : Optional.empty();
  }

  private static Gap ask(String what, String reason, String command) {
    return Gap.decisive(what, reason + "; add the output of", null).tryInstead(command);
  }
}
