package rocvet.causes.health;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.facts.CardHealth.Readings;
import rocvet.facts.Hardware;
import rocvet.facts.Speed;
import rocvet.facts.Speed.Figure;
import rocvet.facts.Speed.OfGpu;
import rocvet.facts.Speed.Rates;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;

/** What a sound GPU reaches of its peak depends on the software, so only its equals can tell. */
public final class GpuSlow implements Cause {
  private static final int MOST_NAMED = 4;

  /**
   * A figure that is well below the equals'.
   *
   * @param sure whether they are known to be equals in that
   */
  private record Shortfall(
      int gpu, Figure figure, long rate, long usual, boolean inFleet, boolean sure) {
    long percent() {
      return Speed.percent(rate, usual);
    }
  }

  @Override
  public Outcome judge(CauseContext context) {
    Hardware hardware = context.facts().hardware();
    Speed speed = hardware.health().speed();
    if (context.isAssumed() || speed == null) {
      return Outcome.unknown("the speed was not measured");
    }
    SpeedCensus census = new SpeedCensus();
    census.add(hardware, speed);
    List<Finding> findings = new ArrayList<>();
    for (Card card : Card.all(hardware)) {
      List<Shortfall> shortfalls =
          speed.gpus().stream()
              .filter(gpu -> card.numbers().contains(gpu.gpu()))
              .flatMap(gpu -> shortfalls(card, gpu, census.usual(hardware, speed, gpu)).stream())
              .sorted(
                  Comparator.comparing((Shortfall each) -> !each.sure())
                      .thenComparingLong(Shortfall::percent))
              .toList();
      if (!shortfalls.isEmpty()) {
        findings.add(about(card, shortfalls));
      }
    }
    return Outcome.of(findings, "no GPU is known to be well below its equals");
  }

  private static List<Shortfall> shortfalls(Card card, OfGpu gpu, Rates onNode) {
    Rates usual = onNode.max(gpu.fleet());
    // A Radeon's slot may have fewer lanes than it states.
    boolean linkKnown = card.gpu().isInstinct() && gpu.setup().link() != null;
    return SpeedCensus.behind(gpu.rates(), usual).stream()
        .map(
            figure ->
                new Shortfall(
                    gpu.gpu(),
                    figure,
                    Objects.requireNonNull(gpu.rates().get(figure)),
                    Objects.requireNonNull(usual.get(figure)),
                    Objects.equals(usual.get(figure), gpu.fleet().get(figure)),
                    linkKnown || !figure.crossesLink()))
        .toList();
  }

  private Finding about(Card card, List<Shortfall> shortfalls) {
    Shortfall worst = shortfalls.getFirst();
    Finding.Builder finding =
        finding(
                worst.sure() ? Severity.WARNING : Severity.NOTE,
                card + " has " + worst.percent() + "% of the speed of equal GPUs")
            .gpus(card.numbers())
            .effect(
                worst.sure()
                    ? "A job on several GPUs waits for the slowest one."
                    : "Only copies over its link are slow. Its slot may have fewer lanes.");
    for (Shortfall each : shortfalls.stream().limit(MOST_NAMED).toList()) {
      finding.seen(
          (card.numbers().size() > 1 ? "GPU " + each.gpu() + ", " : "")
              + each.figure()
              + ": "
              + each.figure().show(each.rate())
              + "; equal GPUs "
              + (each.inFleet() ? "in the fleet" : "on this node")
              + " reach "
              + each.figure().show(each.usual()),
          "--speed");
    }
    Readings readings = card.health().readings();
    Integer cap = readings.capWatts();
    Integer usualCap = readings.defaultCapWatts();
    if (cap != null && usualCap != null && cap < usualCap) {
      finding.seen(
          "its power limit is lowered from " + usualCap + " W to " + cap + " W",
          card.file("hwmon"));
    }
    return finding.fix(
        Remedy.of(
            "Measure again when nothing else runs on the machine. If it stays slow, an"
                + " administrator should check its "
                + (worst.figure().crossesLink()
                    ? "slot and its riser"
                    : "cooling, its power limit and its clocks")
                + ", and restart the machine. This shows its load, heat and power:",
            "rocvet gpus"));
  }
}
