package rocvet.repair;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import rocvet.facts.Facts;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.Torch;
import rocvet.host.Disk;
import rocvet.host.FolderLock;
import rocvet.host.Host;
import rocvet.survey.build.SonameLinksReader;
import rocvet.survey.variables.HookFile;

/** rocvet's own files in an environment, known by what they are, and so with no journal. */
public final class UnjournaledFiles {
  private final Host host;
  private final Disk disk;
  private final Facts facts;
  private final PythonEnvironment environment;

  public UnjournaledFiles(Host host, Disk disk, Facts facts) {
    this.host = host;
    this.disk = disk;
    this.facts = facts;
    environment = Objects.requireNonNull(facts.python().environment());
  }

  /** The hook's files, with the one that starts it first, and the links. */
  public List<Path> find() {
    List<Path> found = new ArrayList<>();
    Path site = environment.site();
    if (site != null) {
      host.children(host.real(site), name -> name.contains("rocvet")).stream()
          .filter(file -> HookEdits.isPart(file) && HookFile.isHook(host.value(file).orElse("")))
          .sorted(Comparator.reverseOrder())
          .forEach(found::add);
    }
    SonameLinksReader.links(host, facts).stream().filter(this::isOurs).forEach(found::add);
    return found;
  }

  /** torch's CMake files that hold a repair, which only a journal can take back. */
  public List<Path> edited() {
    return facts.torch().stream()
        .flatMap(torch -> CmakeEdits.edited(host, torch).stream())
        .map(host::real)
        .toList();
  }

  /** Whether such a file needs a link that {@code fix} would make. */
  public boolean lacksLink() {
    return facts
        .torch()
        .filter(torch -> !new SonameLinks(host).librariesToLink(torch).isEmpty())
        .isPresent();
  }

  public Repairer.Ending remove(Path file) {
    try (FolderLock _ = FolderLock.on(host, environment.prefix())) {
      delete(host, disk, file);
      return Repairer.Ending.DONE;
    } catch (IOException e) {
      return Repairer.Ending.failed(e);
    }
  }

  /** Takes these causes' settings out of a hook that later repairs have written to as well. */
  public Repairer.Ending removeSettings(Journal journal, List<String> causes) {
    try (Closeable _ = journal.lock()) {
      for (Edit edit : new HookEdits(host, facts, Map.of()).without(causes)) {
        journal.execute(edit.change(), false, edit.newBytes());
      }
      return Repairer.Ending.DONE;
    } catch (IOException e) {
      return Repairer.Ending.failed(e);
    }
  }

  /** Deletes a file that a repair made, with what is there only because of it. */
  static void delete(Host host, Disk disk, Path file) throws IOException {
    disk.delete(file);
    SonameLinks.removeEmptyFolders(host, disk, file);
    if (HookEdits.isPart(file)) {
      Path cache = file.resolveSibling("__pycache__");
      List<Path> compiled = host.children(cache, name -> name.startsWith(HookFile.MODULE));
      for (Path each : compiled) {
        disk.delete(each);
      }
      if (!compiled.isEmpty() && host.list(cache).isEmpty()) {
        disk.delete(cache);
      }
    }
  }

  /**
   * People make plain links like the first release's by hand. Such a link is taken for rocvet's
   * only beside the CMake edit that came with it, or once it is stale.
   */
  private boolean isOurs(Path link) {
    if (SonameLinksReader.stale(host, link).isPresent()) {
      return true;
    }
    // That repair belongs to the environment that torch is in.
    boolean inherited =
        facts.torch().filter(torch -> torch.placement() == Torch.Placement.INHERITED).isPresent();
    Optional<Path> target = host.linkTarget(link);
    String mention = "/lib/" + target.orElse(link);
    return !inherited
        && (target.filter(SonameLinksReader::isTied).isPresent()
            || edited().stream().anyMatch(file -> host.value(file).orElse("").contains(mention)));
  }
}
