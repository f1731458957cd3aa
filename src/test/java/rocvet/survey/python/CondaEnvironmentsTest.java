package rocvet.survey.python;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.testing.Machine.HOME;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.testing.Machine;

class CondaEnvironmentsTest {
  private final Machine machine = Machine.with();

  @Test
  void theCondaInUseDecidesBetweenTwoOfOneName() {
    create(HOME + "/miniforge3/envs/ml", HOME + "/anaconda3/envs/ml");
    assertThat(named("ml"))
        .containsExactly(HOME + "/miniforge3/envs/ml", HOME + "/anaconda3/envs/ml");
    assertThat(CondaEnvironments.named(machine.host(), "ml", Path.of(HOME, "miniforge3")))
        .containsExactly(Path.of(HOME, "miniforge3/envs/ml"));
    machine.env("CONDA_EXE", HOME + "/anaconda3/bin/conda");
    assertThat(named("ml")).containsExactly(HOME + "/anaconda3/envs/ml");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "channels:\n  - conda-forge\nenvs_dirs:\n  # big disk\n  - /scratch/$USER/envs # mine\n",
        "\uFEFFenvs_dirs:\r\n- \"/scratch/${USER}/envs\"\r\npkgs_dirs:\r\n- /elsewhere\r\n",
        "envs_dirs: [~/none, '/scratch/ada/envs']\n"
      })
  void theFoldersOfCondarcComeFirst(String condarc) {
    create("/scratch/ada/envs/ml", HOME + "/.conda/envs/ml", "/elsewhere/other");
    machine.env("USER", "ada").file(HOME + "/.condarc", condarc);
    assertThat(named("ml")).containsExactly("/scratch/ada/envs/ml");
    assertThat(named("other")).isEmpty();
  }

  @Test
  void baseIsTheInstallAndCondasListHasTheRest() {
    create("/apps/conda", "/data/proj/train");
    machine
        .file("/apps/conda/condabin/conda", "")
        .file(HOME + "/.conda/environments.txt", "/apps/conda\r\n/data/proj/train\r\n/gone\r\n");
    assertThat(named("base")).containsExactly("/apps/conda");
    assertThat(named("train")).containsExactly("/data/proj/train");
    assertThat(named("gone")).isEmpty();
    assertThat(named("..")).isEmpty();
  }

  private void create(String... prefixes) {
    for (var prefix : prefixes) {
      machine.file(prefix + "/conda-meta/history", "");
    }
  }

  private List<String> named(String name) {
    return CondaEnvironments.named(machine.host(), name).stream().map(Path::toString).toList();
  }
}
