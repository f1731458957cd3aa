package rocvet.causes.loading;

import rocvet.causes.CauseContext;
import rocvet.causes.FailingPackage;
import rocvet.causes.LoadFailure;
import rocvet.facts.MissingVersion;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;

public final class GlibcTooOld extends LoadingCause {
  public GlibcTooOld() {
    super(
        LoadFailure.GLIBC_TOO_OLD,
        "this system's C library (glibc) is new enough for every package");
  }

  @Override
  Finding describe(CauseContext context, FailingPackage failing) {
    MissingVersion need = highestMissing(failing, LoadFailure::isGlibc).need();
    return about(failing, "was built for a newer Linux (glibc) than this one", need)
        .fix(
            failing.pkg().isTorch()
                ? Remedy.of(
                    "Use an older PyTorch, or a container with a newer Linux. Apptainer runs one"
                        + " without root. Do not upgrade glibc by hand.")
                : PackageRemedies.rebuild(
                    context,
                    failing.pkg(),
                    "Compile it on this system. Do not upgrade glibc by hand."));
  }
}
