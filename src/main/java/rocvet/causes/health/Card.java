package rocvet.causes.health;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import rocvet.facts.CardHealth;
import rocvet.facts.Gpu;
import rocvet.facts.Hardware;
import rocvet.facts.PciAddress;
import rocvet.text.Words;

/**
 * A card whose health was read. It is judged once, however it is partitioned.
 *
 * @param gpu the card, or its first partition
 * @param numbers the places of it, or of all its partitions, in the machine's list
 */
public record Card(Gpu gpu, List<Integer> numbers, CardHealth health) {

  public static List<Card> all(Hardware hardware) {
    List<Card> cards = new ArrayList<>();
    for (Gpu gpu : hardware.cards()) {
      CardHealth health = hardware.health().of(gpu).orElse(null);
      if (health != null) {
        cards.add(new Card(gpu, hardware.numbersOf(gpu), health));
      }
    }
    return cards;
  }

  /** Tools number GPUs in several ways, so the address stands beside the number. */
  static String name(List<Integer> numbers, PciAddress pci) {
    return numbers.size() == 1
        ? Words.gpus(numbers) + " (" + pci + ")"
        : "card " + pci + " (" + Words.gpus(numbers) + ")";
  }

  Path file(String name) {
    return health.pci().folder().resolve(name);
  }

  /** The bytes of its own memory; 0 if that is not known. */
  long vram() {
    return Objects.requireNonNullElse(gpu.memory().vram(), 0L);
  }

  @Override
  public String toString() {
    return name(numbers, health.pci());
  }
}
