package rocvet.causes.workload;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.KernelCoverage;
import rocvet.causes.Outcome;
import rocvet.facts.DeviceCode;
import rocvet.facts.Facts;
import rocvet.facts.GfxTarget;
import rocvet.facts.HipVersions;
import rocvet.facts.KernelFiles;
import rocvet.facts.NativeCode;
import rocvet.facts.RocmInstall;
import rocvet.facts.Torch;
import rocvet.facts.Variables;
import rocvet.facts.Version;
import rocvet.findings.Finding;
import rocvet.findings.Severity;
import rocvet.runtime.Device;
import rocvet.tables.HipblasltUse;
import rocvet.tables.KnownVariable;
import rocvet.tables.KnownVariable.Role;
import rocvet.tables.LibraryNames;
import rocvet.tables.OverrideRule;

public final class StalePathVariable implements Cause {
  @Override
  public Outcome judge(CauseContext context) {
    List<Finding> findings = new ArrayList<>();
    for (KnownVariable known : KnownVariable.ALL) {
      if (known.role().isPath() && context.variables().has(known.name())) {
        examine(context, known).ifPresent(findings::add);
      }
    }
    return Outcome.of(findings, "no ROCm variable points to a wrong folder");
  }

  private Optional<Finding> examine(CauseContext context, KnownVariable known) {
    String name = known.name();
    String value = context.variables().get(name).orElseThrow();
    List<Variables.Folder> folders =
        Stream.of(value.split(":", -1))
            .flatMap(entry -> Stream.ofNullable(context.variables().folders().get(entry)))
            .toList();
    boolean tensile = name.endsWith("_TENSILE_LIBPATH");
    // Only the Tensile libraries tell an empty value from none.
    if (folders.isEmpty() || (value.isEmpty() && !tensile)) {
      return Optional.empty();
    }
    if (folders.stream().allMatch(Variables.Folder::missing)) {
      String problem =
          value.isEmpty() ? "is set but empty" : "points to a path that does not exist";
      return Optional.of(describe(context, known, isRead(context, known), problem));
    }
    if (tensile && takesKernelsAway(context, name)) {
      String problem = "points to a folder with no code for this GPU";
      return Optional.of(describe(context, known, isRead(context, known), problem));
    }
    // A bundled torch runs well beside an SDK of any version, but not with another one's kernels.
    Optional<Version> other =
        Optional.ofNullable(folders.getFirst().rocm()).map(HipVersions::release);
    Optional<Version> loaded = context.facts().runtime().map(HipVersions::release);
    return known.role() == Role.KERNEL_PATH
            && other.isPresent()
            && loaded.isPresent()
            && !other.equals(loaded)
            && !comesWithItsLibraries(context, other.get())
            && !(tensile && bringsKernels(context, name))
        ? Optional.of(
            describe(
                context,
                known,
                false,
                "points to files of ROCm " + other.get() + ", but PyTorch uses " + loaded.get()))
        : Optional.empty();
  }

  /**
   * Libraries of another ROCm need their own kernels, so the path must stay as long as they do.
   * mixed-rocm-libraries speaks of them together. RCCL is swapped alone, and reads no such path.
   */
  private static boolean comesWithItsLibraries(CauseContext context, Version release) {
    NativeCode code = context.facts().python().nativeCode();
    return code != null
        && code.rocm().stream()
            .filter(library -> !LibraryNames.of(library.path()).startsWith("librccl"))
            .flatMap(library -> Stream.ofNullable(library.release()))
            .anyMatch(loaded -> HipVersions.release(loaded).equals(release));
  }

  /** Whether this torch is sure to read the variable when it runs. */
  private static boolean isRead(CauseContext context, KnownVariable known) {
    return switch (known.name()) {
      case "ROCBLAS_TENSILE_LIBPATH" -> context.facts().stack().isPresent();
      case "HIPBLASLT_TENSILE_LIBPATH" ->
          takesKernelsAway(context, known.name()) && callsHipblaslt(context);
      case "ROCM_KPACK_PATH" -> context.facts().kernels().filter(DeviceCode::packed).isPresent();
      default -> false;
    };
  }

