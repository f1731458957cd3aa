package rocvet.diagnosis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.testing.Card.MI210;
import static rocvet.testing.Card.RX_7900_XTX;
import static rocvet.testing.CardState.healthy;

import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import rocvet.facts.Facts;
import rocvet.facts.Health;
import rocvet.findings.Verdict;
import rocvet.snapshot.Snapshot;
import rocvet.snapshot.Snapshots;
import rocvet.testing.CardState;
import rocvet.testing.Machine;

class SharedDiagnosesTest {
  private static final long ID = 0x5f0c2a19d3e8b774L;

  private final SharedDiagnoses shared = new SharedDiagnoses();

  private static Snapshot snapshot(Machine machine) {
    var line = Snapshots.line(new Snapshot(machine.check().facts(), "n1", false));
    return Snapshots.parse(line.getBytes(UTF_8));
  }

  private Verdict sameAsAlone(Facts facts) {
    var diagnosis = shared.of(facts);
    assertThat(diagnosis).isEqualTo(Diagnosis.of(facts, IgnoredCauses.NOTHING, Scope.MACHINE));
    return diagnosis.verdict();
  }

  private Verdict sameAsAlone(Machine machine) {
    return sameAsAlone(snapshot(machine).facts());
  }

  @Test
  void nodesThatDifferInIdsAndReadingsShareADiagnosisAndKeepTheirOwnHealth() {
    var node = healthy(2, MI210);
    var card = CardState.of(node, 1);
    assertThat(sameAsAlone(card.errors("umc", 1, 0).machine())).isEqualTo(Verdict.BROKEN);
    assertThat(sameAsAlone(card.errors("umc", 0, 0).machine())).isEqualTo(Verdict.OK);
    assertThat(sameAsAlone(node.property(0, "unique_id", ID))).isEqualTo(Verdict.OK);
    sameAsAlone(card.errors("umc", 0, 77).badPages("RR").junction(103).busy(100).machine());
    var facts = snapshot(node).facts();
    var health = facts.hardware().health().expecting(new Health.Expected(4, Health.Basis.USER));
    assertThat(sameAsAlone(facts.with(facts.hardware().with(health)))).isEqualTo(Verdict.BROKEN);
    assertThat(shared.size()).isOne();
  }

  @Test
  void anIdCountsWhereAVariableNamesOne() {
    var node = healthy(1, MI210).env("ROCR_VISIBLE_DEVICES", "gpu-" + Long.toHexString(ID));
    assertThat(sameAsAlone(node.property(0, "unique_id", ID))).isEqualTo(Verdict.OK);
    assertThat(sameAsAlone(node.property(0, "unique_id", 77))).isEqualTo(Verdict.BROKEN);
  }

  @Test
  void otherFaultsComeOutTheSameBesideASickCardAndOnANodeAlone() {
    List<UnaryOperator<Machine>> faults =
        List.of(
            node -> node.env("HIP_VISIBLE_DEVICES", "7"),
            node -> node.env("HSA_OVERRIDE_GFX_VERSION", "10.3.0"),
            node -> node.withoutNode(1, "amdgpu"),
            node -> node.withheld(0).sharedMemory(64 << 20),
            Machine::withoutDriver);
    for (var fault : faults) {
      for (var errors : List.of(0, 1)) {
        var node = CardState.of(healthy(2, MI210), 0).errors("umc", errors, 0).machine();
        var snapshot = snapshot(fault.apply(node));
        sameAsAlone(snapshot.facts());
        sameAsAlone(snapshot.ofNodeAlone().facts());
      }
    }
  }

  @Test
  void whatIsRememberedIsBounded() {
    var facts = Machine.with(RX_7900_XTX).rocmTorch().check().facts();
    for (int kind = 0; kind <= SharedDiagnoses.MOST_KINDS; kind++) {
      var _ = shared.of(facts.with(facts.variables().with("TMPDIR", "/tmp/" + kind)));
      assertThat(shared.size()).isBetween(1, SharedDiagnoses.MOST_KINDS);
    }
  }
}
