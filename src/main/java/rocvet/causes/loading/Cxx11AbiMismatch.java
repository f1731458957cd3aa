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
        LoadFailure.CXX11_ABI_MISMATCH, "every add-on has the string ABI of the libraries it uses");
  }

  @Override
  Finding describe(CauseContext context, FailingPackage failing) {
    TracedSymbol first = failing.undefinedBy(TracedSymbol.Reason.OTHER_ABI).getFirst();
    String library = first.related() == null ? "" : LibraryNames.of(first.related());
    String flag = "-D_GLIBCXX_USE_CXX11_ABI=" + (first.usesNewAbi() ? 0 : 1);
    return about(
            failing,
            "was compiled with another C++ string ABI than "
                + (LibraryNames.isTorch(library) ? "torch" : library))
        .effect(failing.effect(first))
        .seen(FailingPackage.ofSymbols(List.of(first)))
        .fix(
            PackageRemedies.otherBuilds(
                context,
                failing.pkg(),
                "Take its cxx11abi"
                    + (first.usesNewAbi() ? "FALSE" : "TRUE")
                    + " wheel if it has one, or compile it with "
                    + flag
                    + ".",
                "CXXFLAGS=" + flag + " HIPCC_COMPILE_FLAGS_APPEND=" + flag + " "));
  }
}
