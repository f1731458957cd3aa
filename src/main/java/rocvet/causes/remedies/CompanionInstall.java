package rocvet.causes.remedies;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import rocvet.causes.CauseContext;
import rocvet.facts.Facts;
import rocvet.facts.GfxTarget;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.PythonPackage;
import rocvet.facts.Torch;
import rocvet.facts.Version;
import rocvet.findings.Install;
import rocvet.findings.Remedy;
import rocvet.runtime.Pin;
import rocvet.runtime.WheelChoice;
import rocvet.tables.Chip;
import rocvet.tables.TorchBuild;
import rocvet.tables.TorchRelease;
import rocvet.text.Shell;

/** The command that installs the torchvision or torchaudio that goes with the installed torch. */
public final class CompanionInstall {
  private CompanionInstall() {}

  public static Remedy remedy(CauseContext context, Torch torch, String name) {
    Facts facts = context.facts();
    boolean forNvidia = torch.backend() == Torch.Backend.CUDA && facts.hardware().nvidia();
    if (torch.backend() != Torch.Backend.ROCM && context.hasGpu() && !forNvidia) {
      // The one that goes with this torch would be as useless on an AMD GPU as this torch is.
      Remedy both = Reinstall.forGpus(context);
      return both.withText("Replace PyTorch and " + name + " together. " + both.text());
    }
    Optional<Version> release = torch.release();
    Optional<Version> series =
        release.flatMap(TorchRelease::of).map(known -> known.companion(name));
    PythonEnvironment environment = facts.python().environment();
    if (environment != null && environment.conda() != null && !torch.condaPackages().isEmpty()) {
      return Remedy.of(
          "Let conda install the version that matches this PyTorch.",
          environment.conda()
              + " install -y --force-reinstall -p "
              + Shell.quote(environment.prefix())
              + " "
              + Shell.quote(name + series.map(version -> "=" + version).orElse("")));
    }
    Optional<String> index = WheelChoice.indexOf(torch);
    String local = PythonPackage.localPart(torch.version());
    if (torch.flavour() == Torch.Flavour.RADEON && series.isPresent()) {
      return fromRadeon(context, local, name + "==" + series.get() + ".*");
    }
    if (index.isEmpty()) {
      return Remedy.of(
          "Install "
              + name
              + series.map(version -> " " + version).orElse("")
              + (local.startsWith("rocm") && torch.isAmds()
                  ? ", in a version that ends in +" + local + ","
                  : "")
              + " from the same place as this PyTorch, or build it yourself for this PyTorch.");
    }
    return fromIndex(context, torch, name, index.get());
  }

  private static Remedy fromIndex(CauseContext context, Torch torch, String name, String index) {
    Optional<String> version = exactVersion(torch, name);
    if (version.isEmpty()) {
      return Remedy.of(
          "rocvet knows of no "
              + name
              + " for torch "
              + torch.version()
              + ". If "
              + index
              + " has one of that release whose version ends in +"
              + PythonPackage.localPart(torch.version())
              + ", install it by its full version, with --no-deps. If not, remove "
              + name
              + ".");
    }
    // AMD's torchvision keeps its kernels in packages that only its extras bring.
    List<String> arguments = new ArrayList<>();
    if (name.equals("torchvision") && torch.flavour() == Torch.Flavour.THEROCK_MULTI_ARCH) {
      List<GfxTarget> published =
          context.wantedTargets().stream()
              .filter(target -> Chip.of(target).map(Chip::inTheRock).orElse(true))
              .toList();
      arguments.add(Pin.forDevices(name, published, version.get()).toString());
      arguments.add("torch==" + torch.version());
    } else {
      arguments.addAll(List.of("--force-reinstall", "--no-deps", name + "==" + version.get()));
    }
    arguments.addAll(List.of("--index-url", index));
    return from(context, "the same index", arguments);
  }

  /** PyTorch gives its CPU and CUDA builds the same numbers as its ROCm ones, and AMD does not. */
  private static Optional<String> exactVersion(Torch torch, String name) {
    if (torch.backend() == Torch.Backend.ROCM) {
      return TorchBuild.of(torch.version()).map(build -> build.versions().get(name));
    }
    return TorchBuild.ALL.stream()
        .filter(build -> build.layout() != TorchBuild.Layout.AMD)
        .filter(
            build -> build.release().toString().equals(PythonPackage.publicPart(torch.version())))
        .flatMap(build -> Stream.ofNullable(build.versions().get(name)))
        .findFirst()
        .map(
            version ->
                PythonPackage.publicPart(version) + "+" + PythonPackage.localPart(torch.version()));
  }

  /** Each version there ends in a commit of its own, but a folder has only one ROCm's builds. */
  private static Remedy fromRadeon(CauseContext context, String local, String requirement) {
    Version rocm = Version.of(local.substring("rocm".length()));
    String folder =
        "https://repo.radeon.com/rocm/manylinux/rocm-rel-"
            + (rocm.part(2) == 0 ? rocm.series() : rocm)
            + "/";
    return from(
        context,
        "AMD's folder for its ROCm",
        List.of(
            "--force-reinstall", "--no-deps", "--no-index", "--find-links", folder, requirement));
  }

  private static Remedy from(CauseContext context, String source, List<String> arguments) {
    String text = "Install the version that matches this PyTorch, from " + source + ".";
    return Reinstall.adding(context, text, new Install(Install.Kind.COMPANION, arguments), "");
  }
}
