package rocvet.causes.wheel;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.GpuGroup;
import rocvet.causes.KernelCoverage;
import rocvet.causes.Outcome;
import rocvet.causes.remedies.SdkCompletion;
import rocvet.facts.DeviceCode;
import rocvet.facts.GfxTarget;
import rocvet.facts.PythonPackage;
import rocvet.facts.PythonSetup;
import rocvet.facts.RocmStack;
import rocvet.facts.Sourced;
import rocvet.facts.Torch;
import rocvet.facts.Version;
import rocvet.findings.Evidence;
import rocvet.findings.Finding;
import rocvet.findings.Severity;
import rocvet.runtime.CodeMatch;
import rocvet.runtime.Device;
import rocvet.tables.Chip;
import rocvet.text.Words;

public final class RocmSdkWheelMismatch implements Cause {
  @Override
  public Outcome judge(CauseContext context) {
    RocmStack stack = context.facts().stack().orElse(null);
    RocmStack.Sdk sdk = stack == null ? null : stack.sdk();
    if (stack == null || sdk == null) {
      return context.ifRocmTorch(
          Outcome.absent("PyTorch does not use AMD's ROCm packages for pip"));
    }
    Torch torch = context.facts().torch().orElseThrow();
    List<Finding> findings = new ArrayList<>();
    List<String> missing = missing(context.facts().python(), sdk);
    if (!missing.isEmpty()) {
      findings.add(
          error(
                  "PyTorch needs "
                      + Words.and(missing)
                      + ", which "
                      + (missing.size() == 1 ? "is" : "are")
                      + " not installed")
              .effect(
                  "import torch will fail: this build takes its ROCm libraries from those"
                      + " packages.")
              .pkg("torch")
              .seen(
                  "installed with PyTorch: "
                      + (sdk.folders().isEmpty() ? "no ROCm package" : Words.list(sdk.folders())),
                  torch.path().resolveSibling(".").normalize())
              .fix(SdkCompletion.remedy(context, missing)));
    } else {
      outOfStep(context, sdk, torch).ifPresent(findings::add);
      for (GpuGroup group : context.groups()) {
        noDevicePackage(context, torch, stack, sdk, group).ifPresent(findings::add);
      }
    }
    return Outcome.of(findings, "AMD's ROCm packages are complete, and match PyTorch");
  }

  private static List<String> missing(PythonSetup python, RocmStack.Sdk sdk) {
    List<String> missing = new ArrayList<>();
    for (String name : List.of("rocm", "rocm-sdk-core", "rocm-sdk-libraries")) {
      String folder = name.equals("rocm") ? "rocm_sdk" : "_" + name.replace('-', '_');
      if (sdk.folders().stream().noneMatch(found -> found.startsWith(folder))
          && (!name.equals("rocm") || python.find(name).isEmpty())) {
        missing.add(name);
      }
    }
    return missing;
  }

  private Optional<Finding> outOfStep(CauseContext context, RocmStack.Sdk sdk, Torch torch) {
    String local = PythonPackage.localPart(torch.version());
    Sourced<String> wanted =
        sdk.wanted() != null
            ? sdk.wanted()
            : new Sourced<>(local.replaceFirst("^rocm", ""), torch.versionFile().toString());
    List<Evidence> odd = new ArrayList<>();
    boolean far = false;
    for (PythonPackage other : context.facts().python().packages().values()) {
      boolean ofTorch = other.name().startsWith("amd-torch-device-");
      String expected = ofTorch ? torch.version() : wanted.value();
      boolean ofSdk = other.name().equals("rocm") || other.name().startsWith("rocm-sdk-");
      if ((ofTorch || ofSdk)
          && isBesideCore(context.facts().python(), other)
          && Version.parse(expected).isPresent()
          && !same(other.version(), expected)) {
        odd.add(new Evidence(other.name() + " is " + other.version(), other.metadata()));
        // Kernels are found in an archive by their number, which holds for one build only.
        far |=
            other.name().contains("-device-")
                || !Version.of(other.version()).series().equals(Version.of(expected).series());
      }
    }
    return odd.isEmpty()
        ? Optional.empty()
        : Optional.of(
            finding(
                    far ? Severity.ERROR : Severity.WARNING,
                    "the versions of AMD's ROCm packages do not match this PyTorch")
                .effect(
                    "They must come from the same build. If not, programs can fail with \"undefined"
                        + " symbol\", or find no GPU code.")
                .pkg("torch")
                .seen(
                    "torch " + torch.version() + " was built on ROCm " + wanted.value(),
                    wanted.source())
                .seen(odd)
                .fix(SdkCompletion.remedy(context, List.of())));
  }

