package rocvet.diagnosis;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import rocvet.causes.health.Card;
import rocvet.facts.CardHealth;
import rocvet.facts.CardHealth.Unread;
import rocvet.facts.Gap;
import rocvet.facts.Hardware;
import rocvet.text.Words;

/** What is not known of the cards' health, in few lines however many cards and files there are. */
final class UnreadHealth {
  private UnreadHealth() {}

  /** What several cards or files have in common. */
  private record Kind(String what, String reason, boolean decisive) {}

  static List<Gap> of(Hardware hardware) {
    Map<Kind, List<Card>> cards = new LinkedHashMap<>();
    Map<Kind, String> sources = new LinkedHashMap<>();
    for (Card card : Card.all(hardware)) {
      for (Unread unread : card.health().unread()) {
        Kind kind = new Kind("a reading", unread.reason(), unread.decisive());
        cards.computeIfAbsent(kind, _ -> new ArrayList<>()).add(card);
        sources.putIfAbsent(kind, unread.file().toString());
      }
      if (card.health().asleep()) {
        Kind kind = new Kind("the health", "it is asleep, and was not woken", false);
        cards.computeIfAbsent(kind, _ -> new ArrayList<>()).add(card);
      } else if (card.gpu().isInstinct() && card.health().unread().isEmpty()) {
        String absent = Words.and(absent(card.health()));
        if (!absent.isEmpty()) {
          Kind kind = new Kind("the " + absent, "the driver shows none", false);
          cards.computeIfAbsent(kind, _ -> new ArrayList<>()).add(card);
        }
      }
    }
    List<Gap> gaps = new ArrayList<>();
    cards.forEach(
        (kind, alike) -> {
          List<Integer> numbers =
              alike.stream().flatMap(card -> card.numbers().stream()).distinct().sorted().toList();
          String what = kind.what() + " of " + Words.gpus(numbers);
          gaps.add(new Gap(what, kind.reason(), sources.get(kind), kind.decisive(), null));
        });
    gaps.addAll(UnmeasuredSpeed.of(hardware));
    return gaps;
  }

  /** What an Instinct usually has. Other cards lack these as a rule. */
  private static List<String> absent(CardHealth health) {
    List<String> parts = new ArrayList<>();
    if (health.errors().blocks().isEmpty()) {
      parts.add("error counts");
    }
    if (health.readings().temperatures().isEmpty()) {
      parts.add("temperature");
    }
    if (health.pcie().link() == null) {
      parts.add("PCIe link");
    }
    return parts;
  }
}
