package rocvet;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import rocvet.host.Host;
import rocvet.testing.Machine;

/** rocvet on the machine in a folder, with a short time for a file to answer. */
public final class ShortTimeoutMain {
  private ShortTimeoutMain() {}

  /** The command line that starts it, to which rocvet's arguments are added. */
  public static List<Object> on(Machine machine, int seconds) {
    return List.of(
        Path.of(System.getProperty("java.home"), "bin/java"),
        "-XX:+UseSerialGC",
        "-XX:TieredStopAtLevel=1",
        "--enable-native-access=ALL-UNNAMED",
        "-Dseconds=" + seconds,
        "-cp",
        System.getProperty("java.class.path") + ":" + System.getProperty("jdk.module.path", ""),
        ShortTimeoutMain.class.getName(),
        machine.files().root());
  }

  public static void main(String[] arguments) {
    var variables = Map.of("HOME", Machine.HOME, "VIRTUAL_ENV", Machine.VENV, "PATH", "/usr/bin");
    Main.run(
        new Host(Path.of(arguments[0]), variables, Path.of(Machine.HOME, "project")),
        List.of(arguments).subList(1, arguments.length),
        Duration.ofSeconds(Integer.getInteger("seconds")));
  }
}
