package rocvet.runtime;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rocvet.facts.GfxTarget;
import rocvet.facts.PythonPackage;
import rocvet.facts.PythonSetup;
import rocvet.facts.Torch;
import rocvet.tables.Chip;
import rocvet.tables.TorchBuild;

/**
 * What to ask of which index to get one build, and what must then go. The printed commands are
 * rendered from this.
 *
 * @param pins torch first, then those of its companions that are installed now
 * @param unavailable installed companions that the index lacks, and that cannot load with this
 *     torch
 * @param stale installed packages of another build that the installer would leave behind
 * @param sharing packages of the new build that have files in common with stale ones, and lose them
 *     when those are removed
 */
public record InstallPlan(
    String index,
    List<Pin> pins,
    List<String> unavailable,
    List<String> stale,
    List<String> sharing) {
  private static final Pattern OF_ONE_RELEASE =
      Pattern.compile("rocm-sdk-(device|libraries)-.+|amd-torch(vision)?-device-.+");

  /** For an environment that has these packages. */
  public static InstallPlan of(WheelFit.Build fit, PythonSetup python) {
    return of(
        fit,
        python,
        python.installed(PythonSetup.COMPANIONS).stream().map(PythonPackage::name).toList());
  }

  /** Likewise with these companions, whether or not they are installed. */
  public static InstallPlan of(WheelFit.Build fit, PythonSetup python, List<String> companions) {
    TorchBuild build = fit.build();
    List<GfxTarget> devices = build.layout() == TorchBuild.Layout.AMD ? fit.served() : List.of();
    List<Pin> pins = new ArrayList<>(List.of(Pin.forDevices("torch", devices, build.torch())));
    List<String> unavailable = new ArrayList<>();
    for (String companion : companions) {
      String version = build.versions().get(companion);
      if (version == null) {
        unavailable.add(companion);
      } else {
        pins.add(Pin.forDevices(companion, devices, version));
      }
    }
    List<String> stale =
        python.installed(PythonSetup.TRITONS).stream()
            .map(PythonPackage::name)
            .filter(name -> !name.equals(build.triton()))
            .toList();
    List<String> sharing = stale.isEmpty() ? List.of() : List.of(build.triton());
    InstallPlan plan =
        new InstallPlan(build.index(), List.copyOf(pins), List.copyOf(unavailable), stale, sharing);
    return build.layout() == TorchBuild.Layout.BUNDLED ? plan : plan.inStep(devices, python);
  }

  /** For an installed torch that takes its ROCm from AMD's packages, and lacks some of them. */
  public static InstallPlan completing(
      Torch torch, String index, List<GfxTarget> targets, PythonSetup python) {
    List<GfxTarget> devices = torch.isAmds() ? targets : List.of();
    List<Pin> pins = new ArrayList<>(List.of(Pin.forDevices("torch", devices, torch.version())));
    String local = PythonPackage.localPart(torch.version());
    python
        .find("torchvision")
        .filter(vision -> PythonPackage.localPart(vision.version()).equals(local))
        .ifPresent(vision -> pins.add(Pin.forDevices(vision.name(), devices, vision.version())));
    return new InstallPlan(index, List.copyOf(pins), List.of(), List.of(), List.of())
        .inStep(devices, python);
  }

  /** These options, then the pins and their index, as pip takes them. */
  public List<String> arguments(List<String> options) {
    return Stream.of(options, requirements(), List.of("--index-url", index))
        .flatMap(List::stream)
        .toList();
  }

  public List<String> requirements() {
    return pins.stream().map(Pin::toString).toList();
  }

  /** The installed packages that must go. */
  public List<String> removed() {
    return Stream.concat(unavailable.stream(), stale.stream()).toList();
  }

  /** The packages that a build requires and only its index has, which a lock file must name. */
  public static List<String> brought(WheelFit.Build fit, boolean withVision) {
    TorchBuild build = fit.build();
    List<String> names = new ArrayList<>(List.of(build.triton()));
    if (build.layout() != TorchBuild.Layout.BUNDLED) {
      names.addAll(List.of("rocm", "rocm-sdk-core", "rocm-sdk-libraries"));
    }
    if (build.layout() == TorchBuild.Layout.SPLIT) {
      TorchBuild.ALL.stream()
          .filter(amds -> amds.layout() == TorchBuild.Layout.AMD)
          .flatMap(amds -> amds.targets().stream())
          .sorted()
          .forEach(gfx -> names.add("rocm-sdk-device-" + gfx));
    }
    for (GfxTarget gfx :
        build.layout() == TorchBuild.Layout.AMD ? fit.served() : List.<GfxTarget>of()) {
      names.addAll(List.of("rocm-sdk-device-" + gfx, "amd-torch-device-" + gfx));
      familyPackage(gfx).ifPresent(names::add);
      if (withVision) {
        names.add("amd-torchvision-device-" + gfx);
      }
    }
    return names.stream().distinct().toList();
  }

  /** The package of AMD's that has AOTriton's images for a target, unless the target's own has. */
  public static Optional<String> familyPackage(GfxTarget target) {
    // A chip that is newer than the table shares the package of the first in its line.
    return Chip.of(target)
        .or(() -> Chip.of(new GfxTarget(target.major(), target.minor(), 0)))
        .map(Chip::imageFamily)
        .map(family -> "amd-torch-device-" + family);
  }

  /**
   * Also brings AMD's packages that nothing requires to torch's release, or removes them.
   *
   * @param devices empty for one of PyTorch's split wheels, which requires every GPU's package
   */
  private InstallPlan inStep(List<GfxTarget> devices, PythonSetup python) {
    String local = PythonPackage.localPart(pins.getFirst().version());
    String rocm = local.replaceFirst("^rocm", "");
    List<Pin> allPins = new ArrayList<>(pins);
    if (python.find("rocm-sdk-devel").isPresent()) {
      allPins.add(new Pin("rocm", List.of("devel"), devices.isEmpty() ? rocm + ".*" : rocm));
    }
    Set<String> replaced = new HashSet<>();
    for (GfxTarget target : devices) {
      Stream.of("rocm-sdk", "amd-torch", "amd-torchvision")
          .forEach(start -> replaced.add(start + "-device-" + target));
      familyPackage(target).ifPresent(replaced::add);
    }
    List<String> old =
        python.packages().values().stream()
            .filter(found -> OF_ONE_RELEASE.matcher(found.name()).matches())
            .filter(found -> !replaced.contains(found.name()))
            .filter(found -> !(devices.isEmpty() && found.name().startsWith("rocm-sdk-device-")))
            .filter(
                found ->
                    found.name().startsWith("amd-torch-")
                        ? !found.version().equals(pins.getFirst().version())
                        : !found.version().equals(rocm) && !found.version().endsWith("+" + local))
            .map(PythonPackage::name)
            .toList();
    // Up to ROCm 7.14.0, one package had the images that two families have now.
    Stream<String> families =
        old.contains("amd-torch-device-gfx11")
            ? devices.stream().flatMap(target -> familyPackage(target).stream()).distinct()
            : Stream.empty();
    return new InstallPlan(
        index,
        List.copyOf(allPins),
        unavailable,
        Stream.concat(stale.stream(), old.stream()).toList(),
        Stream.concat(sharing.stream(), families).toList());
  }
}
