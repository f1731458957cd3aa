package rocvet.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.testing.Card.RX_6700_XT;
import static rocvet.testing.Card.RX_7900_XTX;
import static rocvet.testing.Checked.assertThatDiagnosis;

import org.junit.jupiter.api.Test;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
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
    outcomes.put("space-in-path", Diagnosis.judge(broken, context));
    assertThatDiagnosis(Diagnosis.of(context, outcomes, IgnoredCauses.NOTHING))
        .hasOnlyError("torch-kernels-missing")
        .leavesUnknown("space-in-path", "a slip");
    outcomes.put("torch-kernels-missing", Diagnosis.judge(broken, context));
    outcomes.remove("rocblas-kernels-missing");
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
