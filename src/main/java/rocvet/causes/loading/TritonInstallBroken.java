package rocvet.causes.loading;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.facts.Facts;
import rocvet.facts.NativeCode;
import rocvet.facts.PythonPackage;
import rocvet.facts.PythonSetup;
import rocvet.facts.Version;
import rocvet.findings.Finding;
import rocvet.findings.Install;
import rocvet.findings.Remedy;
import rocvet.runtime.WheelChoice;
import rocvet.text.Shell;
import rocvet.text.Words;

/** A Triton that is not torch's own. PyPI's has a back end for AMD too, so its name is no fault. */
public final class TritonInstallBroken implements Cause {
  private static final Pattern PIN =
      Pattern.compile("((?:pytorch[-_])?triton(?:[-_]rocm)?) *\\(? *[=~]= *([0-9][\\w.+]*).*");

  private record Pin(String name, String version) {}

  @Override
  public Outcome judge(CauseContext context) {
    NativeCode code = context.facts().python().nativeCode();
    NativeCode.Triton triton = code == null ? null : code.triton();
    Optional<Finding> found =
        triton == null
            ? Optional.empty()
            : mixed(context, triton).or(() -> notTorchsOwn(context, triton));
    return LoadingCause.outcome(
        context,
        found.stream().toList(),
        triton == null
            ? "Triton is not installed with a ROCm PyTorch"
            : "Triton's files are correct");
  }

  private Optional<Finding> mixed(CauseContext context, NativeCode.Triton triton) {
    if (triton.strays().isEmpty()) {
      return Optional.empty();
    }
    Finding.Builder finding =
        warning("files of two different Triton packages are mixed")
            .effect("import triton and torch.compile will fail.")
            .pkg("triton");
    triton
        .strays()
        .forEach(stray -> finding.seenAbout("this folder is from another Triton", stray));
    String removal =
        triton.strays().stream().map(Shell::quote).collect(Collectors.joining(" ", "rm -r ", ""));
    if (!PackageRemedies.canChange(context.facts())) {
      return Optional.of(
          finding.fix(Remedy.of("Ask the owner of this environment to remove them.", removal)));
    }
    return Optional.of(
        finding.fix(
            installed(context.facts()).size() > 1
                ? remedy(context)
                : Remedy.of("Remove the files of the other Triton.", removal)));
  }

  private Optional<Finding> notTorchsOwn(CauseContext context, NativeCode.Triton triton) {
    Pin own = torchsOwn(context.facts()).orElse(null);
    if (own == null) {
      return Optional.empty();
    }
    String label = own.name() + " " + own.version();
    if (triton.version() == null) {
      return Optional.of(
          warning("the files of " + label + " are gone")
              .effect("torch.compile will fail. Uninstalling another Triton deletes them.")
              .pkg(own.name())
              .seenAbout("it is listed as installed, but this file is missing", triton.file())
              .fix(remedy(context)));
    }
    Optional<Version> series = Version.parse(triton.version()).map(Version::series);
    boolean replaced = !series.equals(Version.parse(own.version()).map(Version::series));
    List<String> all = installed(context.facts());
    if (!replaced && all.size() < 2) {
      return Optional.empty();
    }
    // Some users choose another release, and torch copes with most of its neighbours.
    return Optional.of(
        note(replaced
                ? "Triton " + triton.version() + " has replaced PyTorch's own " + label
                : Words.and(all) + " are installed in the same folder")
            .effect("torch.compile may fail. The rest of PyTorch does not use Triton.")
            .pkg(own.name())
            .seen("it is " + triton.version(), triton.file())
            .fix(remedy(context)));
  }

  private static List<String> installed(Facts facts) {
    return facts.python().packages().keySet().stream()
        .filter(name -> PythonSetup.TRITONS.contains(name.replaceFirst("-(?:xpu|cpu)$", "")))
        .toList();
  }

  static Remedy remedy(CauseContext context) {
    Facts facts = context.facts();
    Pin own = torchsOwn(facts).orElse(null);
    String index = facts.torch().flatMap(WheelChoice::indexOf).orElse(null);
    if (own == null || index == null) {
      return Remedy.of(
          "Install the Triton that matches this PyTorch, from where PyTorch came from, with"
              + " --force-reinstall and --no-deps.");
    }
    return PackageRemedies.replace(
        context,
        "Install the Triton that matches this PyTorch.",
        Install.Kind.COMPANION,
        List.of(own.name() + "==" + own.version(), "--index-url", index),
        installed(facts).stream().filter(name -> !name.equals(own.name())).toList());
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
