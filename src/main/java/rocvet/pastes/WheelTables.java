package rocvet.pastes;

import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import rocvet.diagnosis.Catalog;
import rocvet.facts.DeviceCode;
import rocvet.facts.Facts;
import rocvet.facts.GfxTarget;
import rocvet.facts.HipVersions;
import rocvet.facts.KernelFiles;
import rocvet.facts.PythonPackage;
import rocvet.facts.RocmStack;
import rocvet.facts.Sourced;
import rocvet.facts.TargetId;
import rocvet.facts.Torch;
import rocvet.facts.Version;
import rocvet.runtime.BuildMatch;
import rocvet.runtime.MachineMatch;
import rocvet.tables.TorchBuild;
import rocvet.tables.TorchRelease;

/**
 * Stands in for the files of a ROCm torch. The tables have the targets of PyTorch's own Linux
 * wheels; AMD's hold whatever GPUs were asked for, and others whatever their builder chose.
 */
final class WheelTables {
  private static final Path SOURCE = Path.of("rocvet's table of wheels");

  private WheelTables() {}

  /** The facts are the machine's, without its torch. */
  static RocmStack stack(PastedTorch torch, Facts machine, boolean windows) {
    String local = PythonPackage.localPart(torch.version());
    Optional<Version> rocm =
        Version.parse(local.startsWith("rocm") ? local.substring(4) : null)
            .filter(release -> release.parts().size() > 1)
            .or(() -> Version.parse(torch.toolkit()).map(HipVersions::release));
    boolean pytorchs = torch.flavour() == Torch.Flavour.PYTORCH_ORG && !windows;
    boolean bundled = pytorchs && rocm.filter(release -> !release.atLeast(7, 9)).isPresent();
    Version release = Version.of(torch.version());
    Optional<Set<GfxTarget>> table =
        bundled
            ? TorchRelease.of(release).map(TorchRelease::targets)
            : TorchBuild.of(torch.version()).filter(_ -> pytorchs).map(TorchBuild::targets);
    DeviceCode kernels = null;
    KernelFiles rocblas = null;
    if (table.isPresent()) {
      BuildMatch build =
          new BuildMatch(torch.version(), release, List.of(), rocm.orElse(null), "pytorch.org");
      kernels = code(SOURCE, served(table.get(), machine, build, Catalog.TORCH_KERNELS_MISSING));
      List<TargetId> files = served(table.get(), machine, build, Catalog.ROCBLAS_KERNELS_MISSING);
      rocblas = new KernelFiles(new KernelFiles.Folder(SOURCE, files), null, null);
    }
    if (!torch.targets().isEmpty()) {
      kernels = code(Path.of("torch.cuda.get_arch_list()"), ids(torch.targets()));
    }
    // Any other torch may load another ROCm than it was built on.
    Sourced<Version> runtime =
        rocm.filter(_ -> local.startsWith("rocm"))
            .map(version -> new Sourced<>(version, torch.line().source()))
            .orElse(null);
    return new RocmStack(runtime, bundled, Map.of(), kernels, rocblas, null, null, null, null);
  }

  /** Less the targets that a release lists and is known not to serve. */
  private static List<TargetId> served(
      Set<GfxTarget> targets, Facts machine, BuildMatch build, Catalog lack) {
    return ids(
        targets.stream()
            .filter(
                target ->
                    new MachineMatch(machine, List.of(target))
                        .rows(build).stream().noneMatch(row -> row.cause().equals(lack.id())))
            .toList());
  }

  private static List<TargetId> ids(Collection<GfxTarget> targets) {
    return targets.stream().sorted().map(target -> new TargetId(target.toString())).toList();
  }

  private static DeviceCode code(Path source, List<TargetId> targets) {
    return new DeviceCode(source, Map.of(targets, 1), false);
  }
}
