package rocvet.causes.loading;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.FailingPackage;
import rocvet.causes.Outcome;
import rocvet.causes.remedies.Reinstall;
import rocvet.facts.NativeCode;
import rocvet.facts.NativeCode.RocmLibrary;
import rocvet.facts.Version;
import rocvet.findings.Evidence;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.tables.LibraryNames;

/** The half of this cause that shows when libraries are loaded. */
public final class MixedRocmLibraries implements Cause {
  private static final String EFFECT =
      "A program that loads two copies of ROCm usually crashes, or stops seeing the GPU.";

  @Override
  public Outcome judge(CauseContext context) {
    NativeCode code = context.facts().python().nativeCode();
    List<Finding> findings = new ArrayList<>();
    if (code != null) {
      inTorch(context, code).ifPresent(findings::add);
      FailingPackage.where(context.facts(), (_, module) -> !module.secondRuntimes().isEmpty())
          .forEach(failing -> findings.add(inAddOn(context, code, failing)));
    }
    return LoadingCause.outcome(
        context, findings, "PyTorch and its add-ons all load the same ROCm");
  }

  private Optional<Finding> inTorch(CauseContext context, NativeCode code) {
    // On WSL, AMD's own instructions put the system's HSA runtime under the wheel's HIP.
    List<RocmLibrary> loaded =
        code.rocm().stream()
            .filter(
                library ->
                    context.facts().platform().wsl() == null || !stem(library).startsWith("libhsa"))
            .toList();
    for (RocmLibrary one : loaded) {
      for (RocmLibrary other : loaded) {
        boolean twice =
            !one.equals(other)
                && stem(one).equals(stem(other))
                && LibraryNames.isRocmRuntime(stem(one));
        Optional<Version> mine = ForeignRocm.release(one);
        Optional<Version> theirs = ForeignRocm.release(other);
        boolean apart = mine.isPresent() && theirs.isPresent() && !mine.equals(theirs);
        // Sites swap in a newer RCCL on purpose, so only a runtime's release counts.
        if (twice || (apart && stem(one).equals("libamdhip64") && !stem(other).equals("librccl"))) {
          return Optional.of(describe(context, loaded, one, other, twice));
        }
      }
    }
    return Optional.empty();
  }

  private Finding describe(
      CauseContext context,
      List<RocmLibrary> loaded,
      RocmLibrary one,
      RocmLibrary other,
      boolean twice) {
    Finding.Builder finding =
        warning(
                twice
                    ? "PyTorch will load two copies of " + stem(one)
                    : "PyTorch will mix libraries of ROCm "
                        + ForeignRocm.release(one).orElseThrow()
                        + " and of "
                        + ForeignRocm.release(other).orElseThrow())
            .effect(
                twice
                    ? EFFECT
                    : "Libraries from different ROCm versions do not work together, and may crash.")
            .pkg("torch")
            .seen(List.of(evidence(one), evidence(other)));
    ForeignRocm foreign = new ForeignRocm(context, loaded, List.of(one, other), twice);
    List<String> names = foreign.variables();
    if (!names.isEmpty()) {
      return finding.seen(names.stream().map(context::setting).toList()).fix(foreign.removal());
    }
    return finding.fix(
        Remedy.of("In LD_LIBRARY_PATH, put the ROCm that PyTorch was built with first."),
        Reinstall.forGpus(context));
  }

  private Finding inAddOn(CauseContext context, NativeCode code, FailingPackage failing) {
    RocmLibrary second = failing.first().secondRuntimes().getFirst();
    boolean withTorch =
        failing.modules().stream()
            .flatMap(module -> module.needs().stream())
            .anyMatch(LibraryNames::isTorch);
    Severity severity =
        failing.severity() == Severity.ERROR && !withTorch ? Severity.WARNING : failing.severity();
    Finding.Builder finding =
        finding(severity, failing.pkg().label() + " loads a different ROCm than PyTorch does")
            .pkg(failing.pkg().name())
            .effect(EFFECT + (withTorch ? "" : " That happens in any program that imports both."))
            .seen("it needs " + LibraryNames.of(second.path()), failing.first().path())
            .seen(evidence(second));
    code.rocm().stream()
        .filter(library -> stem(library).equals(stem(second)))
        .forEach(
            library ->
                finding.seenAbout(
                    "PyTorch has loaded its own" + ofRelease(library), library.path()));
    return finding.fix(
        PackageRemedies.rebuild(
            context,
            failing.pkg(),
            "Install its build for PyTorch's "
                + context.rocmName()
                + ", or compile it with that ROCm."));
  }

  private static Evidence evidence(RocmLibrary library) {
    return Evidence.about(
        stem(library) + ofRelease(library) + ", found through " + library.via(), library.path());
  }

  private static String ofRelease(RocmLibrary library) {
    return ForeignRocm.release(library).map(release -> " of ROCm " + release).orElse("");
  }

  private static String stem(RocmLibrary library) {
    return LibraryNames.stem(LibraryNames.of(library.path()));
  }
}
