package rocvet.causes.health;

import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.diagnosis.Scope;
import rocvet.facts.Facts;
import rocvet.monitor.MemoryHolders;
import rocvet.survey.HealthSurvey;
import rocvet.testing.Checked;
import rocvet.testing.Machine;

/** Assertions on what {@code rocvet health} makes of a machine at its first look. */
final class NodeChecked {
  private NodeChecked() {}

  static Checked assertThatHealth(Machine machine) {
    return judge(read(machine));
  }

  static Checked assertThatIdleHealth(Machine machine) {
    var facts = read(machine);
    return judge(facts.with(facts.hardware().with(facts.hardware().health().whileIdle())));
  }

  private static Facts read(Machine machine) {
    var facts =
        HealthSurvey.take(
            machine.host(),
            failure -> {
              throw new AssertionError(failure);
            });
    return facts.with(MemoryHolders.read(machine.host(), facts.hardware()));
  }

  private static Checked judge(Facts facts) {
    return Checked.assertThatDiagnosis(Diagnosis.of(facts, IgnoredCauses.NOTHING, Scope.NODE));
  }
}
