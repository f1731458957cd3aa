package rocvet.commands.health;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.UnmeasuredSpeed;
import rocvet.facts.CardHealth;
import rocvet.facts.CardHealth.BadPages;
import rocvet.facts.CardHealth.Block;
import rocvet.facts.CardHealth.Errors;
import rocvet.facts.CardHealth.Temperature;
import rocvet.facts.CardHealth.Unread;
import rocvet.facts.Gap;
import rocvet.facts.Gpu;
import rocvet.facts.Hardware;
import rocvet.findings.Finding;
import rocvet.findings.Severity;
import rocvet.findings.Verdict;
import rocvet.output.FindingsText;
import rocvet.output.Mark;
import rocvet.output.Screen;
import rocvet.output.SpeedText;
import rocvet.output.Table;
import rocvet.text.Words;

/** The screen of {@code rocvet health}: a line for each card, then the findings. */
record HealthText(Screen screen, Diagnosis diagnosis) {
  private static final String NOT_KNOWN = "-";

  void write(boolean verbose) {
    Hardware hardware = hardware();
    if (hardware.gpus().isEmpty()) {
      screen.line(hardware.cardsKnown() ? "No AMD GPU is here." : "The GPUs could not be read.");
    } else {
      cards(hardware.cards());
    }
    SpeedText.write(screen, hardware.health().speed());
    FindingsText text = new FindingsText(screen);
    text.findings(diagnosis.findings(), verbose);
    text.unknown(diagnosis.unknown());
    text.tally(diagnosis.findings(), verbose, closing());
  }

  private String closing() {
    if (diagnosis.verdict() != Verdict.UNKNOWN) {
      return "No fault found. To check PyTorch too: rocvet check";
    }
    List<Gap> ofSpeed = UnmeasuredSpeed.of(hardware());
    return diagnosis.unknown().stream().filter(Gap::decisive).allMatch(ofSpeed::contains)
        ? "No fault found, but some speed is not known. Next: rocvet test --speed"
        : "No fault found, but too much is unknown. See: sudo journalctl -k | grep amdgpu";
  }

  private void cards(List<Gpu> cards) {
    Table<Gpu> table =
        new Table<>(cards)
            .left("GPU", card -> Words.ranges(hardware().numbersOf(card)))
            .left("Name", Gpu::name)
            .left("Address", card -> Objects.toString(card.pci(), NOT_KNOWN))
            .right("Temp", this::temperature)
            .left("Link", this::link)
            .right("In use", HealthText::memory);
    screen.bold("  " + table.header() + "Errors").end();
    for (Gpu card : cards) {
      String errors = health(card).map(health -> errors(health.errors())).orElse(NOT_KNOWN);
      screen.mark(mark(card)).line(" " + table.row(card) + errors);
    }
  }

  private Mark mark(Gpu card) {
    List<Integer> numbers = hardware().numbersOf(card);
    Optional<CardHealth> health = health(card);
    boolean unread =
        health.stream().flatMap(known -> known.unread().stream()).anyMatch(Unread::decisive);
    boolean read = health.filter(known -> !known.asleep()).isPresent();
    return diagnosis.findings().stream()
        .filter(finding -> finding.gpus().stream().anyMatch(numbers::contains))
        .map(Finding::severity)
        .filter(severity -> severity != Severity.NOTE)
        .min(Comparator.naturalOrder())
        .map(Mark::of)
        .orElse(unread ? Mark.UNKNOWN : read ? Mark.GOOD : Mark.NEUTRAL);
  }

  /** Of its hottest sensor. */
  private String temperature(Gpu card) {
    if (health(card).filter(CardHealth::asleep).isPresent()) {
      return "asleep";
    }
    return health(card).stream()
        .flatMap(health -> health.readings().temperatures().stream())
        .map(Temperature::celsius)
        .max(Comparator.naturalOrder())
        .map(celsius -> celsius + (screen.style().unicode() ? "°C" : " C"))
        .orElse(NOT_KNOWN);
  }

  private String link(Gpu card) {
    return health(card).map(health -> health.pcie().link()).map(Object::toString).orElse(NOT_KNOWN);
  }

  private static String memory(Gpu card) {
    Long used = card.memory().used();
    return used == null ? NOT_KNOWN : Words.size(used);
  }

  private static String errors(Errors errors) {
    List<String> parts = new ArrayList<>();
    add(parts, errors.total(Block::uncorrectable), "uncorrectable");
    add(parts, errors.total(Block::deferred), "deferred");
    add(parts, errors.total(Block::corrected), "corrected");
    BadPages pages = errors.badPages();
    if (pages != null && pages.total() > 0) {
      parts.add(Words.count(pages.total(), "bad page"));
    }
    return !parts.isEmpty() ? Words.list(parts) : errors.blocks().isEmpty() ? NOT_KNOWN : "none";
  }

  private static void add(List<String> parts, long count, String kind) {
    if (count > 0) {
      parts.add(count + " " + kind);
    }
  }

  private Optional<CardHealth> health(Gpu card) {
    return hardware().health().of(card);
  }

  private Hardware hardware() {
    return diagnosis.facts().hardware();
  }
}
