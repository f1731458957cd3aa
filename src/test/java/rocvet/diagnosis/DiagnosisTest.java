package rocvet.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.diagnosis.Catalog.TORCH_KERNELS_MISSING;
import static rocvet.testing.Card.RX_6700_XT;
import static rocvet.testing.Card.RX_7900_XTX;
import static rocvet.testing.Checked.assertThatDiagnosis;

import java.util.List;
import org.junit.jupiter.api.Test;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.facts.Gap;
import rocvet.findings.Verdict;
import rocvet.testing.Card;
import rocvet.testing.CardState;
import rocvet.testing.Machine;

class DiagnosisTest {
  @Test
  void aCauseThatThrowsCostsOnlyItsOwnAnswer() {
    var context = CauseContext.of(Machine.with(RX_6700_XT).rocmTorch().check().facts());
    var outcomes = Diagnosis.judge(context);
    Cause broken =
        _ -> {
          throw new IllegalStateException("a slip");
        };
    outcomes.put(Catalog.SPACE_IN_PATH, Outcome.judged(broken, context));
    assertThatDiagnosis(Diagnosis.of(context, outcomes, IgnoredCauses.NOTHING))
        .hasOnlyError(TORCH_KERNELS_MISSING)
        .leavesUnknown("space-in-path", "a slip");
    outcomes.put(Catalog.TORCH_KERNELS_MISSING, Outcome.judged(broken, context));
    outcomes.remove(Catalog.ROCBLAS_KERNELS_MISSING);
    assertThatDiagnosis(Diagnosis.of(context, outcomes, IgnoredCauses.NOTHING))
        .hasVerdict(Verdict.UNKNOWN);
  }

  @Test
  void faultsOfHealthAreKnownWhereTheyAreNotShown() {
    var machine = CardState.healthy(2, Card.MI210).env("HIP_VISIBLE_DEVICES", "0");
    CardState.of(machine, 0).link("16.0", 1);
    CardState.of(machine, 1).errors("umc", 1, 0);
    var diagnosis = machine.check();
    assertThat(diagnosis.verdict()).isEqualTo(Verdict.OK);
    assertThat(diagnosis.healthFaults())
        .extracting(Catalog::of)
        .containsExactly(Catalog.GPU_HARDWARE_ERROR, Catalog.PCIE_LINK_DEGRADED);

    var doubt = List.of(Gap.decisive("the GPUs", "they did not answer", null));
    assertThat(diagnosis.with(List.of(), doubt).verdict()).isEqualTo(Verdict.UNKNOWN);
    assertThat(diagnosis.with(diagnosis.healthFaults(), doubt).verdict()).isEqualTo(Verdict.BROKEN);
  }

  @Test
  void whatIsIgnoredIsNotCrossedOut() {
    var machine = Machine.with(RX_7900_XTX);
    assertThat(machine.run("check").out()).contains("Torch    ✗ not installed");
    assertThat(machine.run("check", "--ignore", "torch-missing").out())
        .contains("Torch    - not installed")
        .doesNotContain("✗");
  }
}
