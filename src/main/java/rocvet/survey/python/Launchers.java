package rocvet.survey.python;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import rocvet.facts.Sourced;
import rocvet.host.Host;

/** Reads which Python the scripts in an environment's bin folder start. */
public final class Launchers {
  private static final List<String> NAMES = List.of("torchrun", "pip");

  /** How pip and uv start the second line where a path is too long for the first, or has blanks. */
  private static final String THROUGH_SH = "#!/bin/sh\n'''exec' ";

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
    int start = script.startsWith(THROUGH_SH) ? THROUGH_SH.length() : "#!".length();
    if (script.startsWith("\"", start) || script.startsWith("'", start)) {
      start++;
    }
    int end = script.indexOf("/bin/python", start);
    if (!script.startsWith("#!") || !script.startsWith("/", start) || end <= start) {
      return Optional.empty();
    }
    String folder = script.substring(start, end);
    return folder.chars().anyMatch(c -> c < ' ' || c == '"' || c == '\'')
        ? Optional.empty()
        : Optional.of(Path.of(folder));
  }
}
