package rocvet.causes.kernels;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.GpuGroup;
import rocvet.causes.KernelCoverage;
import rocvet.causes.Outcome;
import rocvet.causes.remedies.Reinstall;
import rocvet.facts.Facts;
import rocvet.facts.GfxTarget;
import rocvet.facts.KernelFiles;
import rocvet.facts.RocmStack;
import rocvet.facts.Torch;
import rocvet.facts.Variables;
import rocvet.facts.Version;
import rocvet.findings.Action;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.tables.HipblasltUse;

public final class HipblasltKernelsMissing implements Cause {
  private static final String PREFER = "TORCH_BLAS_PREFER_HIPBLASLT";
  private static final String NO_ADDMM = "DISABLE_ADDMM_CUDA_LT";

  /** Nightlies that sent linear layers to hipBLASLt on any GPU (pytorch issues 138067, 138267). */
  private static final Pattern REGRESSION =
      Pattern.compile("2\\.6\\.0\\.dev202410(1[4-9]|2[02-5]).*");

  @Override
  public Outcome judge(CauseContext context) {
    Facts facts = context.facts();
    KernelFiles.Folder folder = KernelCoverage.folder(facts, RocmStack::hipblaslt).orElse(null);
    Version rocm = facts.runtime().orElse(null);
    if (folder == null || rocm == null || context.groups().isEmpty()) {
      return context.ifRocmTorch(Outcome.unknown("hipBLASLt's files or the GPU are not known"));
    }
    List<Finding> findings = new ArrayList<>();
    for (GpuGroup group : context.groups()) {
      GfxTarget target = group.first().target().orElse(null);
      if (target != null && !new KernelCoverage(facts, group.first(), target).isIn(folder)) {
        examine(context, group, target, rocm, folder).ifPresent(findings::add);
      }
    }
    return Outcome.of(findings, "hipBLASLt has files for every GPU that PyTorch uses it on");
  }

  private Optional<Finding> examine(
      CauseContext context,
      GpuGroup group,
      GfxTarget target,
      Version rocm,
      KernelFiles.Folder folder) {
    Torch torch = context.facts().torch().orElseThrow();
    Variables variables = context.variables();
    HipblasltUse use = HipblasltUse.of(torch.release().orElseThrow(), rocm, target);
    Optional<String> forcedBy =
        Stream.of(PREFER, "TORCH_BLAS_PREFER_CUBLASLT")
            .filter(name -> variables.is(name, "1"))
            .findFirst();
    // From 2.7 to 2.12, torch reads 0 as "no preference".
    boolean zeroWorks = !torch.atLeast(2, 7) || torch.atLeast(2, 13);
    boolean byDefault = use == HipblasltUse.DEFAULT && !(zeroWorks && variables.is(PREFER, "0"));
    boolean forced = use != HipblasltUse.NEVER && forcedBy.isPresent();
    boolean linear =
        (REGRESSION.matcher(torch.version()).matches()
                || use.servesLinearLayers(torch.release().orElseThrow()))
            && !variables.is(NO_ADDMM, "1");
    boolean fatal = byDefault || forced || linear;
    if (!fatal && forcedBy.isEmpty()) {
      return Optional.empty();
    }
    List<Action> actions = new ArrayList<>();
    forcedBy
        .filter(name -> !name.equals(PREFER))
        .ifPresent(name -> actions.add(new Action.UnsetVariable(name)));
    if (variables.is(PREFER, "1") || byDefault) {
      actions.add(new Action.SetVariable(PREFER, "0"));
    }
    if (linear) {
      actions.add(new Action.SetVariable(NO_ADDMM, "1"));
    }
    Finding.Builder finding =
        finding(
                group,
                fatal ? Severity.ERROR : Severity.NOTE,
                "PyTorch's matrix library hipBLASLt has no code for " + group.product())
            .effect(
                fatal
                    ? "PyTorch uses it on this GPU, so matrix multiplication will fail with a"
                        + " hipBLASLt error."
                    : "PyTorch will print a warning, and use its other matrix library, rocBLAS.")
            .seen(forcedBy.map(context::setting).stream().toList())
            .seen(DamagedKernels.evidence("hipBLASLt", folder, group.first()));
    Optional<Remedy> restore = DamagedKernels.remedy(context, folder, group.first());
    if (restore.isPresent()) {
      return Optional.of(finding.fix(restore.get()));
    }
    return Optional.of(
        use == HipblasltUse.DEFAULT && !zeroWorks
            ? finding.fix(
                Reinstall.replacing(context),
                Remedy.of(
                    "Call torch.backends.cuda.preferred_blas_library(\"cublas\") first, because"
                        + " this PyTorch ignores "
                        + PREFER
                        + "=0, and set:",
                    "export " + NO_ADDMM + "=1"))
            : finding.fix(
                Remedy.doing(
                    "Make PyTorch use its other matrix library, rocBLAS."
                        + context.whereSet(PREFER),
                    actions)));
  }
}
