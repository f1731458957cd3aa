package rocvet.survey.system;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import rocvet.facts.Gap;
import rocvet.facts.Gpu;
import rocvet.facts.Hardware;
import rocvet.facts.PciAddress;
import rocvet.host.Host;
import rocvet.survey.files.Gaps;

/** Joins the PCI bus with the compute driver's topology into one list of GPUs. */
public final class HardwareReader {
  private HardwareReader() {}

  public static Hardware read(Host host, Gaps gaps) {
    return read(host, gaps, true);
  }

  /** With firmware and PCIe atomics unknown: they are half of the reads, and change no order. */
  public static Hardware readBriefly(Host host, Gaps gaps) {
    return read(host, gaps, false);
  }

  private static Hardware read(Host host, Gaps gaps, boolean whole) {
    Map<PciAddress, PciCard> cards = new LinkedHashMap<>();
    PciCard.Bus bus = PciCard.scan(host, gaps);
    bus.cards().forEach(card -> cards.put(card.address(), card));
    boolean kfd = !host.isAbsent(Hardware.NODES);
    boolean nodesKnown = true;
    List<KfdNode> nodes = List.of();
    try {
      nodes = kfd ? KfdNode.all(host, gaps) : nodes;
    } catch (IOException e) {
      gaps.decisive("the compute driver's GPUs", e, Hardware.NODES);
      nodesKnown = false;
    }

    Map<Integer, PciCard> owners = new HashMap<>();
    List<KfdNode> unplaced = new ArrayList<>();
    for (KfdNode node : nodes) {
      if (node.kind() == KfdNode.Kind.GPU || node.kind() == KfdNode.Kind.DAMAGED) {
        cardOf(host, node, cards)
            .ifPresentOrElse(card -> owners.put(node.index(), card), () -> unplaced.add(node));
      }
    }
    // One node that does not say where it is, and one card that lacks a node, belong together.
    List<PciCard> spare =
        cards.values().stream()
            .filter(card -> "amdgpu".equals(card.driver()) && !owners.containsValue(card))
            .toList();
    if (unplaced.size() == 1 && spare.size() == 1) {
      owners.put(unplaced.removeFirst().index(), spare.getFirst());
    }

    List<Integer> cpuNodes = indexes(nodes, KfdNode.Kind.CPU);
    GpuReader reader = new GpuReader(host, gaps, cpuNodes, whole);
    List<Gpu> gpus = new ArrayList<>();
    for (KfdNode node : nodes) {
      PciCard card = owners.get(node.index());
      if (card != null || node.kind() == KfdNode.Kind.GPU) {
        boolean shared = card != null && Collections.frequency(owners.values(), card) > 1;
        gpus.add(reader.read(card, node, shared));
      } else if (node.kind() == KfdNode.Kind.DAMAGED) {
        gaps.add(
            Gap.decisive(
                "the order of the GPUs", "a KFD node does not say which GPU it is", node.folder()));
        nodesKnown = false;
      }
    }
    for (PciCard card : cards.values()) {
      if (!owners.containsValue(card)) {
        gpus.add(reader.read(card, null, false));
      }
    }
    return new Hardware(
        List.copyOf(gpus),
        cpuNodes,
        indexes(nodes, KfdNode.Kind.WITHHELD),
        kfd,
        bus.whole(),
        nodesKnown,
        bus.nvidia());
  }

  /** By its render node; later partitions hang off a platform device, and go by their address. */
  private static Optional<PciCard> cardOf(Host host, KfdNode node, Map<PciAddress, PciCard> cards) {
    Optional<PciAddress> byRender =
        node.renderMinor()
            .flatMap(
                minor -> host.linkTarget(Path.of("/sys/class/drm/renderD" + minor + "/device")))
            .flatMap(target -> PciAddress.parse(String.valueOf(target.getFileName())));
    return byRender
        .map(cards::get)
        .or(() -> node.location().map(cards::get))
        .or(() -> node.location().map(address -> cards.get(address.withFunction(0))));
  }

  private static List<Integer> indexes(List<KfdNode> nodes, KfdNode.Kind kind) {
    return nodes.stream().filter(node -> node.kind() == kind).map(KfdNode::index).toList();
  }
}
