package rocvet.survey.python;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static rocvet.testing.Machine.HOME;

import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.survey.files.Gaps;
import rocvet.survey.python.PythonChoice.Trust;
import rocvet.testing.Environments;
import rocvet.testing.Machine;
import rocvet.text.BadInputException;

class PythonChoiceTest {
  private static final String PROJECT = HOME + "/code/net";
  private static final String ML = HOME + "/miniforge3/envs/ml";

  private final Environments user = Environments.on();
  private final Machine machine = user.machine();

  @ParameterizedTest
  @ValueSource(strings = {"pyproject.toml", ".git"})
  void aVenvIsLookedForUpToTheProjectsRoot(String marker) {
    user.venv(HOME + "/code/.venv");
    assertThat(from(PROJECT + "/src/models")).hasValue(HOME + "/code/.venv ../../../.venv FOUND");
    machine.file(PROJECT + "/" + marker, "");
    assertThat(from(PROJECT + "/src/models")).isEmpty();
    user.venv(PROJECT + "/venv");
    assertThat(from(PROJECT + "/src/models")).hasValue(PROJECT + "/venv ../../venv FOUND");
  }

  @Test
  void theHomeFoldersVenvCountsOnlyThere() {
    user.venv(HOME + "/.venv");
    user.venv("/home/venv");
    machine.file(HOME + "/.git/HEAD", "");
    assertThat(from(HOME)).hasValue(HOME + "/.venv ./.venv FOUND");
    assertThat(from(PROJECT)).isEmpty();
    machine.files().link("/users/ada", HOME);
    machine.env("HOME", "/users/ada");
    assertThat(from(PROJECT)).isEmpty();
  }

  @Test
  void aProjectsFolderGivesItsEnvironmentWhichIsNotStarted() {
    user.venv(PROJECT + "/rocm-env");
    assertThat(named(PROJECT).prefix()).hasToString(PROJECT + "/rocm-env");
    assertThat(named(PROJECT).trust()).isEqualTo(Trust.FOUND);
    user.venv(PROJECT + "/cpu-env");
    refused(PROJECT, "--python " + PROJECT + "/cpu-env or --python " + PROJECT + "/rocm-env");
    user.venv(PROJECT + "/.venv");
    machine.file(PROJECT + "/src/train.py", "").files().folder(PROJECT + "/new-env");
    refused(PROJECT + "/new-env", "not a Python environment");
    for (var name : new String[] {"~/code/net", PROJECT + "/src", "net"}) {
      assertThat(named(name).prefix()).hasToString(PROJECT + "/.venv");
      assertThat(named(name).trust()).isEqualTo(Trust.FOUND);
    }
  }

  @Test
  void aNameWinsOverAFolderOrCommandThatIsNoPython() {
    user.conda(ML);
    machine.file("/usr/bin/ml", "").files().at("/usr/bin/ml").toFile().setExecutable(true);
    assertThat(named("ml").prefix()).hasToString(ML);
    machine.file(HOME + "/project/ml/notes.txt", "");
    assertThat(named("ml").prefix()).hasToString(ML);
    user.venv(HOME + "/project/ml");
    assertThat(named("ml").prefix()).hasToString(HOME + "/project/ml");
    refused("typo", "`rocvet envs` lists them");
  }

  @Test
  void aKernelNamedAfterItsEnvironmentIsAmbiguousOnlyIfItDiffers() {
    user.conda(ML);
    user.kernel("ml", ML, "");
    assertThat(named("ml").prefix()).hasToString(ML);
    user.kernel("ml", ML, "\"HIP_VISIBLE_DEVICES\": \"1\"");
    refused("ml", "--python " + ML + " or --python " + Environments.KERNELS + "ml");
  }

  @Test
  void aKernelGoesByItsNameItsTitleOrItsFile() {
    user.conda(ML);
    var file = user.kernel("lab", ML, "");
    for (var name : new String[] {"lab", "LAB", "Übung 学习", file, Environments.KERNELS + "lab"}) {
      assertThat(named(name).why()).isEqualTo("the Jupyter kernel lab");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\"/home/ada/miniforge3/bin/conda\", \"run\", \"-n\", \"ml\", \"python\"",
        "\"micromamba\", \"run\", \"--prefix=" + ML + "\", \"python\"",
        "\"python\""
      })
  void aKernelsCommandLeadsToItsPython(String argv) {
    user.conda(ML);
    machine.file(ML + "/share/jupyter/kernels/lab/kernel.json", "{\"argv\": [" + argv + "]}");
    assertThat(named("lab").interpreter()).hasToString(ML + "/bin/python");
  }

  @Test
  void aKernelThatCannotBeJudgedIsRefusedWithTheReason() {
    var file = user.kernel("lab", ML, "");
    refused("lab", "is gone; to remove the kernel: jupyter kernelspec remove lab");
    user.conda(ML);
    user.kernel("lab", ML, "\"HIP_VISIBLE_DEVICES\": 0");
    refused("lab", "the value of HIP_VISIBLE_DEVICES is not in quotes");
    user.kernel("lab", ML, "\"A\": \"1\",");
    refused("lab", file + ": it is damaged: it is not valid JSON");
    machine.file(file, "{\"argv\": [\"{resource_dir}/start.sh\"]}");
    refused("lab", "run `!rocvet` in a notebook");
    machine.file(file, "{\"argv\": [\"R\"], \"language\": \"R\"}");
    refused("lab", "a kernel for R");
    machine.file(file, "[".repeat(100_000));
    refused("lab", "nested more than 50 deep");
    machine.file(file, " ".repeat(2 << 20));
    refused("lab", "larger than 1 MiB");
  }

  private Optional<String> from(String folder) {
    machine.files().folder(folder);
    var host = machine.host();
    return PythonChoice.usual(host.as(host.variables(), Path.of(folder)), new Gaps())
        .map(choice -> choice.prefix() + " " + choice.why() + " " + choice.trust());
  }

  private PythonChoice named(String argument) {
    return PythonChoice.named(machine.host(), argument, "--python");
  }

  private void refused(String argument, String reason) {
    assertThatThrownBy(() -> named(argument))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(reason);
  }
}