  /** Where the wanted version is a series (7.14), any release of it will do. */
  private static boolean same(String version, String expected) {
    return version.equals(expected)
        || PythonPackage.publicPart(expected).equals(version)
        || (expected.matches("[0-9]+\\.[0-9]+") && version.startsWith(expected + "."));
  }

  private Optional<Finding> noDevicePackage(
      CauseContext context, Torch torch, RocmStack stack, RocmStack.Sdk sdk, GpuGroup group) {
    Device device = group.first();
    GfxTarget target = device.target().orElse(null);
    // Where a variable takes the kernels away, no package brings them back.
    boolean redirected =
        Stream.of("ROCM_KPACK_PATH", "ROCM_KPACK_DISABLE", "ROCBLAS_TENSILE_LIBPATH")
            .anyMatch(context.variables()::has);
    // Nor is a package missing that was never built.
    if (target == null
        || redirected
        // PyTorch's split wheels have no package for a GPU that they were not built for.
        || (!torch.isAmds() && !new KernelCoverage(context.facts(), device, target).inTorch())
        || Chip.of(target).filter(chip -> !chip.inTheRock() && !chip.onlyNightly()).isPresent()) {
      return Optional.empty();
    }
    KernelCoverage coverage = new KernelCoverage(context.facts(), device, target);
    CodeMatch match = new CodeMatch(context.facts(), device, target);
    List<Evidence> lacks = new ArrayList<>();
    List<String> packages = new ArrayList<>();
    DeviceCode kernels = stack.kernels();
    if (sdk.multiArch() && kernels != null && kernels.packed() && !coverage.inTorch()) {
      packages.add("amd-torch-device-" + target);
      lacks.add(new Evidence(state(context, packages.getLast()), torch.path().resolve(".kpack")));
    }
    boolean noLibraries =
        sdk.multiArch()
            && sdk.deviceTargets().stream().noneMatch(match::accepts)
            && context.facts().python().find("rocm-sdk-device-" + target).isEmpty();
    // Files that are there and damaged are another cause's.
    boolean damaged =
        stack.rocblas() != null
            && stack.rocblas().own().flaws().stream()
                .anyMatch(flaw -> match.accepts(flaw.target()));
    if (noLibraries
        || ((sdk.multiArch() || coverage.inTorch()) && !coverage.inRocblas() && !damaged)) {
      if (sdk.multiArch()) {
        packages.add("rocm-sdk-device-" + target);
      }
      lacks.add(
          new Evidence(
              sdk.multiArch()
                  ? state(context, packages.getLast())
                  : "the installed rocm-sdk-libraries are for other GPUs",
              stack.rocblas() == null
                  ? "_rocm_sdk_libraries/.kpack"
                  : stack.rocblas().own().path().toString()));
    }
    return lacks.isEmpty()
        ? Optional.empty()
        : Optional.of(
            finding(
                    group,
                    Severity.ERROR,
                    "the packages with the code for " + group.product() + " are not installed")
                .effect(
                    "torch.cuda.is_available() will be True, but the first GPU operation or matrix"
                        + " multiplication will fail.")
                .pkg("torch")
                .seen(lacks)
                .fix(SdkCompletion.remedy(context, packages)));
  }

  private static String state(CauseContext context, String name) {
    return name
        + (context.facts().python().find(name).isPresent()
            ? " is listed as installed, but its files are not next to PyTorch's"
            : " is not installed");
  }

  /** A venv on top of another sees the other's packages too, which its own ROCm hides. */
  private static boolean isBesideCore(PythonSetup python, PythonPackage other) {
    return python
        .find("rocm-sdk-core")
        .map(core -> other.metadata().startsWith(core.metadata().getParent()))
        .orElse(true);
  }
}
