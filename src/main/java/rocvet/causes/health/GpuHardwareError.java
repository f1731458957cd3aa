package rocvet.causes.health;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import rocvet.facts.CardHealth.BadPages;
import rocvet.facts.CardHealth.Block;
import rocvet.facts.CardHealth.Errors;
import rocvet.facts.CardHealth.Pcie;
import rocvet.facts.Health;
import rocvet.findings.Evidence;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.text.Words;

/** Corrected errors and retired pages are the protection at work, and no finding. */
public final class GpuHardwareError extends CardCause {
  /** The driver gives a card up at one bad page for each so many bytes (RAS_BAD_PAGE_COVER). */
  private static final long BYTES_FOR_A_BAD_PAGE = 100L << 20;

  private static final String WRONG = "Programs on it may crash, or compute wrong numbers.";
  private static final String RESTART =
      "An administrator should save the system log, and restart the machine. If the errors come"
          + " back, the card must be replaced.";
  private static final String REPLACE =
      "The card's memory is wearing out, and a restart does not fix that. An administrator should"
          + " have it replaced. Its maker will ask for the system log:";
  private static final String RESEAT =
      "An administrator should turn the machine off, take the card out and put it back, and check"
          + " its riser and its power cables. The system log says when it happened:";

  /** One thing that is wrong with a card. */
  private record Sign(
      Severity severity, String predicate, String effect, List<Evidence> evidence, String remedy) {}

  @Override
  Optional<Finding> judge(Card card, Health health) {
    List<Sign> signs = signs(card);
    if (signs.isEmpty()) {
      return Optional.empty();
    }
    Sign worst = signs.getFirst();
    Finding.Builder finding = about(card, worst.severity(), worst.predicate());
    signs.forEach(sign -> finding.seen(sign.evidence()));
    return Optional.of(
        finding
            .effect(worst.effect())
            .fix(
                Remedy.of(
                    worst.remedy(), "sudo journalctl -k | grep -iE 'amdgpu|PCIe Bus Error'")));
  }

  @Override
  String otherwise() {
    return "no card reports an error that it could not correct";
  }

  /** The worst first. */
  private static List<Sign> signs(Card card) {
    Errors errors = card.health().errors();
    List<Sign> signs = new ArrayList<>();
    counted(card, errors, true).ifPresent(signs::add);
    BadPages pages = errors.badPages();
    if (pages != null && pages.total() > 0) {
      signs.addAll(ofPages(card, pages));
    }
    counted(card, errors, false).ifPresent(signs::add);
    Pcie pcie = card.health().pcie();
    if (pcie.fatal() != null && pcie.fatal() > 0) {
      String count = Words.count(pcie.fatal(), "fatal PCIe error");
      Path port = Objects.requireNonNullElse(pcie.port(), card.health().pci()).folder();
      signs.add(
          new Sign(
              Severity.WARNING,
              "has had " + count,
              "Its link to the computer has failed before. A program on it crashes when that"
                  + " happens.",
              List.of(new Evidence(count + " since the machine started", port + "/aer_dev_fatal")),
              RESEAT));
    }
    return signs;
  }

  /** The uncorrectable errors, or else the deferred ones: bad data that nothing has read yet. */
  private static Optional<Sign> counted(Card card, Errors errors, boolean uncorrectable) {
    String noun = uncorrectable ? "uncorrectable error" : "deferred error";
    List<Evidence> evidence = new ArrayList<>();
    long total = 0;
    for (Block block : errors.blocks()) {
      long count = uncorrectable ? block.uncorrectable() : block.deferred();
      if (count > 0) {
        total += count;
        evidence.add(
            new Evidence(
                Words.count(count, noun) + " in " + place(block),
                card.file("ras") + "/" + block.file()));
      }
    }
    return evidence.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Sign(
                uncorrectable ? Severity.ERROR : Severity.WARNING,
                "has " + Words.count(total, noun),
                uncorrectable
                    ? WRONG
                    : "It holds damaged data. A program that reads it will crash.",
                evidence,
                RESTART));
  }

  private static List<Sign> ofPages(Card card, BadPages pages) {
    Path file = card.file("ras/gpu_vram_bad_pages");
    List<Sign> signs = new ArrayList<>();
    if (pages.failed() > 0) {
      String count = Words.count(pages.failed(), "bad memory page");
      signs.add(
          new Sign(
              Severity.ERROR,
              "still uses " + count,
              WRONG,
              List.of(new Evidence(count + " could not be taken out of use", file)),
              RESTART));
    }
    long limit = card.vram() / BYTES_FOR_A_BAD_PAGE;
    if (limit > 0 && pages.total() * 10 >= limit * 9) {
      String count = Words.count(pages.total(), "bad memory page");
      signs.add(
          new Sign(
              Severity.WARNING,
              "has " + count + " (limit " + limit + ")",
              "At that limit, the driver may refuse to start the card.",
              List.of(new Evidence(count + ", and the driver allows " + limit, file)),
              REPLACE));
    }
    if (pages.pending() > 0) {
      String count = Words.count(pages.pending(), "bad memory page");
      signs.add(
          new Sign(
              Severity.WARNING,
              "has " + count + " to take out of use",
              "Until that is done, a program may be given the bad memory.",
              List.of(new Evidence(count + " not yet taken out of use", file)),
              RESTART));
    }
    return signs;
  }

  private static String place(Block block) {
    return switch (block.name()) {
      case "umc" -> "its memory (umc)";
      case "gfx" -> "its compute units (gfx)";
      case "xgmi_wafl" -> "its links to other GPUs (xgmi_wafl)";
      default -> "its block " + block.name();
    };
  }
}
