package rocvet.causes.wheel;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.FailingPackage;
import rocvet.causes.LoadFailure;
import rocvet.causes.Outcome;
import rocvet.causes.remedies.CompanionInstall;
import rocvet.facts.HipSoname;
import rocvet.facts.NativeCode;
import rocvet.facts.NativeModule;
import rocvet.facts.PythonPackage;
import rocvet.facts.PythonSetup;
import rocvet.facts.Torch;
import rocvet.facts.TracedSymbol;
import rocvet.facts.Version;
import rocvet.findings.Finding;
import rocvet.findings.Severity;
import rocvet.tables.TorchRelease;

public final class TorchCompanionMismatch implements Cause {
  private static final Pattern RELEASE = Pattern.compile("[0-9]+(\\.[0-9]+)*(\\.post[0-9]+)?");
  private static final Pattern FLOOR = Pattern.compile("torch *\\(? *>= *([0-9][0-9.]*) *\\)?");

  /** How a companion disagrees with torch. */
  private record Mismatch(Severity severity, String how) {}

  @Override
  public Outcome judge(CauseContext context) {
    Torch torch = context.facts().python().torch();
    if (torch == null) {
      return context.withoutRocmTorch();
    }
    List<Finding> findings = new ArrayList<>();
    List<String> rest = new ArrayList<>(PythonSetup.COMPANIONS);
    for (FailingPackage failing : LoadFailure.TORCH_COMPANION_MISMATCH.in(context.facts())) {
      findings.add(bySymbols(context, torch, failing));
      rest.remove(failing.pkg().name());
    }
    for (PythonPackage companion : context.facts().python().installed(rest)) {
      boolean rebuilt = isRebuilt(torch, context.facts().python().nativeCode(), companion);
      Stream.of(byRelease(torch, companion, rebuilt), byBuild(torch, companion))
          .flatMap(Optional::stream)
          .min(Comparator.comparing(Mismatch::severity))
          .ifPresent(mismatch -> findings.add(describe(context, torch, companion, mismatch)));
    }
    return Outcome.of(
        findings, "torchvision and torchaudio match this PyTorch, or are not installed");
  }

  /** The loader's verdict beats any version number. */
  private Finding bySymbols(CauseContext context, Torch torch, FailingPackage failing) {
    String name = failing.pkg().name();
    List<TracedSymbol> symbols = failing.undefinedBy(TracedSymbol.Reason.OTHER_TORCH);
    return about(failing, "was built for another version of PyTorch")
        .effect(
            failing.effect(symbols.getFirst())
                + (name.equals("torchvision")
                    ? " torchvision hides that error, and says \"operator torchvision::nms does not"
                        + " exist\"."
                    : ""))
        .seen(FailingPackage.ofSymbols(symbols))
        .seen("torch is " + torch.version(), torch.versionFile())
        .fix(CompanionInstall.remedy(context, torch, name));
  }

  /**
   * Distributions and sites compile any release against the torch that they have. The table of
   * pairs says nothing of such a build, which has no index's suffix and whose symbols all bind, or
   * which conda's solver chose for its torch.
   */
  private static boolean isRebuilt(
      Torch torch, @Nullable NativeCode code, PythonPackage companion) {
    if (torch.flavour() == Torch.Flavour.CONDA && "conda".equals(companion.installer())) {
      return true;
    }
    String build = PythonPackage.localPart(companion.version());
    // repo.radeon.com pairs releases in its own way, such as torch 2.8 with torchvision 0.24.
    boolean radeons =
        torch.flavour() == Torch.Flavour.RADEON
            && rocmOf(build).equals(rocmOf(PythonPackage.localPart(torch.version())));
    return code != null
        && (radeons || !build.matches("(rocm|cpu|cu[0-9]).*"))
        && code.packages().stream()
            .filter(pkg -> pkg.name().equals(companion.name()))
            .anyMatch(
                pkg -> pkg.related() && pkg.troubled().stream().allMatch(NativeModule::optional));
  }

