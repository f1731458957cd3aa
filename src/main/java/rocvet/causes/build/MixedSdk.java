package rocvet.causes.build;

import java.util.Optional;
import java.util.function.Predicate;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.facts.BuildTools;
import rocvet.facts.HipSoname;
import rocvet.facts.HipVersions;
import rocvet.facts.RocmStack;
import rocvet.facts.Sourced;
import rocvet.facts.Version;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;

/**
 * Adds to the cause about two ROCms in one process its other half: an SDK of another release than
 * the ROCm that torch loads.
 */
public final class MixedSdk implements BuildCause {

  private final Cause atRunTime;

  public MixedSdk(Cause atRunTime) {
    this.atRunTime = atRunTime;
  }

  @Override
  public String id() {
    return atRunTime.id();
  }

  @Override
  public Outcome judge(CauseContext context) {
    Outcome running = Outcome.judged(atRunTime, context);
    return context.isAboutBuilds()
        ? running.and(Outcome.judged(this::judgeBuilds, context))
        : running;
  }

  private Outcome judgeBuilds(CauseContext context) {
    Outcome major =
        BuildRoots.judgeSdks(
            context, "", (roots, sdk) -> examine(roots, sdk).filter(Finding::isError));
    return major instanceof Outcome.Absent
        ? BuildRoots.judgeSdks(
            context, "builds use the same ROCm version as PyTorch", this::examine)
        : major;
  }

  private Optional<Finding> examine(BuildRoots roots, BuildTools.Sdk sdk) {
    Sourced<Version> has = sdk.version();
    Sourced<Version> loaded = roots.context().facts().stack().map(RocmStack::runtime).orElse(null);
    if (has == null || loaded == null) {
      return Optional.empty();
    }
    Version wanted = HipVersions.release(loaded.value());
    if (HipVersions.release(has.value()).equals(wanted)) {
      return Optional.empty();
    }
    boolean major = HipSoname.differ(has.value(), wanted);
    Predicate<Version> fits = release -> major || release.series().equals(wanted);
    return Optional.of(
        finding(
                major ? Severity.ERROR : Severity.NOTE,
                "builds use ROCm " + has.value().series() + ", but PyTorch uses " + wanted)
            .effect(
                major
                    ? "An extension will load a second copy of ROCm. The program will then crash,"
                        + " or stop seeing the GPU."
                    : HipSoname.same(has.value(), wanted)
                        ? "That usually works, because the extension will use PyTorch's copy of"
                            + " ROCm."
                        : "rocvet does not know whether these two versions work together.")
            .seen(
                roots.both().stream()
                    .filter(choice -> sdk.equals(choice.sdk()))
                    .map(BuildRoots.Choice::evidence)
                    .toList())
            .seen("that is ROCm " + has.value(), has.source())
            .seen("PyTorch loads ROCm " + wanted, loaded.source())
            .fix(
                roots
                    .switchTo(
                        other -> other.release().filter(fits).isPresent(),
                        "Build with the ROCm that matches PyTorch.")
                    .orElseGet(
                        () ->
                            Remedy.of(
                                (major ? "Set" : "If the extension fails to load, set")
                                    + " ROCM_PATH to a full install of ROCm "
                                    + wanted
                                    + ", or install a PyTorch for ROCm "
                                    + has.value().series()
                                    + "."))));
  }
}
