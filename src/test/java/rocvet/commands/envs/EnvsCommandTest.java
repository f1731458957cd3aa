package rocvet.commands.envs;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.testing.Machine.HOME;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import rocvet.testing.Card;
import rocvet.testing.Environments;
import rocvet.testing.Machine;
import rocvet.testing.ParsedJson;
import rocvet.testing.Slow;

class EnvsCommandTest {
  private final Environments user = Environments.on(Card.RX_6700_XT);
  private final Machine machine = user.machine();

  @Test
  void eachIsFoundOnceAndCanBeNamedAsItIsListed() {
    user.venv(HOME + "/project/rocm-env");
    user.conda("/data/conda/train");
    user.python(HOME + "/.pyenv/versions/3.12.3");
    user.venv(HOME + "/.virtualenvs/wrapped");
    user.venv(HOME + "/plain");
    user.venv(HOME + "/venvs/second");
    user.venv(HOME + "/code/ComfyUI/.venv");
    user.venv(HOME + "/too/deep/down/.venv");
    user.kernel("lab", HOME + "/plain", "");
    machine
        .file(HOME + "/.conda/environments.txt", "/data/conda/train\n")
        .file(HOME + "/plain/share/jupyter/kernels/python3/kernel.json", "{\"argv\": [\"python\"]}")
        .file(Environments.KERNELS + "ir/kernel.json", "{\"argv\": [\"R\"], \"language\": \"R\"}")
        .files()
        .link(HOME + "/venvs/again", HOME + "/plain")
        .link(HOME + "/loop", HOME + "/loop");
    assertThat(envs())
        .extracting(each -> each.get("name") + " " + each.get("kind"))
        .containsExactlyInAnyOrder(
            "rocm-env venv",
            "train conda",
            "3.12.3 pyenv",
            "wrapped venv",
            "plain venv",
            "second venv",
            "ComfyUI venv",
            "lab kernel");
    for (var each : envs()) {
      assertThat(check(each.get("name")).get("python.interpreter"))
          .isEqualTo(each.get("interpreter"));
    }
  }

  @Test
  void theBestComesFirstAndEachVerdictIsThatOfCheck() {
    user.venv(HOME + "/a-empty");
    user.venv(HOME + "/b-cuda").wheel("2.9.0+cu128");
    user.venv(HOME + "/c-other-gpu").wheel("2.8.0+rocm6.4", "gfx90a");
    user.venv(HOME + "/d-needs-override").wheel("2.8.0+rocm6.4", "gfx1030");
    user.venv(HOME + "/e-older").wheel("2.7.1+rocm6.3", "gfx1031");
    user.venv(HOME + "/f-newer").wheel("2.8.0+rocm6.4", "gfx1031");
    assertThat(envs())
        .extracting(each -> each.get("name"))
        .containsExactly(
            "f-newer", "e-older", "d-needs-override", "c-other-gpu", "b-cuda", "a-empty");
    for (var each : envs()) {
      var check = check(each.get("name"));
      assertThat(each.get("verdict")).isEqualTo(check.get("verdict"));
      assertThat(each.each("findings", "id")).isEqualTo(check.each("findings", "id"));
    }
  }

  @Test
  void noneIsStartedNotEvenTheActiveOne() {
    user.venv(HOME + "/ml").wheel("2.8.0+rocm6.4", "gfx1031");
    user.kernel("lab", HOME + "/ml", "");
    var started = machine.files().at("/started");
    machine
        .env("VIRTUAL_ENV", HOME + "/ml")
        .file(HOME + "/ml/bin/python", "#!/bin/sh\n: >" + started + "\n");
    assertThat(machine.files().at(HOME + "/ml/bin/python").toFile().setExecutable(true)).isTrue();
    assertThat(envs()).extracting(each -> each.get("default")).containsExactly(true, false);
    assertThat(started).doesNotExist();
    check("lab");
    assertThat(started).exists();
  }

  @Test
  void aDamagedKernelCostsOnlyItsOwnRow() {
    user.venv(HOME + "/ml").wheel("2.8.0+rocm6.4", "gfx1031");
    machine.file(Environments.KERNELS + "bad\33[2J/kernel.json", "{");
    assertThat(envs()).extracting(each -> each.get("verdict")).containsExactly("ok", "unknown");
    assertThat(machine.run("envs").out()).contains("bad\\x1b[2J").doesNotContain("\33");
  }

  @Test
  @Slow
  void pastTheLimitTheyAreListedAndNotJudged() {
    IntStream.rangeClosed(0, EnvironmentJudge.MOST_JUDGED)
        .forEach(number -> user.venv(HOME + "/venvs/" + number));
    assertThat(envs())
        .hasSize(EnvironmentJudge.MOST_JUDGED + 1)
        .filteredOn(each -> each.get("verdict").equals("unknown"))
        .hasSize(1);
  }

  private List<ParsedJson> envs() {
    return ParsedJson.parse(machine.run("envs", "--json").out()).list("environments");
  }

  private ParsedJson check(Object python) {
    return ParsedJson.parse(machine.run("check", "--json", "--python", python.toString()).out());
  }
}
