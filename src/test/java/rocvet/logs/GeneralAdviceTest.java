package rocvet.logs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import rocvet.diagnosis.Catalog;
import rocvet.diagnosis.CausePage;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.findings.Finding;
import rocvet.findings.Severity;
import rocvet.testing.Cli;
import rocvet.testing.Machine;

class GeneralAdviceTest {
  @Test
  void everyCauseOfASignatureHasARemedyThatNeedsNothingFromTheLog() {
    var advice = new GeneralAdvice(Logs.read("").facts(), "");
    assertThat(SignatureTable.shipped().signatures())
        .flatExtracting(Signature::causes)
        .allSatisfy(
            lead -> {
              var finding =
                  advice.finding(
                      new LogReading.Candidate(
                          lead.cause(), Severity.ERROR, new LogReading.Quote(1, "x"), "y"));
              assertThat(finding.summary()).isNotBlank().doesNotEndWith(".");
              assertThat(finding.remedy().text()).as(lead.cause().id()).doesNotContain("{");
            });
  }

  @Test
  void theLibraryAndTheSymbolComeFromTheLog() {
    assertThat(
            first("ImportError: libhipblas.so.2: cannot open shared object file")
                .remedy()
                .commands())
        .containsExactly("rocvet locate libhipblas.so.2");
    var finding =
        first(
            "ImportError: /v/site-packages/ops/_C.so: undefined symbol: _ZN3c104cuda9SetDeviceEi");
    assertThat(finding.pkg()).isEqualTo("ops");
    assertThat(finding.remedy().text()).containsPattern("ops needs \\S*c10.*cuda.*SetDevice");
  }

  @Test
  void aTargetUnderAnOverrideIsNotTakenForTheGpu() {
    var finding =
        first(
            "HSA_OVERRIDE_GFX_VERSION=10.3.1",
            "rocBLAS error: Cannot read x for GPU arch : gfx1031");
    assertThat(finding.remedy().commands()).containsExactly("rocvet check");
  }

  private static Finding first(String... log) {
    return Explainer.explain(Logs.read(log), Optional.empty(), IgnoredCauses.NOTHING)
        .findings()
        .getFirst()
        .finding();
  }

  @Test
  void rocvetsOwnCommandsKeepTheUsersPython() {
    var host = Machine.with().rocmTorch().host();
    var log = "RuntimeError: No HIP GPUs are available\n";
    assertThat(Cli.run(host, log, "explain", "--python", Machine.VENV).out())
        .contains("rocvet check --python " + Machine.VENV);
    assertThat(Cli.run(host, log, "explain").out()).contains("rocvet check\n");
  }

  /** For an image, a remedy is kept or dropped by its commands alone. */
  @Test
  void aRemedyThatSpeaksOfChangingThisMachineHasOnlySuchCommands() {
    var changes = "(?s).*\\brocvet (fix|install|undo|run|envs)\\b.*";
    assertThat(
            Stream.of(Catalog.values())
                .flatMap(cause -> CausePage.of(cause).generalRemedies().stream())
                .filter(remedy -> remedy.text().matches(changes)))
        .allSatisfy(
            remedy ->
                assertThat(remedy.commands()).isNotEmpty().allMatch(line -> line.matches(changes)));
  }
}
