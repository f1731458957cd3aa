package rocvet.pastes;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import rocvet.facts.GfxTarget;
import rocvet.pastes.GpuSighting.Witness;

/** Makes one list of the GPUs that a text tells of in several places. */
final class PastedGpus {
  /** The two compute units in a desktop Ryzen, which nobody chooses over a card. */
  private static final GfxTarget DESKTOP_IGPU = GfxTarget.of("gfx1036");

  private PastedGpus() {}

  /**
   * torch's device is first. Where that is not known, the cards are taken to come before an iGPU.
   */
  static List<GpuSighting> in(PastedText text) {
    List<GpuSighting> kernel = GpuListReader.ofKernel(text);
    List<GpuSighting> runtime = GpuListReader.ofRuntime(text);
    List<GpuSighting> prose = believable(GpuMentionReader.inProse(text));
    List<GpuSighting> listed =
        new ArrayList<>(
            runtime.isEmpty()
                ? kernel
                : runtime.stream().map(gpu -> completed(gpu, kernel)).toList());
    listed.sort(Comparator.comparing(GpuSighting::isIntegrated));
    GpuSighting device = GpuMentionReader.torchsDevice(text).orElse(null);
    if (device == null) {
      return listed.stream().anyMatch(gpu -> gpu.target().isPresent()) || prose.isEmpty()
          ? List.copyOf(listed)
          : prose;
    }
    Optional<GpuSighting> same =
        listed.stream()
            .filter(device::mayBe)
            .findFirst()
            .or(() -> onlyOneFor(device, listed, text));
    same.ifPresent(listed::remove);
    GpuSighting first =
        same.or(() -> prose.stream().filter(device::mayBe).findFirst())
            .or(() -> onlyOneFor(device, prose, text))
            .map(device::completedBy)
            .orElse(device);
    if (listed.isEmpty() && first.target().equals(Optional.of(DESKTOP_IGPU))) {
      prose.stream().filter(gpu -> gpu.real() != null && !gpu.isIntegrated()).forEach(listed::add);
    }
    return Stream.concat(Stream.of(first), listed.stream()).toList();
  }

  private static GpuSighting completed(GpuSighting gpu, List<GpuSighting> others) {
    return others.stream().filter(gpu::mayBe).findFirst().map(gpu::completedBy).orElse(gpu);
  }

  /** A device whose name and target tell nothing, on a machine with one GPU, is that GPU. */
  private static Optional<GpuSighting> onlyOneFor(
      GpuSighting device, List<GpuSighting> gpus, PastedText text) {
    GfxTarget shown = device.shown();
    boolean mayPose =
        shown == null
            || text.mentioning("hsa_override").anyMatch(line -> line.mentions(shown.dotted()));
    return device.real() == null && mayPose && gpus.size() == 1
        ? Optional.of(gpus.getFirst())
        : Optional.empty();
  }

  /**
   * People compare cards, so only one is taken: their own before others, and a card before an iGPU.
   * If several are left, no more is known than that the GPU is AMD's.
   */
  private static List<GpuSighting> believable(List<GpuSighting> all) {
    Comparator<GpuSighting> order =
        Comparator.comparing((GpuSighting gpu) -> gpu.real() == null)
            .thenComparing(GpuSighting::witness)
            .thenComparing(GpuSighting::isIntegrated);
    GpuSighting best = all.stream().min(order).orElse(null);
    if (best == null) {
      return List.of();
    }
    boolean rivalled =
        all.stream()
            .anyMatch(gpu -> order.compare(gpu, best) == 0 && !gpu.target().equals(best.target()));
    Witness witness = best.witness();
    return List.of(
        rivalled ? new GpuSighting(witness, best.line(), GpuSighting.UNNAMED, null, null) : best);
  }
}
