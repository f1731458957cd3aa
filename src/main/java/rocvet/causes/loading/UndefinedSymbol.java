package rocvet.causes.loading;

import java.util.List;
import rocvet.causes.CauseContext;
import rocvet.causes.FailingPackage;
import rocvet.causes.LoadFailure;
import rocvet.facts.MissingVersion;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.TracedSymbol;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.text.Shell;
import rocvet.text.Words;

public final class UndefinedSymbol extends LoadingCause {
  public UndefinedSymbol() {
    super(LoadFailure.UNDEFINED_SYMBOL, "every package finds all the functions that it needs");
  }

  @Override
  Finding describe(CauseContext context, FailingPackage failing) {
    if (!failing.first().outdated().isEmpty()) {
      return outdated(context, failing);
    }
    List<TracedSymbol> symbols = failing.undefined(_ -> true);
    TracedSymbol first = symbols.getFirst();
    Finding.Builder finding =
        about(failing, "needs a function or variable (a symbol) that none of its libraries has")
            .effect(failing.effect(first))
            .seen(FailingPackage.ofSymbols(symbols));
    String links =
        Words.and(
            symbols.stream()
                .filter(symbol -> symbol.provider() != null)
                .map(TracedSymbol::advice)
                .distinct()
                .toList());
    String text =
        first.reason() == TracedSymbol.Reason.UNKNOWN
            ? "It was built wrongly: a library was not linked, or a source file was not compiled."
            : first.provider() != null
                ? "It was built wrongly. Its build must " + links + "."
                : "It was built wrongly: " + first.advice() + ".";
    if (first.reason() == TracedSymbol.Reason.OTHER_PYTHON
        || first.reason() == TracedSymbol.Reason.OTHER_VERSION) {
      return finding.fix(
          PackageRemedies.rebuild(
              context, failing.pkg(), "It was " + first.advice() + ". Compile it again here."));
    }
    PythonEnvironment environment = context.facts().python().environment();
    // Compiling the same source again would give the same fault.
    return finding.fix(
        Remedy.of(
            text
                + " If you did not build it, try another version, and tell its authors. This lists"
                + " what is missing:",
            "rocvet libs"
                + (environment == null ? "" : " --python " + Shell.quote(environment.interpreter()))
                + " "
                + Shell.quote(failing.first().path())));
  }

  private Finding outdated(CauseContext context, FailingPackage failing) {
    MissingVersion need = highestMissing(failing, _ -> true).need();
    return about(failing, "needs a newer " + need.library() + " than the one that is loaded", need)
        .fix(
            Remedy.of(
                "Update that library, or remove its folder from LD_LIBRARY_PATH if it is there."),
            PackageRemedies.rebuild(
                context, failing.pkg(), "Compile the package with the library that you have."));
  }
}
