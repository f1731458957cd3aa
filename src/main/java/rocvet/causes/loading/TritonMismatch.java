package rocvet.causes.loading;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.facts.Facts;
import rocvet.facts.NativeCode;
import rocvet.facts.PythonPackage;
import rocvet.facts.PythonSetup;
import rocvet.facts.Version;
import rocvet.findings.Finding;
import rocvet.findings.Install;
import rocvet.findings.Remedy;
import rocvet.runtime.WheelChoice;

/** A Triton that is not torch's own. PyPI's has a back end for AMD too, so its name is no fault. */
final class TritonMismatch {
  private static final Pattern PIN =
      Pattern.compile("((?:pytorch[-_])?triton(?:[-_]rocm)?) *\\(? *[=~]= *([0-9][\\w.+]*).*");

  private record Pin(String name, String version) {}

  private TritonMismatch() {}

  static Optional<Finding> find(Cause cause, CauseContext context, NativeCode code) {
    NativeCode.Triton triton = code.triton();
    Pin own = torchsOwn(context.facts()).orElse(null);
    if (triton == null || own == null) {
      return Optional.empty();
    }
    String label = own.name() + " " + own.version();
    if (triton.version() == null) {
      return Optional.of(
          cause
              .warning("the files of " + label + " are gone")
              .effect("torch.compile will fail. Uninstalling another Triton deletes them.")
              .pkg(own.name())
              .seen("it is on record, and this file is not there", triton.file())
              .fix(remedy(context)));
    }
    Optional<Version> series = Version.parse(triton.version()).map(Version::series);
    // Some users choose another release, and torch copes with most of its neighbours.
    return series.equals(Version.parse(own.version()).map(Version::series))
        ? Optional.empty()
        : Optional.of(
            cause
                .note("Triton " + triton.version() + " has replaced torch's own " + label)
                .effect("torch.compile may fail. The rest of torch does not use it.")
                .pkg(own.name())
                .seen("it is " + triton.version(), triton.file())
                .fix(remedy(context)));
  }

  static Remedy remedy(CauseContext context) {
    Facts facts = context.facts();
    Pin own = torchsOwn(facts).orElse(null);
    String index = facts.torch().flatMap(WheelChoice::indexOf).orElse(null);
    if (own == null || index == null) {
      return Remedy.of(
          "Install the Triton that goes with this torch, from where torch came from, with"
              + " --force-reinstall and --no-deps.");
    }
    return PackageRemedies.replace(
        context,
        "Install the Triton that goes with this torch.",
        Install.Kind.COMPANION,
        List.of(own.name() + "==" + own.version(), "--index-url", index),
        facts.python().installed(PythonSetup.TRITONS).stream()
            .map(PythonPackage::name)
            .filter(name -> !name.equals(own.name()))
            .toList());
  }

  /** The one that torch requires, or else the ROCm build that is on record. */
  private static Optional<Pin> torchsOwn(Facts facts) {
    return facts.python().find("torch").stream()
        .flatMap(torch -> torch.requires().stream())
        .map(PIN::matcher)
        .filter(Matcher::matches)
        .map(match -> new Pin(PythonPackage.normalName(match.group(1)), match.group(2)))
        .findFirst()
        .or(
            () ->
                facts.python().installed(List.of("triton-rocm", "pytorch-triton-rocm")).stream()
                    .map(found -> new Pin(found.name(), found.version()))
                    .findFirst());
  }
}
