package rocvet.commands.fleet;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Hardware;
import rocvet.facts.Health.Basis;
import rocvet.facts.Health.Expected;

/** Counts the nodes' cards. A card that has left the bus shows only against its node's peers. */
final class CardCensus {
  /** For each kind of node, how many nodes have each number of cards, from the most cards down. */
  private final Map<Peers, SortedMap<Integer, Integer>> nodesByCards = new HashMap<>();

  /**
   * One server may be sold with several kinds of GPU, each in another number.
   *
   * @param server null for the nodes of every model
   */
  private record Peers(@Nullable String server, String targets) {}

  /** What the census asks of a node; no cards, if they are not known. */
  record Entry(@Nullable String server, String targets, int cards) {
    static Entry of(Hardware hardware) {
      String targets =
          hardware.gpus().stream()
              .map(gpu -> gpu.target().map(Object::toString).orElse(gpu.name()))
              .distinct()
              .sorted()
              .collect(Collectors.joining(" "));
      return new Entry(
          hardware.health().server(), targets, hardware.cardsKnown() ? hardware.cards().size() : 0);
    }
  }

  void add(Entry entry, int nodes) {
    if (entry.cards() > 0) {
      count(new Peers(null, entry.targets()), entry.cards(), nodes);
      if (entry.server() != null) {
        count(new Peers(entry.server(), entry.targets()), entry.cards(), nodes);
      }
    }
  }

  /** The number of cards that most of a node's peers reach, if the node has fewer. */
  Optional<Expected> shortOf(Entry entry) {
    SortedMap<Integer, Integer> peers =
        nodesByCards.get(new Peers(entry.server(), entry.targets()));
    if (peers == null || entry.cards() == 0) {
      return Optional.empty();
    }
    int all = peers.values().stream().mapToInt(Integer::intValue).sum();
    int reaching = 0;
    for (Map.Entry<Integer, Integer> each : peers.headMap(entry.cards()).entrySet()) {
      reaching += each.getValue();
      if (reaching * 2 > all) {
        return Optional.of(
            new Expected(
                each.getKey(), entry.server() == null ? Basis.SAME_GPUS : Basis.SAME_MODEL));
      }
    }
    return Optional.empty();
  }

  private void count(Peers peers, int cards, int nodes) {
    nodesByCards
        .computeIfAbsent(peers, _ -> new TreeMap<>(Comparator.reverseOrder()))
        .merge(cards, nodes, Integer::sum);
  }
}
