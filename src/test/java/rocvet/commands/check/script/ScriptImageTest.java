package rocvet.commands.check.script;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.testing.Bundle;
import rocvet.testing.Card;
import rocvet.testing.Machine;
import rocvet.testing.Run;

class ScriptImageTest {
  private static final String ROCM = "2.8.0+rocm6.4";
  private static final String OVERRIDE = "HSA_OVERRIDE_GFX_VERSION";
  private static final String EXEC = "apptainer exec " + Bundle.FOLDER + " ";

  private Machine machine = Machine.with(Card.RX_6700_XT).torch("2.8.0+cpu");
  private Bundle image = new Bundle(machine).torch(ROCM, "gfx1030");

  @Test
  void theImageIsJudgedWithTheScriptsVariables() {
    assertThat(check("export " + OVERRIDE + "=10.3.0\n" + EXEC + "python a.py").out())
        .contains("PyTorch should work", "/opt/venv");
    assertThat(check("export " + OVERRIDE + "=11.0.0\n" + EXEC + "python a.py").out())
        .contains("Change line 1 of start.sh to `export " + OVERRIDE + "=10.3.0`");
    assertThat(check(EXEC + "python a.py").out())
        .contains("error[torch-kernels-missing]", "Add `--env " + OVERRIDE + "=10.3.0` to")
        .doesNotContain("rocvet fix");
    assertThat(check("docker run --device /dev/dri train python a.py").out())
        .contains("error[container-no-device]");
  }

  @Test
  void theImagesValueWinsOverAnInheritedOneButNotOverAnOption() {
    image.env(OVERRIDE + "=10.3.0");
    var wrong = OVERRIDE + "=11.0.0";
    assertThat(check("export " + wrong + "\n" + EXEC + "python a.py").status()).isZero();
    assertThat(check("apptainer exec --env " + wrong + " a.sif python a.py").status()).isOne();
    assertThat(check("export APPTAINERENV_" + wrong + "\n" + EXEC + "python a.py").status())
        .isOne();
  }

  @Test
  void aFaultOfTheImageIsMendedInItsRecipe() {
    image.torch("2.8.0+cu128");
    assertThat(check(EXEC + "python a.py").out())
        .contains("error[cuda-wheel]", "RUN /opt/venv/bin/python3 -m pip install")
        .doesNotContain("rocvet fix", "rocvet install");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "bash -c 'source /scratch/$SLURM_JOB_ACCOUNT/venv/bin/activate && python a.py'",
        "/scratch/venv/bin/python a.py",
        "bash -c 'pip install torch; python a.py'"
      })
  void anotherPythonInsideIsNotTakenForTheImages(String command) {
    image.torch("2.8.0+cu128");
    var result = check(EXEC + command);
    assertThat(result.out()).contains("--python ENVIRONMENT");
    assertThat(result.status()).isEqualTo(2);
    assertThat(check(EXEC + command, "--python", "/opt/venv").out()).contains("error[cuda-wheel]");
  }

  @Test
  void theNextStepOnALoginNodeEndsInAVerdict() {
    machine = Machine.with();
    image = new Bundle(machine).torch(ROCM, "gfx90a");
    var job = "#SBATCH --gpus=8\nmodule load bindings\nsrun " + EXEC + "torchrun a.py";
    assertThat(check(job, "--gfx", "MI250X").status()).isZero();
    assertThat(machine.run("check", "start.sh", "--gfx", "MI250X").out())
        .contains("Next: rocvet check start.sh --gfx gfx90a --image " + Bundle.FOLDER);
  }

  @Test
  void aScriptWithNoContainerIsRefused() {
    assertThat(check("python a.py").err()).contains("no container was found in start.sh");
  }

  private Run.Result check(String script, String... more) {
    machine.file(Machine.HOME + "/project/start.sh", script + "\n");
    return machine.run(
        Stream.concat(Stream.of("check", "start.sh", "--image", Bundle.FOLDER), Stream.of(more))
            .toArray(String[]::new));
  }
}
