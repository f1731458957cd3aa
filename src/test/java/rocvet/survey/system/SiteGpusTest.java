package rocvet.survey.system;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.diagnosis.Catalog.NO_AMD_GPU;
import static rocvet.diagnosis.Catalog.TORCH_KERNELS_MISSING;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rocvet.facts.TargetId;
import rocvet.testing.Card;
import rocvet.testing.Machine;

class SiteGpusTest {
  private static final String CRAY = "CRAY_ACCEL_TARGET";

  private final Machine login = Machine.with().torch("2.8.0+rocm6.4", "gfx90a");

  @Test
  void craysTargetIsTakenAndNamed() {
    assertThatCheck(login.env(CRAY, "amd_gfx90a")).isHealthy().hasNote(NO_AMD_GPU).shows(CRAY);
    assertThatCheck(login.env(CRAY, "amd_gfx942")).hasOnlyError(TORCH_KERNELS_MISSING);
    assertThatCheck(login, "gfx90a").isHealthy();
  }

  @Test
  void aRealGpuComesFirst() {
    var facts = Machine.with(Card.MI210).rocmTorch().env(CRAY, "amd_gfx942").check().facts();
    assertThat(facts.assumed()).isEmpty();
  }

  @Test
  void anotherMakersTargetOrAJobWithNoGpuLeavesTheError() {
    assertThatCheck(login.env(CRAY, "nvidia80")).hasOnlyError(NO_AMD_GPU).neverSuggests("gfx90a");
    assertThatCheck(login.env(CRAY, "amd_gfx90a").env("SLURMD_NODENAME", "n1"))
        .hasOnlyError(NO_AMD_GPU);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "gpu:mi250:8(S:0-1)|gfx90a",
        "nvme:3500,gpu:amd_instinct_mi300x:8|gfx942",
        "gpu:a100:4,gpu:gfx1100:2|gfx1100",
        "gpu:MI210:no_consume:4,gpu:mi100:2,gpu:mi250x:8|gfx908 gfx90a",
        "gpu:8(S:0-1)|",
        "gpu:5500:1,gpu:v100:2,gpu:1g.5gb:7|",
        "(null)|"
      })
  void slurmsTypesGiveAmdsTargetsAlone(String gres, String targets) {
    assertThat(
            SiteGpus.ofSlurm("(null)\n" + gres + "\n")
                .map(
                    site ->
                        String.join(" ", site.targets().stream().map(TargetId::spelling).toList()))
                .orElse(null))
        .isEqualTo(targets);
  }
}
