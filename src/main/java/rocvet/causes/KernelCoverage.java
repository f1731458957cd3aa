package rocvet.causes;

import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Facts;
import rocvet.facts.GfxTarget;
import rocvet.facts.KernelFiles;
import rocvet.facts.RocmStack;
import rocvet.runtime.CodeMatch;
import rocvet.runtime.Device;
import rocvet.tables.Chip;

/** Whether the installed torch has code for a GPU that is run as some target. */
public final class KernelCoverage {
  private final Facts facts;
  private final GfxTarget target;
  private final CodeMatch match;

  public KernelCoverage(Facts facts, Device device, GfxTarget target) {
    this.facts = facts;
    this.target = target;
    match = new CodeMatch(facts, device, target);
  }

  /** For the target that the GPU runs as now; empty if that, or torch's code, is not known. */
  public static Optional<KernelCoverage> now(Facts facts, Device device) {
    return facts
        .kernels()
        .flatMap(_ -> device.target())
        .map(target -> new KernelCoverage(facts, device, target));
  }

  /** Where a library will look for its kernels; empty if that is not known. */
  public static Optional<KernelFiles.Folder> folder(
      Facts facts, Function<RocmStack, @Nullable KernelFiles> library) {
    return facts.stack().map(library).flatMap(files -> files.under(facts.variables()));
  }

  /** Whether torch is known to have kernels for it. */
  public boolean inTorch() {
    return facts.kernels().filter(code -> match.usableUnits(code) > 0).isPresent();
  }

  /** Whether rocBLAS has files for it, or is not known to lack them. */
  public boolean inRocblas() {
    return folder(facts, RocmStack::rocblas).map(this::rocblasFinds).orElse(true);
  }

  /** Whether the runtime knows the target, and both torch and rocBLAS have it. */
  public boolean isWhole() {
    return !Chip.isTooNewFor(target, facts.runtime()) && inTorch() && inRocblas();
  }

  /** Whether a folder of Tensile files has the target or its generic family. */
  public boolean isIn(KernelFiles.Folder folder) {
    Optional<String> family = Chip.of(target).map(Chip::family);
    return folder.targets().stream()
        .anyMatch(
            id ->
                id.processor().equals(target.toString())
                    || family.equals(Optional.of(id.processor())));
  }

  private boolean rocblasFinds(KernelFiles.Folder folder) {
    // Debian patches rocBLAS to take the files of the first chip of the family.
    String family = Chip.of(target).map(Chip::family).orElse("");
    String first =
        Map.of("gfx9-generic", "gfx900", "gfx10-1-generic", "gfx1010", "gfx10-3-generic", "gfx1030")
            .get(family);
    boolean debian = folder.path().toString().contains("-linux-gnu/");
    boolean mapped = debian && first != null && !target.equals(GfxTarget.of("gfx906"));
    return isIn(folder)
        || (mapped && folder.targets().stream().anyMatch(id -> id.processor().equals(first)));
  }
}
