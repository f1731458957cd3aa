package rocvet.survey.python;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import rocvet.facts.Sourced;
import rocvet.host.Host;
import rocvet.text.Shebang;

/** Reads which Python the scripts in an environment's bin folder start. */
public final class Launchers {
  private static final List<String> NAMES = List.of("torchrun", "pip");

  private Launchers() {}

  /** The environment that a launcher was written for, if that one's Python is gone. */
  public static Optional<Sourced<Path>> formerPrefix(Host host, Path prefix) {
    for (String name : NAMES) {
      Path launcher = prefix.resolve("bin").resolve(name);
      Optional<Path> former =
          host.value(launcher)
              .flatMap(Launchers::prefixOf)
              .filter(old -> !old.equals(prefix) && host.isAbsent(old.resolve("bin")));
      if (former.isPresent()) {
        return Optional.of(new Sourced<>(former.get(), launcher.toString()));
      }
    }
    return Optional.empty();
  }

  /** Empty for a relocatable launcher, which names no absolute path. */
  static Optional<Path> prefixOf(String script) {
    return Shebang.python(script)
        .filter(python -> python.matches("/.+/bin/[^/]+"))
        .map(python -> Path.of(python.substring(0, python.lastIndexOf("/bin/"))));
  }
}
