package rocvet.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import rocvet.facts.Facts;
import rocvet.findings.Action;
import rocvet.findings.Severity;
import rocvet.findings.Verdict;
import rocvet.testing.Card;
import rocvet.testing.Machine;
import rocvet.testing.Slow;

@Slow
class RemedySimulationTest {
  private static final Map<String, List<String>> VALUES =
      new TreeMap<>(
          Map.of(
              "HSA_OVERRIDE_GFX_VERSION",
                  List.of("", "10.3.0", "11.0.0", "11.0", "9.0.10", "11.0.2", "10.2.0"),
              "HSA_OVERRIDE_GFX_VERSION_1", List.of("10.3.0", "x"),
              "ROCR_VISIBLE_DEVICES", List.of("", "0", "1", "1,0", ",0", "5"),
              "HIP_VISIBLE_DEVICES", List.of("", "0", "1", "0,1", "0,0", "+"),
              "CUDA_VISIBLE_DEVICES", List.of("-1", "0", "1", "0, 1"),
              "ROCBLAS_TENSILE_LIBPATH", List.of("/gone")));

  /** Whatever the machine, following the automatic remedies ends, and never costs a working GPU. */
  @Test
  void automaticRemediesComeToRestOnRandomMachines() {
    var random = new Random(1031);
    for (int round = 0; round < 40; round++) {
      var cards =
          random
              .ints(1 + random.nextInt(3), 1, Card.values().length)
              .mapToObj(i -> Card.values()[i])
              .toArray(Card[]::new);
      var machine = Machine.with(cards);
      var base =
          (random.nextBoolean()
                  ? machine.rocmTorch()
                  : machine.torch("2.4.0+rocm6.1", "gfx906", "gfx1030", "gfx1100"))
              .check()
              .facts();
      for (int variation = 0; variation < 25; variation++) {
        var variables = base.variables();
        for (var choice : VALUES.entrySet()) {
          variables =
              random.nextInt(3) > 0
                  ? variables
                  : variables.with(
                      choice.getKey(),
                      choice.getValue().get(random.nextInt(choice.getValue().size())));
        }
        follow(base.with(variables), List.of(cards) + " " + variables.values());
      }
    }
  }

  private static void follow(Facts start, String description) {
    var facts = start;
    for (int step = 0; ; step++) {
      var diagnosis = Diagnosis.of(facts, IgnoredCauses.NOTHING);
      var actions =
          diagnosis.findings().stream()
              .filter(finding -> finding.severity() != Severity.NOTE)
              .flatMap(finding -> finding.remedy().actions().stream())
              .toList();
      if (actions.isEmpty()) {
        return;
      }
      assertThat(step).as("rounds for %s; now %s", description, actions).isLessThan(3);
      for (var action : actions) {
        facts =
            facts.with(
                action instanceof Action.SetVariable set
                    ? facts.variables().with(set.name(), set.value())
                    : facts.variables().with(((Action.UnsetVariable) action).name(), null));
      }
      if (diagnosis.verdict() == Verdict.OK) {
        assertThat(Diagnosis.of(facts, IgnoredCauses.NOTHING).verdict())
            .as("%s after %s", description, actions)
            .isEqualTo(Verdict.OK);
      }
    }
  }
}
