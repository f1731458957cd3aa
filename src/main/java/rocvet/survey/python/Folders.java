package rocvet.survey.python;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import rocvet.host.Host;

/** Lists of folders that were gathered from several sources. */
final class Folders {
  private Folders() {}

  /** Each folder once, under the first name that leads to it. */
  static List<Path> distinct(Host host, List<Path> folders) {
    Set<Path> seen = new HashSet<>();
    return folders.stream().filter(folder -> seen.add(host.real(folder))).toList();
  }
}
