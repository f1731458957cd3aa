package rocvet.causes.loading;

import java.util.List;
import rocvet.causes.CauseContext;
import rocvet.causes.FailingPackage;
import rocvet.causes.LoadFailure;
import rocvet.facts.NativeCode;
import rocvet.facts.NativeModule;
import rocvet.facts.NativePackage;
import rocvet.facts.Torch;
import rocvet.facts.TracedSymbol;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.tables.LibraryNames;
import rocvet.tables.RocmRoute;

public final class CudaOnlyExtension extends LoadingCause {
  public CudaOnlyExtension() {
    super(LoadFailure.CUDA_ONLY_EXTENSION, "no installed package was built only for NVIDIA GPUs");
  }

  @Override
  Finding describe(CauseContext context, FailingPackage failing) {
    List<NativeModule.Absent> missing = failing.missing(LibraryNames::isCuda);
    List<TracedSymbol> symbols = failing.undefinedBy(TracedSymbol.Reason.CUDA);
    Torch torch = context.facts().python().torch();
    String effect =
        missing.isEmpty()
            ? failing.effect(symbols.getFirst())
            : failing.effect(message(missing.getFirst()));
    if (failing.pkg().name().equals("torchvision")) {
      effect += " torchvision hides that, and says \"operator torchvision::nms does not exist\".";
    }
    Finding.Builder finding =
        about(failing, "was built for NVIDIA GPUs (CUDA)")
            .effect(effect + " Installing CUDA will not help: this build cannot use an AMD GPU.")
            .seen(FailingPackage.ofLibraries(missing))
            .seen(FailingPackage.ofSymbols(symbols));
    if (torch != null) {
      finding.seen(
          "PyTorch " + torch.version() + " is the " + torch.backend() + " build",
          torch.versionFile());
    }
    return finding.fix(remedies(context, failing.pkg()));
  }

  private static List<Remedy> remedies(CauseContext context, NativePackage found) {
    List<Remedy> known =
        PackageRemedies.fromTorchsIndex(context, found)
            .map(List::of)
            .orElseGet(() -> AddOnRoutes.insteadOfCuda(context, found));
    return !known.isEmpty()
        ? known
        : List.of(
            PackageRemedies.remove(context, found, "If you do not need it, remove it."),
            PackageRemedies.rebuild(
                context,
                found,
                "If it supports AMD GPUs, compile it yourself. You need a ROCm PyTorch, and ROCm's"
                    + " compiler (the SDK)."));
  }

  /** Such a package may be there to compute on the CPU, so this is only a note. */
  @Override
  List<Finding> others(CauseContext context, NativeCode code) {
    return code.packages().stream()
        .filter(found -> found.nvidiaCode() != null && RocmRoute.isKnown(found.name()))
        .map(
            found ->
                note(found.label() + " has GPU code only for NVIDIA")
                    .effect(
                        "It works on the CPU. On the GPU it will fail with \"CUDA driver version is"
                            + " insufficient\".")
                    .pkg(found.name())
                    .seen(
                        "it has code for CUDA, and none for ROCm",
                        String.valueOf(found.nvidiaCode()))
                    .fix(AddOnRoutes.insteadOfCuda(context, found)))
        .toList();
  }
}
