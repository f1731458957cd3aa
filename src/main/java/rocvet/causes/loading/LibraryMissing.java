package rocvet.causes.loading;

import java.util.List;
import rocvet.causes.CauseContext;
import rocvet.causes.FailingPackage;
import rocvet.causes.LoadFailure;
import rocvet.facts.NativeModule;
import rocvet.facts.NativePackage;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.tables.LibraryNames;
import rocvet.tables.SystemLibrary;

public final class LibraryMissing extends LoadingCause {
  public LibraryMissing() {
    super(LoadFailure.LIBRARY_MISSING, "every library that is needed is found");
  }

  @Override
  Finding describe(CauseContext context, FailingPackage failing) {
    List<NativeModule.Absent> missing = failing.missing(_ -> true);
    NativeModule.Absent first = missing.getFirst();
    NativePackage found = failing.pkg();
    String name = first.lookup().name();
    boolean forNvidia = found.isTorch() && LibraryNames.isCuda(name);
    // With no GPU of either kind, that it is a CUDA torch is the thing to say, and only a warning.
    boolean moot = forNvidia && !context.hasGpu() && !context.facts().hardware().nvidia();
    Finding.Builder finding =
        finding(
                moot ? Severity.WARNING : failing.severity(),
                found.label()
                    + " cannot load "
                    + name
                    + (missing.size() == 1 ? "" : " and " + (missing.size() - 1) + " more"))
            .pkg(found.name())
            .effect(
                failing.effect(message(first))
                    + SystemLibrary.of(name)
                        .map(library -> " That library is part of " + library.project() + ".")
                        .orElse(""))
            .seen(FailingPackage.ofLibraries(missing));
    if (forNvidia) {
      return finding.fix(
          Remedy.of(
              "Install this PyTorch again without --no-deps, so that it gets NVIDIA's packages."));
    }
    if (first.lookup().problem() != null || (found.isTorch() && LibraryNames.isTorch(name))) {
      return finding.fix(PackageRemedies.restore(context, found));
    }
    if (!first.copies().isEmpty()) {
      return PackageRemedies.addFolder(finding, first.copies().getFirst());
    }
    return finding.fix(
        SystemPackages.remedies(
            context.facts(),
            missing.stream()
                .filter(absent -> absent.copies().isEmpty() && absent.lookup().problem() == null)
                .map(absent -> absent.lookup().name())
                .toList()));
  }
}
