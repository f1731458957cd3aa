package rocvet.survey.python;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import rocvet.host.Host;

/** What the searches for environments share. */
final class Folders {
  private Folders() {}

  /** Each folder once, under the first name that leads to it. */
  static List<Path> distinct(Host host, List<Path> folders) {
    Set<Path> seen = new HashSet<>();
    return folders.stream().filter(folder -> seen.add(host.real(folder))).toList();
  }

  /** A venv, even one that has lost its interpreter, or a Python with packages of its own. */
  static boolean isEnvironment(Host host, Path folder) {
    return host.exists(folder.resolve("pyvenv.cfg"))
        || (host.exists(folder.resolve("bin/python"))
            && !SiteFolders.under(host, folder).isEmpty());
  }
}
