package rocvet.commands.health;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import rocvet.causes.health.Card;
import rocvet.diagnosis.Catalog;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.diagnosis.Scope;
import rocvet.facts.Facts;
import rocvet.facts.Hardware;
import rocvet.facts.Health;
import rocvet.findings.Finding;
import rocvet.findings.Severity;
import rocvet.host.BackgroundTask;
import rocvet.host.Host;
import rocvet.monitor.MemoryHolders;
import rocvet.survey.HealthSurvey;

/**
 * Reads this node and judges it.
 *
 * @param expectedCards 0 if the user does not say
 */
record NodeCheck(
    Host host,
    boolean idle,
    int expectedCards,
    IgnoredCauses ignored,
    Consumer<IOException> onFailure) {

  /** A job that has just ended leaves heat and memory behind for a moment. */
  private static final List<Catalog> PASSING =
      List.of(Catalog.GPU_OVERHEATING, Catalog.GPU_MEMORY_HELD);

  private static final Duration PAUSE = Duration.ofSeconds(1);

  /** What may pass by itself counts only if a second look still finds it. */
  Diagnosis diagnose() {
    Diagnosis first = look();
    // After a read that hung there is no time for another, and there has been a wait.
    boolean hung =
        first.unknown().stream().anyMatch(gap -> gap.reason().startsWith(BackgroundTask.NO_ANSWER));
    if (hung || first.findings().stream().noneMatch(NodeCheck::mayPass)) {
      return first;
    }
    try {
      Thread.sleep(PAUSE);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return look();
  }

  private static boolean mayPass(Finding finding) {
    return finding.severity() == Severity.WARNING && PASSING.contains(Catalog.of(finding));
  }

  private Diagnosis look() {
    Facts facts = HealthSurvey.take(host, onFailure);
    Hardware hardware = facts.hardware();
    if (idle || Card.all(hardware).stream().anyMatch(NodeCheck::lacksLoad)) {
      hardware = MemoryHolders.read(host, hardware);
    }
    Health health = idle ? hardware.health().whileIdle() : hardware.health();
    if (expectedCards > 0) {
      health = health.expecting(new Health.Expected(expectedCards, Health.Basis.USER));
    }
    return Diagnosis.of(facts.with(hardware.with(health)), ignored, Scope.NODE);
  }

  /** Whether it is hot, and only its processes can tell if it is at work. */
  private static boolean lacksLoad(Card card) {
    return card.health().readings().busyPercent() == null
        && card.health().readings().temperatures().stream()
            .anyMatch(sensor -> sensor.isAtLimit(card.gpu()));
  }
}
