package rocvet.causes.loading;

import java.util.List;
import rocvet.causes.CauseContext;
import rocvet.causes.FailingPackage;
import rocvet.causes.LoadFailure;
import rocvet.facts.TracedSymbol;
import rocvet.findings.Finding;
import rocvet.tables.LibraryNames;

public final class Cxx11AbiMismatch extends LoadingCause {
  public Cxx11AbiMismatch() {
    super(
        LoadFailure.CXX11_ABI_MISMATCH,
        "every add-on was built with the same C++ setting (ABI) as its libraries");
  }

  @Override
  Finding describe(CauseContext context, FailingPackage failing) {
    TracedSymbol first = failing.undefinedBy(TracedSymbol.Reason.OTHER_ABI).getFirst();
    String library = first.related() == null ? "" : LibraryNames.of(first.related());
    String flag = "-D_GLIBCXX_USE_CXX11_ABI=" + (first.usesNewAbi() ? 0 : 1);
    return about(
            failing,
            "was built with a different C++ setting (the string ABI) than "
                + (LibraryNames.isTorch(library) ? "PyTorch" : library))
        .effect(failing.effect(first))
        .seen(FailingPackage.ofSymbols(List.of(first)))
        .fix(
            PackageRemedies.otherBuilds(
                context,
                failing.pkg(),
                "Install its cxx11abi"
                    + (first.usesNewAbi() ? "FALSE" : "TRUE")
                    + " build if it has one, or compile it with "
                    + flag
                    + ".",
                "CXXFLAGS=" + flag + " HIPCC_COMPILE_FLAGS_APPEND=" + flag + " "));
  }
}
