package rocvet.survey.rocm;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import rocvet.facts.Torch;
import rocvet.host.Host;
import rocvet.survey.system.AccessReader;
import rocvet.survey.system.Accounts;
import rocvet.tables.KnownVariable;

/** Examines the two folders that MIOpen writes to. It ignores the XDG variables. */
public final class MiopenFolders {
  private static final String DATABASES = "MIOPEN_USER_DB_PATH";
  private static final String CACHE = "MIOPEN_CUSTOM_CACHE_DIR";
  private static final String TMPDIR = "TMPDIR";
  private static final Map<String, String> USUAL =
      Map.of(DATABASES, ".config/miopen", CACHE, ".cache/miopen");

  private MiopenFolders() {}

  /** The folders in use, and then those under other values that a remedy may give. */
  public static List<Torch.CacheFolder> read(Host host) {
    List<Torch.CacheFolder> folders = new ArrayList<>();
    folders.add(examine(host, DATABASES, host.variable(DATABASES)));
    if (host.variable("MIOPEN_DISABLE_CACHE")
        .filter(value -> value.matches("(?i)1|true|on|yes|enabled?"))
        .isEmpty()) {
      folders.add(examine(host, CACHE, host.variable(CACHE)));
    }
    List<String> closed =
        folders.stream()
            .filter(folder -> folder.obstacle() != null)
            .map(Torch.CacheFolder::variable)
            .toList();
    if (!closed.isEmpty()) {
      folders.addAll(fallbackFolders(host, closed));
    }
    new TreeMap<>(host.variables())
        .forEach(
            (name, value) ->
                KnownVariable.meantBy(name)
                    .filter(meant -> USUAL.containsKey(meant) && KnownVariable.isKept(name, value))
                    .map(meant -> examine(host, meant, Optional.of(value)))
                    .filter(folder -> folder.obstacle() != null)
                    .ifPresent(folders::add));
    return folders;
  }

  /**
   * The first folder that can take their place. MIOpen keeps its locks and compiles in the
   * temporary folder, so that moves too if it cannot be written.
   */
  private static List<Torch.CacheFolder> fallbackFolders(Host host, List<String> variables) {
    Optional<Long> uid = new Accounts(host, false).uid(AccessReader.SELF);
    String name = "miopen-" + uid.map(String::valueOf).orElse("cache");
    Path temporary = temporary(host);
    List<Path> bases =
        Stream.of(
                host.variable(TMPDIR),
                Optional.of("/tmp"),
                Optional.of("/var/tmp"),
                host.variable("XDG_CACHE_HOME"),
                host.variable("SCRATCH"),
                host.variable("XDG_RUNTIME_DIR"),
                Optional.of("/dev/shm"),
                host.home().map(Path::toString))
            .flatMap(Optional::stream)
            .filter(base -> base.startsWith("/"))
            .map(Path::of)
            .toList();
    for (Path base : bases) {
      Path folder = base.resolve(name);
      if (isOpen(host, base)
          && obstacle(host, folder).isEmpty()
          && !isAnothers(host, folder, uid)) {
        List<Torch.CacheFolder> spare = new ArrayList<>();
        for (String variable : variables) {
          spare.add(new Torch.CacheFolder(folder, variable, folder.toString(), null));
        }
        if (!isOpen(host, temporary)) {
          spare.add(new Torch.CacheFolder(base, TMPDIR, base.toString(), null));
        }
        return spare;
      }
    }
    return List.of();
  }

  private static boolean isOpen(Host host, Path folder) {
    return host.isDirectory(folder) && host.isWritable(folder);
  }

  /** MIOpen runs the kernels that it finds in its cache, so nobody else may have made it. */
  private static boolean isAnothers(Host host, Path folder, Optional<Long> uid) {
    try {
      long owner = host.ownership(folder).uid();
      return host.isLink(folder) || (owner != 0 && !uid.equals(Optional.of(owner)));
    } catch (IOException e) {
      return false;
    }
  }

  private static Path temporary(Host host) {
    return host.absolute(host.variable(TMPDIR).orElse("/tmp"));
  }

  private static Torch.CacheFolder examine(Host host, String variable, Optional<String> setTo) {
    Path home = host.home().filter(path -> path.getNameCount() > 0).orElse(temporary(host));
    String usual = Objects.requireNonNull(USUAL.get(variable));
    Path folder =
        setTo
            .map(
                path ->
                    path.startsWith("~/") ? home.resolve(path.substring(2)) : host.absolute(path))
            .orElse(home.resolve(usual));
    return new Torch.CacheFolder(
        folder, variable, setTo.orElse(null), obstacle(host, folder).orElse(null));
  }

  private static Optional<Path> obstacle(Host host, Path folder) {
    Path nearest = folder;
    while (!host.exists(nearest) && !host.isLink(nearest) && nearest.getParent() != null) {
      nearest = nearest.getParent();
    }
    if (!host.isDirectory(nearest) || !host.isWritable(nearest)) {
      return Optional.of(nearest);
    }
    // Its databases lie in the folder, or in one for each version. One run as root can own them.
    return host.children(folder, _ -> true).stream()
        .flatMap(
            entry ->
                Stream.concat(
                    Stream.of(entry), host.children(entry, name -> name.endsWith("db")).stream()))
        .filter(entry -> entry.toString().endsWith(".udb") || entry.toString().endsWith(".ukdb"))
        .filter(database -> !host.isWritable(database))
        .findFirst();
  }
}
