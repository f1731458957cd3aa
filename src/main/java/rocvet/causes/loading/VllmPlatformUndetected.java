package rocvet.causes.loading;

import java.util.List;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.facts.NativeCode;
import rocvet.facts.NativePackage;
import rocvet.facts.PythonPackage;
import rocvet.facts.Torch;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;

/** A missing or broken amdsmi stops vLLM too, and has a cause of its own. */
public final class VllmPlatformUndetected implements Cause {
  @Override
  public Outcome judge(CauseContext context) {
    Torch torch = context.facts().python().torch();
    if (torch == null || torch.backend() != Torch.Backend.ROCM) {
      return context.withoutRocmTorch();
    }
    PythonPackage vllm = context.facts().python().find("vllm").orElse(null);
    if (vllm == null) {
      return Outcome.absent("vLLM is not installed");
    }
    if (vllm.version().matches(".*[+.](?:cpu|cu[0-9]).*")) {
      return Outcome.present(otherBuild(context, vllm));
    }
    NativeCode code = context.facts().python().nativeCode();
    NativeCode.AmdSmiSupply supply = code == null ? null : code.amdsmiSupply();
    return context.facts().platform().wsl() != null
            && supply != null
            && Boolean.FALSE.equals(supply.vllmAsksTorch())
        ? Outcome.present(underWsl(vllm, supply))
        : Outcome.absent("nothing in vLLM's files stops it from finding the GPU");
  }

  /** Whoever installs the build for CPUs may well mean it. */
  private Finding otherBuild(CauseContext context, PythonPackage vllm) {
    boolean cpu = vllm.version().contains("cpu");
    return finding(
            cpu ? Severity.NOTE : Severity.WARNING,
            "this vLLM was built for " + (cpu ? "CPUs" : "NVIDIA GPUs"))
        .effect("It will not run on an AMD GPU.")
        .pkg(vllm.name())
        .seen("its version is " + vllm.version(), vllm.metadata())
        .fix(rocmWheel(context, vllm));
  }

  /** An amdsmi that is there may be one that was made for WSL. */
  private Finding underWsl(PythonPackage vllm, NativeCode.AmdSmiSupply supply) {
    Remedy newer =
        Remedy.of(
            "Install a newer vLLM, which asks PyTorch for the GPU under WSL. It needs the change in"
                + " https://github.com/vllm-project/vllm/pull/38434.");
    return finding(
            supply.installed() ? Severity.NOTE : Severity.WARNING,
            "this vLLM cannot find the GPU under WSL")
        .effect(
            "It will stop as it starts. It looks for the GPU with amdsmi, which does not work under"
                + " WSL.")
        .pkg(vllm.name())
        .seen("it finds AMD GPUs only through amdsmi", String.valueOf(supply.vllm()))
        .fix(newer);
  }

  private static List<Remedy> rocmWheel(CauseContext context, PythonPackage vllm) {
    return AddOnRoutes.insteadOfCuda(
        context,
        new NativePackage(
            vllm.name(),
            vllm.version(),
            null,
            vllm.metadata().resolveSibling("vllm"),
            true,
            0,
            List.of(),
            List.of(),
            null));
  }
}
