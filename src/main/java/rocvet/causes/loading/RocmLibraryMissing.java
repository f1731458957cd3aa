package rocvet.causes.loading;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import rocvet.causes.CauseContext;
import rocvet.causes.FailingPackage;
import rocvet.causes.LoadFailure;
import rocvet.causes.remedies.Reinstall;
import rocvet.facts.Facts;
import rocvet.facts.HipSoname;
import rocvet.facts.NativeCode;
import rocvet.facts.NativeModule;
import rocvet.facts.NativePackage;
import rocvet.facts.RocmStack;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.tables.LibraryNames;

public final class RocmLibraryMissing extends LoadingCause {
  public RocmLibraryMissing() {
    super(LoadFailure.ROCM_LIBRARY_MISSING, "every ROCm library that is needed is found");
  }

  @Override
  Finding describe(CauseContext context, FailingPackage failing) {
    List<NativeModule.Absent> missing = failing.missing(LibraryNames::isRocm);
    NativeModule.Absent first = missing.getFirst();
    String more =
        missing.size() == 1 ? "" : " and " + (missing.size() - 1) + " more of ROCm's libraries";
    Finding.Builder finding =
        about(failing, "cannot load " + first.lookup().name() + more)
            .effect(failing.effect(message(first)))
            .seen(FailingPackage.ofLibraries(missing));
    NativePackage found = failing.pkg();
    Optional<Remedy> intruder = withoutForeignHip(context, missing);
    if (intruder.isPresent()) {
      return finding.fix(intruder.get());
    }
    Optional<Path> torchs = found.isTorch() ? Optional.empty() : otherVersion(context, missing);
    boolean onlyForeign =
        !found.isTorch()
            && !first.copies().isEmpty()
            && first.copies().stream().allMatch(copy -> isForeign(context.facts(), copy));
    if (torchs.isPresent() || onlyForeign) {
      // Adding that ROCm to the path would only put two runtimes in the process.
      return finding
          .seenAbout(
              torchs.isPresent() ? "PyTorch loads another version" : "only another ROCm has it",
              torchs.orElseGet(() -> first.copies().getFirst()))
          .fix(
              PackageRemedies.otherBuilds(
                  context,
                  found,
                  "It was built for another ROCm version than PyTorch's"
                      + context.facts().runtime().map(release -> " " + release.series()).orElse("")
                      + ". Install its build for that ROCm, or compile it with that ROCm.",
                  ""));
    }
    if (first.lookup().problem() != null) {
      return finding.fix(PackageRemedies.restore(context, found));
    }
    boolean bundled =
        found.isTorch() && context.facts().stack().filter(RocmStack::bundled).isPresent();
    if (!first.copies().isEmpty() && !bundled) {
      return PackageRemedies.addFolder(finding, first.copies().getFirst());
    }
    if (found.isTorch() || context.facts().stack().isEmpty()) {
      return finding.fix(Reinstall.forGpus(context));
    }
    return finding.fix(
        Remedy.of(
            "PyTorch does not include it, and no ROCm on this machine has it. Install that library"
                + " from "
                + context.rocmName()
                + ", the version that PyTorch uses."
                + CauseContext.unlessImage(
                    context.facts(), " On a cluster, load the module that has it.")),
        PackageRemedies.remove(context, found, "If you do not need the package, remove it."));
  }

  /** Whether a file is in an install of another major version than torch's ROCm. */
  private static boolean isForeign(Facts facts, Path copy) {
    return facts.installs().stream()
        .filter(install -> copy.startsWith(install.root()))
        .flatMap(install -> install.release().stream())
        .anyMatch(facts::isOtherMajor);
  }

  /** A library that torch loads, of which the add-on asks for another major version. */
  private static Optional<Path> otherVersion(
      CauseContext context, List<NativeModule.Absent> missing) {
    List<String> stems =
        missing.stream().map(absent -> LibraryNames.stem(absent.lookup().name())).toList();
    return Optional.ofNullable(context.facts().python().nativeCode()).stream()
        .flatMap(code -> code.rocm().stream())
        .map(NativeCode.RocmLibrary::path)
        .filter(file -> stems.contains(LibraryNames.stem(LibraryNames.of(file))))
        .findFirst();
  }

  /** The add-on asks for the HIP that torch was built on, and a variable gave torch another. */
  private static Optional<Remedy> withoutForeignHip(
      CauseContext context, List<NativeModule.Absent> missing) {
    NativeCode code = context.facts().python().nativeCode();
    Optional<String> own =
        context.facts().toolkit().flatMap(HipSoname::of).map(HipSoname::toString);
    if (code == null
        || missing.stream().noneMatch(absent -> own.equals(Optional.of(absent.lookup().name())))) {
      return Optional.empty();
    }
    return code.rocm().stream()
        .filter(library -> LibraryNames.of(library.path()).startsWith("libamdhip64"))
        .map(library -> new ForeignRocm(context, code.rocm(), List.of(library), true))
        .filter(foreign -> !foreign.variables().isEmpty())
        .findFirst()
        .map(ForeignRocm::removal);
  }
}
