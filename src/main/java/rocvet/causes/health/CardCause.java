package rocvet.causes.health;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.facts.Health;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;

/** A cause that each card has, or has not, by itself. */
abstract class CardCause implements Cause {

  abstract Optional<Finding> judge(Card card, Health health);

  /** Why the cause is absent, if no card has it. */
  abstract String otherwise();

  @Override
  public final Outcome judge(CauseContext context) {
    Health health = context.facts().hardware().health();
    if (context.isAssumed() || health.cards().isEmpty()) {
      return Outcome.unknown("no card's health was read");
    }
    List<Card> cards = Card.all(context.facts().hardware());
    List<Finding> findings = new ArrayList<>();
    for (Card card : cards) {
      judge(card, health)
          .map(finding -> cards.size() > 1 ? withOtherGpu(finding, card, cards) : finding)
          .ifPresent(findings::add);
    }
    return Outcome.of(findings, otherwise());
  }

  /** A finding whose summary is the card and then these words. */
  final Finding.Builder about(Card card, Severity severity, String predicate) {
    return finding(severity, card + " " + predicate).gpus(card.numbers());
  }

  /** Most users cannot touch the hardware, and have work to do in the meantime. */
  private static Finding withOtherGpu(Finding finding, Card sick, List<Card> cards) {
    if (!finding.isError()
        || cards.stream().allMatch(card -> card.equals(sick) || card.gpu().isIntegrated())) {
      return finding;
    }
    List<Remedy> remedies = new ArrayList<>(finding.remedies());
    remedies.add(
        Remedy.of(
            "Until then, let rocvet choose a healthy GPU for your command:",
            "rocvet run --gpus 1 -- python train.py"));
    return finding.withRemedies(remedies);
  }
}