  private static boolean callsHipblaslt(CauseContext context) {
    Version torch = context.facts().torch().flatMap(Torch::release).orElse(null);
    Version rocm = context.facts().runtime().orElse(null);
    return torch != null
        && rocm != null
        && context.groups().stream()
            .flatMap(group -> group.first().target().stream())
            .map(target -> HipblasltUse.of(torch, rocm, target))
            .anyMatch(use -> use == HipblasltUse.DEFAULT || use.servesLinearLayers(torch));
  }

  private static boolean takesKernelsAway(CauseContext context, String name) {
    return anyGpu(context, name, (inOwn, inNamed) -> inOwn && !inNamed);
  }

  /** Borrowing another release's files is the usual cure for a chip that rocBLAS has dropped. */
  private static boolean bringsKernels(CauseContext context, String name) {
    return anyGpu(context, name, (inOwn, inNamed) -> !inOwn && inNamed);
  }

  /**
   * Asks whether the library's own folder serves a GPU and whether the named one does: as the GPU
   * runs now, and as it may once the other variables are right.
   */
  private static boolean anyGpu(
      CauseContext context, String name, BiPredicate<Boolean, Boolean> test) {
    Facts facts = context.facts();
    KernelFiles files =
        facts
            .stack()
            .map(stack -> name.startsWith("ROCBLAS") ? stack.rocblas() : stack.hipblaslt())
            .orElse(null);
    KernelFiles.Folder named = files == null ? null : files.redirected();
    if (files == null || named == null) {
      return false;
    }
    List<Device> used = context.inUse();
    for (Device device : used.isEmpty() ? context.prediction().devices() : used) {
      List<GfxTarget> now = used.isEmpty() ? List.of() : device.target().stream().toList();
      List<GfxTarget> possible = new ArrayList<>(now);
      GfxTarget real = device.realTarget().orElse(null);
      if (real != null && context.wantedTargets().contains(real)) {
        possible.add(real);
        OverrideRule.sound(real).ifPresent(possible::add);
      }
      for (List<GfxTarget> targets : List.of(now, possible)) {
        List<KernelCoverage> ways =
            targets.stream().map(target -> new KernelCoverage(facts, device, target)).toList();
        if (test.test(
            ways.stream().anyMatch(way -> way.isIn(files.own())),
            ways.stream().anyMatch(way -> way.isIn(named)))) {
          return true;
        }
      }
    }
    return false;
  }

  /**
   * The install nearest to torch's ROCm, of the same HIP SONAME. A distribution's hipcc fails under
   * ROCM_PATH=/usr, and TheRock's wheels are found without a variable.
   */
  private static Optional<RocmInstall> sdk(Facts facts) {
    return facts.installs().stream()
        .filter(
            found ->
                found.layout() != RocmInstall.Layout.THEROCK_WHEELS
                    && found.layout() != RocmInstall.Layout.DISTRIBUTION
                    && found.release().filter(facts::isOtherMajor).isEmpty())
        .max(
            Comparator.comparingInt((RocmInstall found) -> -distance(facts, found))
                .thenComparing(found -> found.release().orElse(Version.of("0"))));
  }

  private static int distance(Facts facts, RocmInstall install) {
    return install
        .release()
        .flatMap(release -> facts.runtime().flatMap(own -> HipVersions.distance(own, release)))
        .orElse(Integer.MAX_VALUE);
  }

  private Finding describe(
      CauseContext context, KnownVariable known, boolean fatal, String problem) {
    String name = known.name();
    Optional<RocmInstall> install =
        name.matches("ROCM_PATH|ROCM_HOME|HIP_PATH") ? sdk(context.facts()) : Optional.empty();
    String effect =
        switch (known.role()) {
          case KERNEL_PATH ->
              "A ROCm library looks only there for its GPU code, so the first operation that uses"
                  + " that library "
                  + (fatal ? "will" : "may")
                  + " fail.";
          case SDK_PATH ->
              "Builds of extensions, and GPU code that is compiled while a program runs, will look"
                  + " there and fail.";
          default -> "MIOpen will not find its tuning data, and convolutions will start slowly.";
        };
    return finding(fatal ? Severity.ERROR : Severity.WARNING, name + " " + problem)
        .effect(effect)
        .variable(name)
        .seen(context.setting(name))
        .fix(
            install.isPresent()
                ? context.setVariable(
                    "Point it at the ROCm that is installed.",
                    name,
                    install.get().root().toString())
                : context.unsetVariable("Remove it.", name));
  }
}
