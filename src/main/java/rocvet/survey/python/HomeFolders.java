package rocvet.survey.python;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import rocvet.facts.Gap;
import rocvet.host.BackgroundTask;
import rocvet.host.Host;
import rocvet.host.IoErrors;
import rocvet.survey.files.Gaps;

/** Searches two levels under the home folder, which may hold data sets and hung mounts. */
final class HomeFolders {
  private static final Duration LIMIT = Duration.ofSeconds(3);

  private static final List<String> USUAL = List.of(".venv", "venv", ".env", "env", ".conda");

  private final Host host;
  private final Queue<Path> found = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean late = new AtomicBoolean();

  private HomeFolders(Host host) {
    this.host = host;
  }

  /** ~/NAME, ~/FOLDER/NAME, and the venv of a project at either level. */
  static List<Path> environments(Host host, Path home, Gaps gaps) {
    HomeFolders search = new HomeFolders(host);
    try {
      new BackgroundTask<>(() -> search.walk(home)).await(LIMIT);
    } catch (IOException e) {
      search.late.set(true);
      gaps.add(Gap.minor("whether the home folder has more", IoErrors.describe(e), home));
    }
    return List.copyOf(search.found);
  }

  /** Level by level, so that a search that is cut short has seen the likeliest places. */
  private boolean walk(Path home) {
    List<Path> level = List.of(home);
    for (int depth = 0; depth <= 2; depth++) {
      List<Path> next = new ArrayList<>();
      for (Path folder : level) {
        if (late.get()) {
          return false;
        }
        if (depth > 0 && Folders.isEnvironment(host, folder)) {
          found.add(folder);
          continue;
        }
        USUAL.stream()
            .map(folder::resolve)
            .filter(usual -> host.isDirectory(usual) && Folders.isEnvironment(host, usual))
            .forEach(found::add);
        List<Path> children =
            depth == 2 ? List.of() : host.children(folder, name -> !name.startsWith("."));
        if (depth == 0 || children.size() <= ProjectFolders.MOST_ENTRIES) {
          children.stream().filter(host::isDirectory).forEach(next::add);
        }
      }
      level = next;
    }
    return true;
  }
}
