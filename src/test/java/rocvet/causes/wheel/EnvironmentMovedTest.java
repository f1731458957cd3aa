package rocvet.causes.wheel;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.diagnosis.Catalog.ENVIRONMENT_MOVED;
import static rocvet.testing.Checked.assertThatCheck;
import static rocvet.testing.Machine.VENV;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.host.Host;
import rocvet.testing.Card;
import rocvet.testing.Cli;
import rocvet.testing.Machine;
import rocvet.testing.Needs;
import rocvet.testing.ParsedJson;
import rocvet.testing.Run;

class EnvironmentMovedTest {
  private final Machine machine = Machine.with(Card.RX_7900_XTX).rocmTorch();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "#!/home/ada/old/bin/python3.12\n",
        "#!/bin/sh\n'''exec' \"/home/ada/old one/bin/python\" \"$0\" \"$@\"\n",
        "#!/bin/sh\n'''exec' '/home/ada/old one/bin/python' \"$0\" \"$@\"\n"
      })
  void aLauncherNamesAFolderThatIsGone(String launcher) {
    assertThatCheck(machine.file(VENV + "/bin/torchrun", launcher))
        .hasOnlyWarning(ENVIRONMENT_MOVED)
        .shows("/home/ada/old")
        .suggests("/home/ada/old");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "#!" + VENV + "/bin/python\n",
        "#!/usr/bin/env python3\n# see /old/bin/python\n",
        "#!/bin/python\n",
        "#!/bin/sh\n'''exec' \"$(dirname -- \"$0\")\"/'python' \"$0\" \"$@\"\n",
        "#!/bin/sh\nexec /old/bin/python\n",
        ""
      })
  void soundAndRelocatableLaunchersAreQuiet(String launcher) {
    assertThatCheck(machine.file(VENV + "/bin/pip", launcher)).isHealthy();
  }

  @Test
  void eachRemedyMakesARealVenvsCommandStartAgain(@TempDir Path folder) throws IOException {
    var python = Needs.program("python3");
    for (var remedy : new String[] {"remedy", "alternatives.0"}) {
      var old = folder.resolve(remedy + "/first");
      var moved = old.resolveSibling("second");
      Run.of(python, "-m", "venv", "--without-pip", old).output();
      var pip = Files.writeString(old.resolve("bin/pip"), "#!" + old + "/bin/python\nprint(7)\n");
      Run.of("chmod", "+x", pip).output();
      Files.move(old, moved);
      var json = check(moved);
      int index = json.each("findings", "id").indexOf(ENVIRONMENT_MOVED.id());
      Run.of("sh", "-c", json.get("findings." + index + "." + remedy + ".commands.0")).output();
      assertThat(Run.of(moved.resolve("bin/pip")).output()).contains("7");
      assertThat(check(moved).each("findings", "id")).doesNotContain(ENVIRONMENT_MOVED.id());
    }
  }

  private static ParsedJson check(Path venv) {
    var host = new Host(Path.of("/"), Map.of(), venv);
    return ParsedJson.parse(
        Cli.run(host, "", "check", "--json", "--python", venv.toString()).out());
  }
}
