package rocvet.causes.device;

import java.nio.file.Path;
import java.util.Objects;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.facts.Facts;
import rocvet.facts.Platform;
import rocvet.facts.RocmStack;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.runtime.Prediction;
import rocvet.text.Shell;

public final class WslMisconfigured implements Cause {
  private static final String DETECTION = Prediction.DXG_DETECTION;
  private static final String EFFECT = "torch.cuda.is_available() will be False.";

  @Override
  public Outcome judge(CauseContext context) {
    Facts facts = context.facts();
    Platform.Wsl wsl = facts.platform().wsl();
    if (wsl == null || (context.isAssumed() && !wsl.dxg())) {
      return Outcome.absent("no GPU is reached through WSL");
    }
    if (!wsl.dxg()) {
      return Outcome.present(noPath(context, "/dev/dxg"));
    }
    RocmStack stack = facts.stack().orElse(null);
    if (stack == null) {
      return context.withoutRocmTorch();
    }
    boolean canBridge = facts.runtime().filter(release -> release.atLeast(7, 1)).isPresent();
    boolean detects =
        context
            .variables()
            .get(DETECTION)
            .map("1"::equals)
            .orElse(facts.runtime().filter(Prediction::detectsDxg).isPresent());
    // TheRock's wheels bring librocdxg themselves.
    boolean bridge =
        canBridge && (wsl.rocdxg() != null || stack.libraries().containsKey("librocdxg"));
    if (Boolean.TRUE.equals(stack.hsaForWsl()) || (bridge && detects)) {
      return wsl.dxcore() == null
          ? Outcome.present(noPath(context, "/usr/lib/wsl/lib/libdxcore.so"))
          : Outcome.absent("PyTorch can reach the GPU through WSL");
    }
    RocmStack.Library hsa = stack.libraries().get("libhsa-runtime64");
    if (bridge) {
      return Outcome.present(
          error("PyTorch does not look for the GPU that WSL provides")
              .effect(EFFECT)
              .seen(
                  "librocdxg is installed",
                  Objects.requireNonNullElse(wsl.rocdxg(), "AMD's ROCm packages"))
              .seen(DETECTION + " is not 1", "the environment")
              .fix(context.setVariable("Tell ROCm to look for it.", DETECTION, "1")));
    }
    if (hsa == null || (stack.hsaForWsl() == null && !stack.bundled())) {
      return Outcome.unknown("PyTorch's HSA runtime library could not be read");
    }
    return Outcome.present(
        error("this PyTorch uses a ROCm library that cannot work under WSL")
            .effect(EFFECT)
            .seen("WSL provides the GPU as /dev/dxg, and there is no /dev/kfd", "/dev/dxg")
            .seen("PyTorch's HSA runtime library needs /dev/kfd", hsa.path())
            .fix(remedy(stack, hsa.path(), canBridge)));
  }

  private static Remedy remedy(RocmStack stack, Path hsa, boolean canBridge) {
    if (canBridge) {
      return Remedy.of(
          "Install AMD's librocdxg (github.com/ROCm/librocdxg), and tell ROCm to use it:",
          "export " + DETECTION + "=1");
    }
    String install = "sudo amdgpu-install -y --usecase=wsl,rocm --no-dkms";
    return stack.bundled()
        ? Remedy.of(
            "Install the ROCm release that AMD's WSL guide names, and make PyTorch use its HSA"
                + " runtime library. Do this again each time you reinstall PyTorch.",
            install,
            "mv " + Shell.quote(hsa) + " " + Shell.quote(hsa + ".native"),
            "ln -s /opt/rocm/lib/libhsa-runtime64.so.1 " + Shell.quote(hsa))
        : Remedy.of(
            "Install the ROCm release that AMD's WSL guide names. It has an HSA runtime library"
                + " that works under WSL.",
            install);
  }

  private Finding noPath(CauseContext context, String missing) {
    return error("WSL does not give Linux access to the GPU")
        .effect(EFFECT)
        .seen(context.linuxVersion())
        .seen(missing + " does not exist", missing)
        .fix(
            context.facts().platform().container() == null
                ? Remedy.of(
                    "On Windows, install AMD's current Adrenalin driver, make sure that this is WSL"
                        + " 2, and update it:",
                    "wsl.exe --update")
                : Remedy.of(
                    "Start the container with WSL's device and library:",
                    "docker run --device /dev/dxg -v"
                        + " /usr/lib/wsl/lib/libdxcore.so:/usr/lib/libdxcore.so IMAGE"));
  }
}
