package rocvet.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.diagnosis.Catalog.TORCH_KERNELS_MISSING;
import static rocvet.testing.Card.RX_6700_XT;
import static rocvet.testing.Card.RX_7900_XTX;
import static rocvet.testing.Checked.assertThatDiagnosis;

import org.junit.jupiter.api.Test;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.findings.Verdict;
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
  void whatIsIgnoredIsNotCrossedOut() {
    var machine = Machine.with(RX_7900_XTX);
    assertThat(machine.run("check").out()).contains("Torch    ✗ not installed");
    assertThat(machine.run("check", "--ignore", "torch-missing").out())
        .contains("Torch    - not installed")
        .doesNotContain("✗");
  }
}
