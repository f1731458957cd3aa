package rocvet.facts;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * The machine's AMD GPUs.
 *
 * @param gpus in KFD node order, then the cards that have no node; a GPU's number is its place here
 * @param cpuNodes KFD nodes with no GPU, which count in the numbering of per-node overrides
 * @param withheldNodes KFD nodes that a device cgroup keeps from this process
 * @param kfd whether the compute driver has a topology at all
 * @param cardsKnown whether the list of GPUs can be trusted to be whole
 * @param nodesKnown whether every KFD node was read and matched with its card
 */
public record Hardware(
    List<Gpu> gpus,
    List<Integer> cpuNodes,
    List<Integer> withheldNodes,
    boolean kfd,
    boolean cardsKnown,
    boolean nodesKnown,
    boolean nvidia,
    Health health) {

  public static final Hardware UNKNOWN =
      new Hardware(List.of(), List.of(), List.of(), false, false, false, false);

  public static final Path NODES = Path.of("/sys/class/kfd/kfd/topology/nodes");

  /** A node of which only the number of GPUs is known. */
  public static Hardware ofUnnamedGpus(int count) {
    List<Gpu> gpus = Collections.nCopies(count, Gpu.assumed(new TargetId("GPU")));
    return new Hardware(gpus, List.of(), List.of(), true, true, true, false);
  }

  /** With nothing known of their health. */
  public Hardware(
      List<Gpu> gpus,
      List<Integer> cpuNodes,
      List<Integer> withheldNodes,
      boolean kfd,
      boolean cardsKnown,
      boolean nodesKnown,
      boolean nvidia) {
    this(gpus, cpuNodes, withheldNodes, kfd, cardsKnown, nodesKnown, nvidia, Health.UNKNOWN);
  }

  public Hardware with(Health other) {
    return new Hardware(gpus, cpuNodes, withheldNodes, kfd, cardsKnown, nodesKnown, nvidia, other);
  }

  /** Without the cards' health, their speed and their memory in use. */
  public Hardware withoutReadings() {
    return withEach(Gpu::withoutMemoryInUse)
        .with(health.nodeAlone() ? Health.UNKNOWN.ofNodeAlone() : Health.UNKNOWN);
  }

  /** As if no GPU had a unique id. */
  public Hardware withoutIds() {
    return withEach(Gpu::withoutId);
  }

  private Hardware withEach(UnaryOperator<Gpu> change) {
    List<Gpu> all = gpus.stream().map(change).toList();
    return new Hardware(all, cpuNodes, withheldNodes, kfd, cardsKnown, nodesKnown, nvidia, health);
  }

  /** Each card once: its only GPU, or its first partition. */
  public List<Gpu> cards() {
    List<Gpu> cards = new ArrayList<>();
    Set<PciAddress> seen = new HashSet<>();
    for (Gpu gpu : gpus) {
      if (gpu.pci() == null || seen.add(gpu.pci())) {
        cards.add(gpu);
      }
    }
    return cards;
  }

  /** The places in the list of a card, or of all its partitions. */
  public List<Integer> numbersOf(Gpu card) {
    List<Integer> numbers = new ArrayList<>();
    for (int number = 0; number < gpus.size(); number++) {
      Gpu gpu = gpus.get(number);
      if (card.pci() == null ? card.equals(gpu) : card.pci().equals(gpu.pci())) {
        numbers.add(number);
      }
    }
    return numbers;
  }

  /** How many there are of each GPU, by its name and target. */
  public Map<String, Integer> models() {
    Map<String, Integer> models = new LinkedHashMap<>();
    gpus.forEach(gpu -> models.merge(gpu.model(), 1, Integer::sum));
    return models;
  }
}
