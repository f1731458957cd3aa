package rocvet.facts;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How the cards are doing, and what they are held against.
 *
 * @param cards those that amdgpu drives, each once however it is partitioned
 * @param server DMI's product name; null in a virtual machine, and where it names no model
 * @param nodeAlone whether Python and the variables were left out on purpose
 * @param idle whether the user says that nothing should be running
 * @param expected null if nobody says how many cards there should be
 * @param speed null unless it was asked for
 */
public record Health(
    List<CardHealth> cards,
    @Nullable String server,
    boolean nodeAlone,
    boolean idle,
    @Nullable Expected expected,
    @Nullable Speed speed) {

  public static final Health UNKNOWN = new Health(List.of(), null, false, false, null, null);

  /** How many cards there should be on the bus. */
  public record Expected(int cards, Basis basis) {}

  /** Who says so. */
  public enum Basis {
    USER,
    /** Most nodes of the fleet that have this server model. */
    SAME_MODEL,
    /** Most nodes of the fleet that have such GPUs, whose servers may have more slots. */
    SAME_GPUS
  }

  public Optional<CardHealth> of(Gpu gpu) {
    return cards.stream().filter(card -> card.pci().equals(gpu.pci())).findFirst();
  }

  public Health ofNodeAlone() {
    return new Health(cards, server, true, idle, expected, speed);
  }

  public Health whileIdle() {
    return new Health(cards, server, nodeAlone, true, expected, speed);
  }

  public Health expecting(Expected count) {
    return new Health(cards, server, nodeAlone, idle, count, speed);
  }

  public Health with(List<CardHealth> others) {
    return new Health(others, server, nodeAlone, idle, expected, speed);
  }

  public Health with(Speed measured) {
    return new Health(cards, server, nodeAlone, idle, expected, measured);
  }
}
