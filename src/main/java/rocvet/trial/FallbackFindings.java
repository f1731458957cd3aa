package rocvet.trial;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import rocvet.causes.CauseContext;
import rocvet.causes.remedies.Reinstall;
import rocvet.diagnosis.Catalog;
import rocvet.facts.Facts;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.Torch;
import rocvet.facts.Variables;
import rocvet.findings.Action;
import rocvet.findings.Evidence;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.text.Shell;

/** The findings that rest on a step's ending alone, where no message and no file says more. */
final class FallbackFindings {
  static final String SOURCE = "this run";

  private FallbackFindings() {}

  static Finding of(StepResult step, CauseContext context, Duration limit) {
    StepKind kind = step.kind();
    Optional<Torch.Backend> other =
        context
            .facts()
            .torch()
            .map(Torch::backend)
            .filter(backend -> backend != Torch.Backend.ROCM);
    if (kind == StepKind.TORCH_DEVICES && other.isPresent()) {
      return error(
              other.get() == Torch.Backend.CUDA ? Catalog.CUDA_WHEEL : Catalog.CPU_WHEEL,
              "this PyTorch is a " + other.get().name() + " build, which cannot use an AMD GPU",
              step)
          .pkg("torch")
          .fix(Reinstall.forGpus(context));
    }
    if (kind.joinsGpus()) {
      return betweenGpus(step);
    }
    Remedy longer =
        Remedy.of(
            "If the machine is only slow or busy, allow each step more time.",
            context.command("test")
                + " --timeout "
                + Math.max(Trial.Request.USUAL_LIMIT.toSeconds(), 5 * limit.toSeconds()));
    boolean late = step.ending() == StepResult.Ending.TIMEOUT;
    if (late && (kind.countsGpus() || step.task().device() instanceof StepDevice.OnGpu)) {
      return error(Catalog.GPU_HANG, "the GPU stopped responding", step)
          .effect("Programs will freeze at the same point.")
          .fix(
              Remedy.of(
                  "See whether the driver reset the GPU, which may need root. If it stays stuck,"
                      + " reboot.",
                  "journalctl -k | grep -i amdgpu"),
              longer);
    }
    if (kind.countsGpus() && step.ending() == StepResult.Ending.FAIL) {
      return error(Catalog.NO_GPU_VISIBLE, "ROCm finds no GPU, and rocvet cannot see why", step)
          .effect("torch.cuda.is_available() will be False.")
          .fix(
              Remedy.of(
                  "Turn on ROCm's own log, which may give the reason.",
                  "AMD_LOG_LEVEL=3 " + context.command("test") + " -v"));
    }
    PythonEnvironment python = context.facts().python().environment();
    if (python != null && step.detail().startsWith("ModuleNotFoundError")) {
      return error(
              Catalog.UNEXPLAINED_FAILURE,
              step.headline() + ", because a Python package is missing",
              step)
          .fix(
              Remedy.of(
                  "List the missing packages, and install them.",
                  Shell.quote(python.interpreter()) + " -m pip check"));
    }
    return unexplained(step, context, longer);
  }

  private static Finding unexplained(StepResult step, CauseContext context, Remedy longer) {
    StepKind kind = step.kind();
    boolean late = step.ending() == StepResult.Ending.TIMEOUT;
    Remedy report =
        Remedy.of(
            (step.task().pkg() != null
                    ? "Install a build of " + step.task().pkg() + " that was made for this PyTorch."
                    : kind.isHip()
                        ? "Try another ROCm version, or a PyTorch that was built for one."
                        : "Try another version of PyTorch.")
                + " For a bug report, keep all that the step prints.",
            context.command("test")
                + " -v"
                + (step.task().device().equals(StepDevice.CPU) ? " --device cpu" : ""));
    Finding.Builder finding =
        error(
            Catalog.UNEXPLAINED_FAILURE,
            step.headline() + ", for a reason that rocvet does not recognise",
            step);
    if (kind == StepKind.TORCH_EXIT) {
      finding.effect(
          "A program will do its work, and then "
              + (late ? "never end." : "end with a status that says that it failed."));
    }
    return finding.fix(late ? List.of(longer, report) : List.of(report));
  }

  static Finding betweenGpus(StepResult step) {
    Remedy iommu =
        Remedy.of(
            "Use one GPU, and ask an administrator to add iommu=pt to the kernel's command line.",
            "rocvet causes " + Catalog.GPU_P2P_FAILURE);
    Remedy detour =
        Remedy.of(
            "Make the GPUs exchange data through main memory. That is slower.",
            "export NCCL_P2P_DISABLE=1");
    return error(Catalog.GPU_P2P_FAILURE, "the GPUs work alone, but not together", step)
        .effect("Training and serving on several GPUs will fail, hang or compute the wrong thing.")
        .fix(step.kind() == StepKind.ALL_REDUCE ? List.of(detour, iommu) : List.of(iommu));
  }

  static Finding wrongNumbers(StepResult step, Facts facts) {
    boolean cpu = step.task().device().equals(StepDevice.CPU);
    Finding.Builder finding =
        error(
                Catalog.WRONG_RESULTS,
                (cpu ? "PyTorch" : "the GPU") + " computes wrong numbers, and reports no error",
                step)
            .effect("Do not trust what this set-up has computed.");
    List<String> overrides =
        facts.variables().values().keySet().stream()
            .filter(name -> !cpu && name.startsWith(Variables.OVERRIDE))
            .toList();
    if (overrides.isEmpty()) {
      return finding.fix(
          Remedy.of(
              "Undo any overclock or undervolt, and try another PyTorch version. If that does not"
                  + " help, report the step to PyTorch or ROCm."));
    }
    overrides.forEach(name -> finding.seen(List.of(CauseContext.of(facts).setting(name))));
    List<String> commands =
        new ArrayList<>(
            overrides.stream().map(name -> new Action.UnsetVariable(name).command()).toList());
    commands.add(CauseContext.of(facts).command("check"));
    return finding.fix(
        Remedy.of(
            "Remove this setting, which is the most likely cause. Then see which PyTorch was built"
                + " for your GPU.",
            commands));
  }

  static Evidence evidence(StepResult step) {
    return new Evidence(step.headline() + ": " + step.detail(), SOURCE);
  }

  private static Finding.Builder error(Catalog cause, String summary, StepResult step) {
    return cause.finding(Severity.ERROR, summary).seen(List.of(evidence(step)));
  }
}