  /** What the package itself demands beats the table. */
  private static Optional<Mismatch> byRelease(
      Torch torch, PythonPackage companion, boolean rebuilt) {
    Version installed = torch.release().orElseThrow();
    Optional<String> pin =
        companion.pin("torch").filter(version -> Version.parse(version).isPresent());
    if (pin.isPresent()) {
      Version wanted = Version.of(pin.get());
      String how = "was built for torch " + pin.get();
      if (!wanted.series().equals(installed.series())) {
        return Optional.of(new Mismatch(Severity.ERROR, how));
      }
      return wanted.compareTo(installed) == 0
          ? Optional.empty()
          : Optional.of(new Mismatch(Severity.WARNING, how));
    }
    for (String requirement : companion.requires()) {
      Matcher floor = FLOOR.matcher(requirement);
      if (floor.matches()) {
        return installed.before(Version.of(floor.group(1)))
            ? Optional.of(
                new Mismatch(Severity.ERROR, "needs torch " + floor.group(1) + " or later"))
            : Optional.empty();
      }
    }
    // A nightly's number runs ahead of the release that it was built with.
    if (rebuilt || !isRelease(torch.version()) || !isRelease(companion.version())) {
      return Optional.empty();
    }
    String how = "does not match torch " + installed.series() + ", which needs " + companion.name();
    return TorchRelease.of(installed)
        .map(release -> release.companion(companion.name()))
        .filter(series -> !series.equals(Version.of(companion.version()).series()))
        .map(series -> new Mismatch(Severity.ERROR, how + " " + series));
  }

  private static Optional<Mismatch> byBuild(Torch torch, PythonPackage companion) {
    String build = PythonPackage.localPart(companion.version());
    if (torch.backend() != Torch.Backend.ROCM) {
      return build.startsWith("rocm")
          ? Optional.of(new Mismatch(Severity.ERROR, "was built for a ROCm build of PyTorch"))
          : Optional.empty();
    }
    if (build.matches("cu[0-9]+")) {
      return Optional.of(new Mismatch(Severity.ERROR, "was built for NVIDIA GPUs (CUDA)"));
    }
    if (build.equals("cpu")) {
      return Optional.of(new Mismatch(Severity.WARNING, "was built for the CPU only"));
    }
    Optional<Version> theirs = rocmOf(build);
    Optional<Version> ours = rocmOf(PythonPackage.localPart(torch.version()));
    return theirs.isEmpty() || ours.isEmpty() || theirs.equals(ours)
        ? Optional.empty()
        : Optional.of(
            new Mismatch(
                HipSoname.differ(theirs.get(), ours.get()) ? Severity.ERROR : Severity.WARNING,
                "was built for ROCm " + theirs.get()));
  }

  private Finding describe(
      CauseContext context, Torch torch, PythonPackage companion, Mismatch mismatch) {
    String name = companion.name();
    return finding(mismatch.severity(), name + " " + companion.version() + " " + mismatch.how())
        .effect(
            mismatch.severity() == Severity.ERROR
                ? "Importing it will fail with "
                    + (name.equals("torchvision")
                        ? "\"operator torchvision::nms does not exist\"."
                        : "an undefined symbol or a missing library.")
                : "Its GPU operations may be missing or fail.")
        .pkg(name)
        .seen(name + " is " + companion.version(), companion.metadata())
        .seen("torch is " + torch.version(), torch.versionFile())
        .fix(CompanionInstall.remedy(context, torch, name));
  }

  private static boolean isRelease(String version) {
    return RELEASE.matcher(PythonPackage.publicPart(version)).matches();
  }

  private static Optional<Version> rocmOf(String build) {
    return build.startsWith("rocm")
        ? Version.parse(build.substring(4)).map(Version::series)
        : Optional.empty();
  }
}
