package rocvet.image;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import rocvet.testing.Bundle;
import rocvet.testing.Card;
import rocvet.testing.Machine;
import rocvet.testing.Run;

class ApptainerVariablesTest {
  private static final String OVERRIDE = "HSA_OVERRIDE_GFX_VERSION";
  private static final String PATH = "export PATH=/opt/venv/bin:$PATH\n";

  private final Machine machine = Machine.with(Card.RX_6700_XT);
  private final Bundle image = new Bundle(machine).torch("2.8.0+rocm6.4", "gfx1030");

  private Run.Result check(String environment) {
    image.files().write("/.singularity.d/env/90-environment.sh", environment);
    return machine.run("check", "--image", Bundle.ROOT);
  }

  @Test
  void aLaterScriptWinsAndIsNamed() {
    image.files().write("/.singularity.d/env/10-docker.sh", "export " + OVERRIDE + "=10.3.0\n");
    assertThat(check(PATH).status()).isZero();
    assertThat(check(PATH + OVERRIDE + "=11.0.0\n").out())
        .contains("error[wrong-gfx-override]", "/.singularity.d/env/90-environment.sh:2")
        .contains("%environment", "exec --rocm --env " + OVERRIDE + "=10.3.0 " + Bundle.ROOT)
        .doesNotContain("To make that permanent");
  }

  @Test
  void anActivatedEnvironmentIsTheOneJudged() {
    image.files().write("/opt/venv/bin/activate", PATH);
    assertThat(check(". /opt/venv/bin/activate\nexport " + OVERRIDE + "=10.3.0\n").out())
        .contains("/opt/venv/bin/python", "has GPU code for gfx1030");
  }

  @Test
  void whatACommandWouldGiveIsUnknownAndNoFault() {
    var result = check(PATH + "export " + OVERRIDE + "=$(choose-override)\n");
    assertThat(result.out()).contains("unknown: " + OVERRIDE).doesNotContain("error[");
    assertThat(result.status()).isEqualTo(2);
  }

  @Test
  void theShellsVariableCountsOnlyIfItIsPassedIn() {
    machine.env(OVERRIDE, "10.3.0");
    assertThat(check(PATH).out())
        .contains("error[torch-kernels-missing]", "APPTAINERENV_" + OVERRIDE);
    machine.env("APPTAINERENV_" + OVERRIDE, "10.3.0");
    assertThat(check(PATH).status()).isZero();
  }

  @Test
  void aPackageIsInstalledInTheRecipe() {
    image.files().remove(Bundle.SITE + "/torch");
    assertThat(check(PATH).out())
        .contains("%post\n        /opt/venv/bin/python3 -m pip install", "%environment")
        .doesNotContain("~/venvs", "read-only", "rocvet install");
  }
}
