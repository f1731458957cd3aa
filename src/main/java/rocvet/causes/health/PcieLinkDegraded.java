package rocvet.causes.health;

import java.util.Objects;
import java.util.Optional;
import rocvet.facts.CardHealth.Link;
import rocvet.facts.CardHealth.Pcie;
import rocvet.facts.Health;
import rocvet.facts.PciAddress;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;

/**
 * An Instinct keeps its whole link at all times. A Radeon narrows and slows it to save power, and
 * often sits in a slot with fewer lanes than its port states, so it gets a note, and only under
 * load.
 */
public final class PcieLinkDegraded extends CardCause {
  private static final int LEAST_LOAD_PERCENT = 50;

  @Override
  Optional<Finding> judge(Card card, Health health) {
    Pcie pcie = card.health().pcie();
    Link link = pcie.link();
    Link best = pcie.best();
    boolean instinct = card.gpu().isInstinct();
    int busy = Objects.requireNonNullElse(card.health().readings().busyPercent(), 0);
    if (link == null
        || best == null
        || !link.isBelow(best)
        || !(instinct || busy >= LEAST_LOAD_PERCENT)) {
      return Optional.empty();
    }
    PciAddress port = Objects.requireNonNullElse(pcie.port(), card.health().pci());
    String what = link.lanes() < best.lanes() ? "width" : "speed";
    return Optional.of(
        about(
                card,
                instinct ? Severity.WARNING : Severity.NOTE,
                "has a " + link + " link, not " + best)
            .effect(
                "Copies between this GPU and the computer's memory are slower than they could be.")
            .seen("its PCIe link is " + link, port.folder() + "/current_link_" + what)
            .seen("the card and its slot can both do " + best, port.folder() + "/max_link_" + what)
            .fix(
                Remedy.of(
                    (instinct ? "" : "That is normal in a slot that shares its lanes. Otherwise: ")
                        + "An administrator should turn the machine off, take the card out and put"
                        + " it back, and check its riser and the slot's setting in the BIOS. This"
                        + " shows the link:",
                    "sudo lspci -vv -s " + port + " | grep -E 'LnkCap:|LnkSta:'")));
  }

  @Override
  String otherwise() {
    return "no card's link is known to be slower than the card and its slot allow";
  }
}
