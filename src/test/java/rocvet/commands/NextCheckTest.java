package rocvet.commands;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.testing.Machine;

class NextCheckTest {
  @ParameterizedTest
  @ValueSource(strings = {"explain /log", "diff /other.json"})
  void theCheckThatIsOfferedIsOfTheSamePythonAndGpus(String command) {
    var machine =
        Machine.with()
            .rocmTorch()
            .file("/log", "/opt/amdgpu/share/libdrm/amdgpu.ids: No such file or directory\n")
            .file("/other.json", Machine.with().run("report", "--json").out());
    var options = " --python " + Machine.VENV + " --gfx ";
    assertThat(machine.run((command + options + "MI210 --gfx gfx1100").split(" ")).out())
        .contains("rocvet check" + options + "gfx90a,gfx1100\n");
  }
}
