package rocvet.causes.health;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.facts.Gpu;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.text.Words;

/**
 * Holds a card against its siblings. The compute driver lists a link for every pair in a hive,
 * whatever the wires do, so a fault shows as a card outside the hive or as a port that is down.
 */
public final class XgmiLinkDegraded implements Cause {
  private static final String SLOW =
      "A job on several GPUs must send this GPU's data by a longer route, so it is much slower, or"
          + " fails.";
  private static final Remedy REMEDY =
      Remedy.of(
          "An administrator should turn the machine off and on. If that does not fix it, the card"
              + " or the board that joins the cards needs service. The system log may say why:",
          "sudo journalctl -k | grep -i xgmi");

  @Override
  public Outcome judge(CauseContext context) {
    if (context.isAssumed() || context.facts().hardware().health().cards().isEmpty()) {
      return Outcome.unknown("no card's health was read");
    }
    List<Card> cards = Card.all(context.facts().hardware());
    List<Finding> findings = new ArrayList<>();
    for (Card card : cards) {
      List<Card> siblings =
          cards.stream().filter(other -> other.gpu().target().equals(card.gpu().target())).toList();
      if (card.gpu().isOnBaseboard()) {
        outsideTheHive(card, siblings)
            .or(() -> withLinksDown(card, siblings))
            .ifPresent(findings::add);
      } else {
        offItsBridge(card, siblings).ifPresent(findings::add);
      }
    }
    return Outcome.of(
        findings, "no card's links are known to differ from those of the other cards");
  }

  /** The cards of one baseboard make one hive. */
  private Optional<Finding> outsideTheHive(Card card, List<Card> siblings) {
    Integer own = hive(card);
    List<Card> known = siblings.stream().filter(other -> hive(other) != null).toList();
    List<Card> largest = List.of();
    for (Card other : known) {
      List<Card> members = inHiveOf(other, known);
      largest = members.size() > largest.size() ? members : largest;
    }
    if (own == null || largest.size() < 2 || largest.contains(card)) {
      return Optional.empty();
    }
    // Two hives of one size may be two boards.
    if (own != 0 && inHiveOf(card, known).size() == largest.size()) {
      return Optional.empty();
    }
    boolean sure = own == 0 || largest.size() * 2 > known.size();
    return Optional.of(left(card, largest, sure ? Severity.WARNING : Severity.NOTE));
  }

  /** Bridges are optional, and join two cards or four. Three may be four that have lost one. */
  private Optional<Finding> offItsBridge(Card card, List<Card> siblings) {
    if (siblings.stream().anyMatch(other -> hive(other) == null)
        || inHiveOf(card, siblings).size() > 1) {
      return Optional.empty();
    }
    return siblings.stream()
        .map(other -> inHiveOf(other, siblings))
        .filter(members -> members.size() == 3)
        .findFirst()
        .map(members -> left(card, members, Severity.NOTE));
  }

  private Finding left(Card card, List<Card> members, Severity severity) {
    List<Integer> others =
        members.stream().flatMap(other -> other.numbers().stream()).sorted().toList();
    return finding(severity, card + " is not linked to the other GPUs")
        .gpus(card.numbers())
        .effect(SLOW)
        .seen(
            Objects.equals(hive(card), 0)
                ? "it is in no group of linked GPUs (XGMI hive)"
                : "it is in another group of linked GPUs (XGMI hive)",
            topology(card))
        .seen(Words.gpus(others) + " are in one group", topology(members.getFirst()))
        .fix(REMEDY);
  }

  private Optional<Finding> withLinksDown(Card card, List<Card> siblings) {
    Integer own = card.health().xgmi().linksUp();
    List<Integer> counts =
        siblings.stream()
            .map(other -> other.health().xgmi().linksUp())
            .filter(Objects::nonNull)
            .sorted()
            .toList();
    // A link that is down costs both its ends a port, so half of four cards may lack one.
    int usual = counts.isEmpty() ? 0 : counts.get(counts.size() / 2);
    if (own == null || own >= usual) {
      return Optional.empty();
    }
    return Optional.of(
        warning(card + " has " + own + " of " + usual + " XGMI links up")
            .gpus(card.numbers())
            .effect(SLOW)
            .seen(
                "links to other GPUs that are up: "
                    + own
                    + " here, and "
                    + usual
                    + " on the other cards",
                card.file("gpu_metrics"))
            .fix(REMEDY));
  }

  /** None for a card that is in no hive. */
  private static List<Card> inHiveOf(Card card, List<Card> cards) {
    Integer own = hive(card);
    return own == null || own == 0
        ? List.of()
        : cards.stream().filter(other -> own.equals(hive(other))).toList();
  }

  private static @Nullable Integer hive(Card card) {
    return card.health().xgmi().hive();
  }

  private static String topology(Card card) {
    Gpu.Node node = card.gpu().node();
    return node == null ? card.gpu().source() : node.folder() + "/properties";
  }
}
