package rocvet.causes.loading;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.GpuGroup;
import rocvet.causes.Outcome;
import rocvet.facts.DeviceCode;
import rocvet.facts.GfxTarget;
import rocvet.facts.NativeCode;
import rocvet.facts.NativePackage;
import rocvet.facts.Variables;
import rocvet.findings.Finding;
import rocvet.findings.Severity;
import rocvet.runtime.CodeMatch;
import rocvet.tables.RocmRoute;
import rocvet.text.Shell;
import rocvet.text.Words;

public final class ExtensionKernelsMissing implements Cause {
  @Override
  public Outcome judge(CauseContext context) {
    NativeCode code = context.facts().python().nativeCode();
    if (context.facts().stack().isEmpty()) {
      return context.withoutRocmTorch();
    }
    List<GpuGroup> groups = context.groups();
    if (groups.isEmpty()) {
      return Outcome.unknown("PyTorch sees no GPU");
    }
    List<Finding> findings = new ArrayList<>();
    for (NativePackage found : code == null ? List.<NativePackage>of() : code.packages()) {
      for (GpuGroup group : groups) {
        examine(context, found, group).ifPresent(findings::add);
      }
    }
    return LoadingCause.outcome(context, findings, "every add-on was built for the GPUs in use");
  }

  private Optional<Finding> examine(CauseContext context, NativePackage found, GpuGroup group) {
    GfxTarget target = group.first().target().orElse(null);
    if (target == null || found.kernels().isEmpty()) {
      return Optional.empty();
    }
    CodeMatch match = new CodeMatch(context.facts(), group.first(), target);
    List<DeviceCode> lacking =
        found.kernels().stream().filter(code -> match.usableUnits(code) == 0).toList();
    if (lacking.isEmpty()) {
      return Optional.empty();
    }
    // Packages keep kernels for some GPUs in modules of their own, and import those only there.
    boolean all =
        lacking.size() == found.kernels().size() && !RocmRoute.runsUncompiled(found.name());
    if ((!all || isUsedOnlyOnInstinct(context, found))
        && lacking.stream().allMatch(ExtensionKernelsMissing::isForInstinct)) {
      return Optional.empty();
    }
    String summary =
        (all ? "" : "a part of ") + found.label() + " was not built for " + group.product();
    Finding.Builder finding =
        finding(group, all ? Severity.ERROR : Severity.NOTE, summary)
            .effect(
                "The import will work, but "
                    + (all ? "its" : "that part's")
                    + " first GPU operation will fail with \"invalid device function\".")
            .pkg(found.name());
    if (group.first().isOverridden()) {
      finding.seen("it runs as " + target, Variables.OVERRIDE);
    }
    for (DeviceCode code : lacking.subList(0, Math.min(lacking.size(), 3))) {
      finding.seen(
          code.targets().isEmpty()
              ? "the files with its GPU code are not installed"
              : "it has code for " + Words.list(code.targets()),
          code.source());
    }
    String targets = PackageRemedies.targetList(context);
    return Optional.of(
        finding.fix(
            PackageRemedies.otherBuilds(
                context,
                found,
                "Compile it for this GPU. You need ROCm's compiler (the SDK).",
                Shell.assignment("PYTORCH_ROCM_ARCH", targets) + " ")));
  }

  /** vLLM's wheels and images bring these for every GPU, and call their kernels on few. */
  private static boolean isUsedOnlyOnInstinct(CauseContext context, NativePackage found) {
    String name = found.name().replaceFirst("^amd-", "");
    return name.equals("aiter")
        || (context.facts().python().find("vllm").isPresent()
            && List.of("flash-attn", "mori", "deep-ep").contains(name));
  }

  /** Kernels on the matrix cores of these GPUs cannot be compiled for any other. */
  private static boolean isForInstinct(DeviceCode code) {
    return !code.targets().isEmpty()
        && code.targets().stream()
            .allMatch(id -> List.of("gfx90a", "gfx942", "gfx950").contains(id.processor()));
  }
}
