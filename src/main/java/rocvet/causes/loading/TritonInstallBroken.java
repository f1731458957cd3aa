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
        triton == null ? "there is no Triton beside a ROCm torch" : "Triton's files are in order");
  }

  private Optional<Finding> mixed(CauseContext context, NativeCode.Triton triton) {
    if (triton.strays().isEmpty()) {
      return Optional.empty();
    }
    Finding.Builder finding =
        warning("Triton's folder holds parts of another Triton")
            .effect("import triton will fail, and torch.compile with it.")
            .pkg("triton");
    triton.strays().forEach(stray -> finding.seenAbout("this back end is not its own", stray));
    String removal =
        triton.strays().stream().map(Shell::quote).collect(Collectors.joining(" ", "rm -r ", ""));
    if (!PackageRemedies.canChange(context.facts())) {
      return Optional.of(
          finding.fix(Remedy.of("Have the owner of this environment remove them.", removal)));
    }
    return Optional.of(
        finding.fix(
            installed(context.facts()).size() > 1
                ? remedy(context)
                : Remedy.of("Remove what the other one left behind.", removal)));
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
              .seenAbout("it is on record, and this file is not there", triton.file())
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
                ? "Triton " + triton.version() + " has replaced torch's own " + label
                : Words.and(all) + " have written to the same folder")
            .effect("torch.compile may fail. The rest of torch does not use it.")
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
          "Install the Triton that goes with this torch, from where torch came from, with"
              + " --force-reinstall and --no-deps.");
    }
    return PackageRemedies.replace(
        context,
        "Install the Triton that goes with this torch.",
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
