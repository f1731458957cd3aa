package rocvet.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.testing.Card.MI210;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import rocvet.testing.Machine;

class KnownVariableTest {
  private static final List<String> REAL =
      Stream.concat(
              KnownVariable.ALL.stream().map(KnownVariable::name),
              TsvRow.all("variable-names").stream().map(row -> row.cell(0)))
          .distinct()
          .toList();

  @Test
  void everyNameInTheTablesIsFoundAndNoneIsASlip() {
    assertThat(TsvRow.all("variable-names")).allMatch(row -> UpstreamNames.has(row.cell(0)));
    assertThat(REAL).hasSizeGreaterThan(1000).allMatch(n -> KnownVariable.meantBy(n).isEmpty());
  }

  /** Each real name stands for one that upstream has yet to add. */
  @Test
  void spellingAloneMistakesHardlyAnyRealNameForAnother() {
    var mistaken =
        REAL.stream()
            .filter(
                name ->
                    KnownVariable.ALL.stream()
                            .filter(known -> known.role() != KnownVariable.Role.CONTEXT)
                            .map(KnownVariable::name)
                            .anyMatch(
                                known -> !known.equals(name) && Spelling.isSlipFor(name, known))
                        || REAL.stream().anyMatch(known -> Spelling.isSureSlipFor(name, known)));
    assertThat(mistaken)
        .containsExactlyInAnyOrder(
            "MIOPEN_DEBUG_BN_BWDTRG_ACTIV_FUSED",
            "MIOPEN_DEBUG_BN_FWDTRG_ACTIV_FUSED",
            "MIOPEN_RNNBWDMS_EXP",
            "MIOPEN_RNNBWMS_EXP");
  }

  @Test
  void aReportHasUpstreamsSwitchesButNoHostAddressOrToken() {
    var machine =
        Machine.with(MI210)
            .rocmTorch()
            .env("NCCL_IB_GID_INDEX", "3")
            .env("NCCL_COMM_ID", "hush-node:2020")
            .env("NCCL_RAS_ADDR", "10.9.8.7:28028")
            .env("NCCL_HOSTID", "hush-node")
            .env("NCCL_HOSTDI", "hush-node")
            .env("ROCM_PAT", "hush-token")
            .env("ROCM_TEST_KEY", "90817263")
            .file(Machine.HOME + "/project/job.sh", "export NCCL_HOSTDI=hush-node\n");
    assertThat(machine.run("report", "--no-redact", "--format", "json").out())
        .contains("NCCL_IB_GID_INDEX")
        .doesNotContain("hush", "10.9.8.7", "90817263");
    assertThat(machine.run("check").out()).doesNotContain("NCCL");
  }
}
