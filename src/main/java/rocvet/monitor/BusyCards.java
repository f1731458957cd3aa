package rocvet.monitor;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import rocvet.facts.CardHealth;
import rocvet.facts.CardHealth.Holder;
import rocvet.facts.Gpu;
import rocvet.facts.Hardware;
import rocvet.facts.PciAddress;
import rocvet.host.Host;
import rocvet.survey.HealthSurvey;

/** Which cards somebody is using. Partitions share a card's power and memory, so they count too. */
public final class BusyCards {
  /** A desktop at rest stays below this. */
  private static final int LEAST_LOAD_PERCENT = 10;

  /** A program that has just ended leaves its load and memory behind for a moment. */
  private static final Duration PAUSE = Duration.ofSeconds(1);

  private BusyCards() {}

  /** Why each of these is busy, if it is. */
  public static Map<PciAddress, String> among(Host host, Set<PciAddress> cards) {
    return twice(host, cards, true);
  }

  /** Likewise just after rocvet's own work on them, when only another's process tells. */
  public static Map<PciAddress, String> takenAmong(Host host, Set<PciAddress> cards) {
    return twice(host, cards, false);
  }

  private static Map<PciAddress, String> twice(Host host, Set<PciAddress> cards, boolean load) {
    Map<PciAddress, String> first = cards.isEmpty() ? Map.of() : look(host, cards, load);
    if (first.isEmpty()) {
      return first;
    }
    try {
      Thread.sleep(PAUSE);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return look(host, first.keySet(), load);
  }

  private static Map<PciAddress, String> look(Host host, Set<PciAddress> cards, boolean load) {
    Hardware hardware = MemoryHolders.read(host, HealthSurvey.take(host, _ -> {}).hardware());
    Map<PciAddress, String> busy = new HashMap<>();
    for (Gpu gpu : hardware.cards()) {
      hardware
          .health()
          .of(gpu)
          .filter(card -> cards.contains(card.pci()))
          .ifPresent(card -> why(gpu, card, load).ifPresent(why -> busy.put(card.pci(), why)));
    }
    return busy;
  }

  private static Optional<String> why(Gpu gpu, CardHealth card, boolean load) {
    List<Holder> holders = Objects.requireNonNullElse(card.holders(), List.of());
    if (holders.stream().mapToLong(Holder::bytes).sum() >= Holder.LEAST_OF_A_PROGRAM) {
      return Optional.of("it is busy: a program is using it");
    }
    if (load
        && Objects.requireNonNullElse(card.readings().busyPercent(), 0) >= LEAST_LOAD_PERCENT) {
      return Optional.of("it is busy: it is under load");
    }
    // In a container the holders may be hidden.
    return load && card.unownedBytes(gpu, 0) > 0
        ? Optional.of("it is busy: its memory is in use")
        : Optional.empty();
  }
}
