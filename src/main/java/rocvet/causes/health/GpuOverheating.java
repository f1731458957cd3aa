package rocvet.causes.health;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import rocvet.facts.CardHealth.Holder;
import rocvet.facts.CardHealth.Temperature;
import rocvet.facts.Health;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;

/** A card under load may run at the limit where it slows down: firmware holds it there. */
public final class GpuOverheating extends CardCause {
  private static final int MOST_IDLE_PERCENT = 5;

  @Override
  Optional<Finding> judge(Card card, Health health) {
    List<Temperature> hot =
        card.health().readings().temperatures().stream()
            .filter(sensor -> sensor.isAtLimit(card.gpu()))
            .sorted(
                Comparator.comparing(Temperature::isEmergency)
                    .thenComparingInt(Temperature::celsius)
                    .reversed())
            .toList();
    if (hot.isEmpty()) {
      return Optional.empty();
    }
    Finding.Builder finding = start(card, hot.getFirst());
    hot.forEach(sensor -> finding.seen(describe(sensor, card), sensor.file()));
    Integer busy = card.health().readings().busyPercent();
    if (busy != null) {
      finding.seen("its load is " + busy + "%", card.file("gpu_busy_percent"));
    }
    return Optional.of(
        finding.fix(
            Remedy.of(
                "Stop the work on it, and have its cooling checked: fans, dust, the flow of air or"
                    + " liquid, and any overclock. This shows whether it cools down:",
                "rocvet gpus --watch")));
  }

  @Override
  String otherwise() {
    return "no card is at its temperature limit";
  }

  private Finding.Builder start(Card card, Temperature worst) {
    String degrees = worst.celsius() + " C";
    if (worst.isEmergency()) {
      return about(card, Severity.ERROR, "is at " + degrees + ", where it turns off")
          .effect(
              "The driver turns the card or the whole machine off, and the work on it is lost.");
    }
    // An APU is heated by its CPU too, so an idle GPU says nothing of its cooling.
    return isIdle(card) && !card.gpu().isIntegrated()
        ? about(card, Severity.WARNING, "is at " + degrees + " with no load")
            .effect("Its cooling may have failed. Under load it will be slow, or turn off.")
        : about(card, Severity.NOTE, "is at " + degrees + ", where it slows down")
            .effect("It lowers its clock to protect itself, so programs on it run slower.");
  }

  private static boolean isIdle(Card card) {
    Integer busy = card.health().readings().busyPercent();
    List<Holder> holders = card.health().holders();
    return busy != null ? busy <= MOST_IDLE_PERCENT : holders != null && holders.isEmpty();
  }

  private static String describe(Temperature sensor, Card card) {
    String place =
        switch (sensor.sensor()) {
          case "junction" -> "its hottest spot (junction)";
          case "mem" -> "its memory";
          default -> "its " + sensor.sensor();
        };
    boolean stated = sensor.critical() != null || sensor.emergency() != null;
    return place
        + " is at "
        + sensor.celsius()
        + " C; "
        + (stated ? "the limit" : "an Instinct's usual limit")
        + " is "
        + (sensor.isEmergency() ? sensor.emergency() : sensor.limit(card.gpu()))
        + " C";
  }
}
