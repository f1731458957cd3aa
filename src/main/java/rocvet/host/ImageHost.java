package rocvet.host;

import java.nio.file.AccessMode;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * An unpacked image, as a process inside it would see it. Every link is resolved here, and never by
 * the kernel, to which an absolute link or a ".." would mean the machine's own files.
 */
public final class ImageHost extends Host {
  /** Where rocvet is mounted in an image. */
  public static final Path INSTALLATION = Path.of("/.rocvet");

  private static final Path TOP = Path.of("/");

  /** Linux follows as many. */
  private static final int MOST_LINKS = 40;

  /** Stands for what cannot be reached. Nobody can create a file there. */
  private static final Path NOWHERE = Path.of("/proc/self/nowhere");

  /** What the loader and the user's id are told from. */
  private static final Set<Path> OF_THE_KERNEL =
      Set.of(Path.of("/proc/cpuinfo"), Path.of("/proc/self/status"));

  private final Root root;

  /**
   * @param scratch if there are any, the image is read-only, and these are empty folders on top
   * @param entries what each path with no link above it was found to link to
   */
  private record Root(
      Host machine, Path folder, List<Path> scratch, Map<Path, Optional<Path>> entries) {}

  private ImageHost(Root root, Map<String, String> variables, Path directory) {
    super(TOP, variables, directory);
    this.root = root;
  }

  /**
   * The image in that folder of the machine.
   *
   * @param scratch the empty folders that an engine mounts on a read-only image; none for an image
   *     that can be written
   */
  public static ImageHost of(
      Host machine, Path folder, List<Path> scratch, Map<String, String> variables) {
    return new ImageHost(
        new Root(machine, machine.real(folder), scratch, new ConcurrentHashMap<>()),
        variables,
        TOP);
  }

  @Override
  public Host as(Map<String, String> otherVariables, Path otherDirectory) {
    return new ImageHost(root, otherVariables, otherDirectory);
  }

  @Override
  public boolean runsPrograms() {
    return false;
  }

  @Override
  public Path installation() {
    return INSTALLATION;
  }

  @Override
  public String architecture() {
    return root.machine.architecture();
  }

  @Override
  public boolean exists(Path path) {
    return root.scratch.contains(path) || super.exists(path);
  }

  @Override
  public boolean isDirectory(Path path) {
    return root.scratch.contains(path) || super.isDirectory(path);
  }

  @Override
  public boolean isLink(Path path) {
    return linkTarget(path).isPresent();
  }

  @Override
  public Optional<Path> linkTarget(Path path) {
    Path absolute = workingDirectory().resolve(path);
    Path parent = absolute.getParent();
    Path name = absolute.getFileName();
    return parent == null || name == null || name.toString().matches("\\.\\.?")
        ? Optional.empty()
        : resolve(parent).map(folder -> folder.resolve(name)).flatMap(this::target);
  }

  /** Whether this user can write to the unpacked files says nothing of the container. */
  @Override
  public Permission access(Path path, AccessMode... modes) {
    if (root.scratch.contains(path)) {
      return Permission.GRANTED;
    }
    if (!List.of(modes).contains(AccessMode.WRITE)) {
      return super.access(path, modes);
    }
    Permission there = super.access(path);
    return there == Permission.GRANTED && !root.scratch.isEmpty() ? Permission.DENIED : there;
  }

  @Override
  public Path real(Path path) {
    return resolve(path).filter(this::exists).orElse(path.normalize());
  }

  @Override
  public Path physical(Path path) {
    return OF_THE_KERNEL.contains(path)
        ? root.machine.physical(path)
        : resolve(path).map(this::outside).map(root.machine::physical).orElse(NOWHERE);
  }

  /** The path with no link and no dots in it; empty for a loop, or what a mount covers. */
  private Optional<Path> resolve(Path path) {
    Deque<Path> rest = new ArrayDeque<>();
    workingDirectory().resolve(path).forEach(rest::add);
    Path current = TOP;
    int links = 0;
    while (!rest.isEmpty()) {
      Path name = rest.removeFirst();
      if (name.toString().equals("..")) {
        if (!root.machine.isDirectory(outside(current))) {
          return Optional.empty();
        }
        current = current.resolve(name).normalize();
        continue;
      }
      Path next = current.resolve(name).normalize();
      Path target = target(next).orElse(null);
      if (root.scratch.contains(next) || (target != null && ++links > MOST_LINKS)) {
        return Optional.empty();
      }
      if (target == null) {
        current = next;
      } else {
        // A link's text may end in a slash or repeat one, which its names would keep.
        Path plain = Path.of(target.toString());
        for (int i = plain.getNameCount() - 1; i >= 0; i--) {
          rest.addFirst(plain.getName(i));
        }
        current = plain.isAbsolute() ? TOP : current;
      }
    }
    return Optional.of(current);
  }

  private Optional<Path> target(Path resolved) {
    Optional<Path> known = root.entries.get(resolved);
    if (known != null) {
      return known;
    }
    Path file = outside(resolved);
    Optional<Path> found =
        root.machine.isLink(file) ? root.machine.linkTarget(file) : Optional.empty();
    root.entries.put(resolved, found);
    return found;
  }

  private Path outside(Path resolved) {
    return root.folder.resolve(TOP.relativize(resolved));
  }
}
