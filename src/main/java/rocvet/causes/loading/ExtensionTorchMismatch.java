package rocvet.causes.loading;

import java.util.List;
import rocvet.causes.CauseContext;
import rocvet.causes.FailingPackage;
import rocvet.causes.LoadFailure;
import rocvet.facts.TracedSymbol;
import rocvet.findings.Finding;

public final class ExtensionTorchMismatch extends LoadingCause {
  public ExtensionTorchMismatch() {
    super(LoadFailure.EXTENSION_TORCH_MISMATCH, "PyTorch has every function that its add-ons use");
  }

  @Override
  Finding describe(CauseContext context, FailingPackage failing) {
    List<TracedSymbol> symbols = failing.undefinedBy(TracedSymbol.Reason.OTHER_TORCH);
    Finding.Builder finding =
        about(failing, "was built for another version of PyTorch")
            .effect(failing.effect(symbols.getFirst()))
            .seen(FailingPackage.ofSymbols(symbols));
    context
        .facts()
        .torch()
        .ifPresent(torch -> finding.seen("PyTorch is " + torch.version(), torch.versionFile()));
    return finding.fix(
        PackageRemedies.otherBuilds(
            context,
            failing.pkg(),
            "Install its build for exactly this PyTorch, or compile it again.",
            ""));
  }
}
