package rocvet.causes.loading;

import rocvet.causes.CauseContext;
import rocvet.causes.FailingPackage;
import rocvet.causes.LoadFailure;
import rocvet.facts.MissingVersion;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;

public final class GlibcTooOld extends LoadingCause {
  public GlibcTooOld() {
    super(LoadFailure.GLIBC_TOO_OLD, "this glibc is new enough for every native module");
  }

  @Override
  Finding describe(CauseContext context, FailingPackage failing) {
    MissingVersion need = highestMissing(failing, LoadFailure::isGlibc).need();
    return about(failing, "needs a newer glibc than this system has", need)
        .fix(
            failing.pkg().isTorch()
                ? Remedy.of(
                    "Use an older torch, or a container of a newer distribution, which Apptainer"
                        + " runs without root. Do not upgrade glibc by hand.")
                : PackageRemedies.rebuild(
                    context,
                    failing.pkg(),
                    "Compile it on this system. Do not upgrade glibc by hand."));
  }
}
