package rocvet.repair;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import rocvet.host.Disk;
import rocvet.host.Host;
import rocvet.text.BadInputException;

/** Where rocvet keeps its files, by the XDG specification. */
final class UserFolders {
  private UserFolders() {}

  static Path state(Host host) {
    return folder(host, "XDG_STATE_HOME", ".local/state");
  }

  static Path cache(Host host) {
    return folder(host, "XDG_CACHE_HOME", ".cache");
  }

  /** A short file name that stands for a text. */
  static String key(String text) {
    return Disk.sha256(text.getBytes(StandardCharsets.UTF_8)).substring(0, 16);
  }

  private static Path folder(Host host, String variable, String usual) {
    return host.variable(variable)
        .map(Path::of)
        .filter(Path::isAbsolute)
        .or(() -> host.home().map(home -> home.resolve(usual)))
        .orElseThrow(
            () ->
                new BadInputException(
                    "set HOME or " + variable + ", so that rocvet has a place for its files"))
        .resolve("rocvet");
  }
}
