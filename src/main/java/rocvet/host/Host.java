package rocvet.host;

import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.AccessMode;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A machine as one process sees it. Paths are the machine's own: a host that is rooted in a folder,
 * as in tests, maps them below that folder. Tests subclass it to inject faults.
 */
public class Host {
  /** The largest file that is read whole. */
  public static final int READ_LIMIT = 16 << 20;

  /** Stands for a current folder whose name is not UTF-8, and so cannot be spelled. */
  public static final Path UNNAMED_FOLDER = Path.of("/proc/self/cwd");

  /** A page, which is the most that a file of sysfs holds. */
  private static final int PAGE = 4096;

  private static final String ACL_ATTRIBUTE = "system.posix_acl_access";

  private final Path root;
  private final Map<String, String> variables;
  private final Path workingDirectory;

  /** Ownership and permission bits. */
  public record Ownership(long uid, long gid, int mode) {}

  public Host(Path root, Map<String, String> variables, Path workingDirectory) {
    this.root = root;
    this.variables = Map.copyOf(variables);
    this.workingDirectory = workingDirectory;
  }

  /**
   * This machine, with the variables that the user had before the launcher changed them. Only the
   * build's training runs, which need GPUs to read, give it another root.
   */
  public static Host current() {
    Path folder = Path.of("").toAbsolutePath();
    boolean undecodable = folder.toString().indexOf('\uFFFD') >= 0;
    return new Host(
        Path.of(System.getProperty("rocvet.root", "/")),
        UserEnvironment.restore(System.getenv()),
        undecodable ? UNNAMED_FOLDER : folder);
  }

  /** The same machine, seen with another process's variables and working directory. */
  public Host as(Map<String, String> otherVariables, Path otherDirectory) {
    return new Host(root, otherVariables, otherDirectory);
  }

  public Map<String, String> variables() {
    return variables;
  }

  /** A variable's value, unless it is unset or empty. */
  public Optional<String> variable(String name) {
    return Optional.ofNullable(variables.get(name)).filter(value -> !value.isEmpty());
  }

  /** The entries of a variable that is a list such as PATH, empty ones included. */
  public List<String> entries(String name) {
    return variable(name).map(list -> List.of(list.split(":", -1))).orElse(List.of());
  }

  public Path workingDirectory() {
    return workingDirectory;
  }

  /** A path as the user wrote it, made absolute. */
  public Path absolute(String path) {
    return workingDirectory.resolve(path);
  }

  /** Also takes "~/", which a shell leaves as it is after "--option=". */
  public Path expanded(String path) {
    return home()
        .filter(_ -> path.startsWith("~/"))
        .map(home -> home.resolve(path.substring(2)))
        .orElse(absolute(path));
  }

  public Optional<Path> home() {
    return variable("HOME").map(this::absolute);
  }

  /** The runtime image that rocvet runs from. */
  public Path installation() {
    return Path.of(System.getProperty("java.home", "/"));
  }

  /** Whether its programs can be started from here, as an unpacked image's cannot. */
  public boolean runsPrograms() {
    return true;
  }

  /** The processor architecture, as uname spells it. */
  public String architecture() {
    String name = System.getProperty("os.arch", "");
    return name.equals("amd64") ? "x86_64" : name;
  }

  public boolean exists(Path path) {
    try (Watchdog.Call _ = watch(path)) {
      return Files.exists(physical(path));
    }
  }

  public boolean isFile(Path path) {
    try (Watchdog.Call _ = watch(path)) {
      return Files.isRegularFile(physical(path));
    }
  }

  public boolean isDirectory(Path path) {
    try (Watchdog.Call _ = watch(path)) {
      return Files.isDirectory(physical(path));
    }
  }

  public boolean isLink(Path path) {
    try (Watchdog.Call _ = watch(path)) {
      return Files.isSymbolicLink(physical(path));
    }
  }

  /** Whether two paths lead to one device and inode, which is how the loader tells files apart. */
  public boolean isSameFile(Path one, Path other) {
    try (Watchdog.Call _ = watch(one)) {
      return Files.isSameFile(physical(one), physical(other));
    } catch (IOException e) {
      return false;
    }
  }

  /** Whether nothing is there for certain; a folder on the way that is closed leaves that open. */
  public boolean isAbsent(Path path) {
    return access(path) == Permission.MISSING;
  }

  public boolean isExecutable(Path path) {
    return isFile(path) && access(path, AccessMode.EXECUTE) == Permission.GRANTED;
  }

  public boolean isWritable(Path path) {
    return access(path, AccessMode.WRITE) == Permission.GRANTED;
  }

  /** Asks access(2), which honours ACLs and device cgroups, and wakes no GPU. */
  public Permission access(Path path, AccessMode... modes) {
    try (Watchdog.Call _ = watch(path)) {
      Path file = physical(path);
      file.getFileSystem().provider().checkAccess(file, modes);
      return Permission.GRANTED;
    } catch (IOException e) {
      return Permission.of(e);
    }
  }

  /** Opens a device for reading and writing and closes it, which lets its driver refuse. */
  public void tryDevice(Path path) throws IOException {
    try (Watchdog.Call _ = watch(path)) {
      FileChannel.open(physical(path), StandardOpenOption.READ, StandardOpenOption.WRITE).close();
    }
  }

  /** Whether the file has an access control list. This is a native call: it costs 60 ms. */
  public boolean hasAcl(Path path) {
    try (Watchdog.Call _ = watch(path)) {
      String file = physical(path).toString();
      return NativeLibrary.LIBC.status("getxattr", file, ACL_ATTRIBUTE, MemorySegment.NULL, 0L) > 0;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Ownership ownership(Path path) throws IOException {
    try (Watchdog.Call _ = watch(path)) {
      Map<String, Object> values = Files.readAttributes(physical(path), "unix:uid,gid,mode");
      return new Ownership(
          Integer.toUnsignedLong((int) values.getOrDefault("uid", -1)),
          Integer.toUnsignedLong((int) values.getOrDefault("gid", -1)),
          (int) values.getOrDefault("mode", 0) & 07777);
    }
  }

  /** The size of the file system that holds the path; 0 if it has none or cannot be asked. */
  public long capacity(Path path) {
    try (Watchdog.Call _ = watch(path)) {
      return physical(path).toFile().getTotalSpace();
    }
  }

  /** The bytes that this user may still write where the path is, or would be made. */
  public long freeSpace(Path path) {
    Path there = path;
    while (there.getParent() != null && !exists(there)) {
      there = there.getParent();
    }
    try (Watchdog.Call _ = watch(there)) {
      return physical(there).toFile().getUsableSpace();
    }
  }

  public Optional<Path> linkTarget(Path path) {
    try (Watchdog.Call _ = watch(path)) {
      return Optional.of(Files.readSymbolicLink(physical(path)));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** The path with every link resolved, or as it is if that cannot be done. */
  public Path real(Path path) {
    try (Watchdog.Call _ = watch(path)) {
      Path real = physical(path).toRealPath();
      return real.startsWith(root) ? Path.of("/").resolve(root.relativize(real)) : real;
    } catch (IOException e) {
      return path.normalize();
    }
  }

  /** The sorted names in a folder. */
  public List<String> list(Path folder) throws IOException {
    try (Watchdog.Call call = watch(folder)) {
      Path physical = physical(folder);
      if (!Files.readAttributes(physical, BasicFileAttributes.class).isDirectory()) {
        throw new NotDirectoryException(folder.toString());
      }
      List<String> names = new ArrayList<>();
      try (DirectoryStream<Path> entries = Files.newDirectoryStream(physical)) {
        for (Path entry : entries) {
          names.add(String.valueOf(entry.getFileName()));
          call.progress();
        }
      } catch (DirectoryIteratorException e) {
        throw new IOException(e.getMessage(), e);
      }
      Collections.sort(names);
      return names;
    }
  }

  /** The entries of a folder whose names pass a test; none if it cannot be listed. */
  public List<Path> children(Path folder, Predicate<String> wanted) {
    try {
      List<Path> found = new ArrayList<>();
      for (String name : list(folder)) {
        if (wanted.test(name)) {
          found.add(folder.resolve(name));
        }
      }
      return found;
    } catch (IOException e) {
      return List.of();
    }
  }

  /** Likewise for several folders, each of which is listed only once it is reached. */
  public Stream<Path> children(List<Path> folders, Predicate<String> wanted) {
    return folders.stream().flatMap(folder -> children(folder, wanted).stream());
  }

  /** Reads a regular file to its end, since sysfs and procfs misreport their sizes. */
  public byte[] bytes(Path path) throws IOException {
    try (Watchdog.Call _ = watch(path);
        InputStream in = stream(regularFile(path))) {
      return readAll(in);
    }
  }

  /** Each read has room for a page: a list in sysfs seems to end where no whole record fits. */
  static byte[] readAll(InputStream in) throws IOException {
    byte[] bytes = new byte[2 * PAGE];
    int length = 0;
    for (int count; (count = in.read(bytes, length, bytes.length - length)) >= 0; ) {
      length += count;
      if (length > READ_LIMIT) {
        throw new IOException("larger than " + (READ_LIMIT >> 20) + " MiB");
      }
      if (bytes.length - length < PAGE) {
        bytes = Arrays.copyOf(bytes, Math.min(4 * length, READ_LIMIT + PAGE));
      }
    }
    return Arrays.copyOf(bytes, length);
  }

  /** A plain stream costs a fraction of a channel, but only a channel says why it cannot open. */
  private static InputStream stream(Path file) throws IOException {
    try {
      return new FileInputStream(file.toFile());
    } catch (FileNotFoundException e) {
      return Files.newInputStream(file);
    }
  }

  public String text(Path path) throws IOException {
    return TextInput.decodeUtf8(bytes(path));
  }

  /**
   * The text of a file that need not exist, if it has any. It is trimmed of NULs too, with which
   * archived copies of sysfs are padded.
   */
  public Optional<String> value(Path path) {
    try {
      return Optional.of(text(path).trim()).filter(text -> !text.isEmpty());
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  public BinaryFile open(Path path) throws IOException {
    try (Watchdog.Call _ = watch(path)) {
      return new BinaryFile(workingDirectory.resolve(path), regularFile(path));
    }
  }

  /** Finds a program on PATH, less the entries that depend on the current folder. */
  public Optional<Path> which(String name) {
    return search(name, folder -> folder.startsWith("/"));
  }

  /** Finds a program as a shell would, for which a relative or empty entry counts too. */
  public Optional<Path> whichInShell(String name) {
    return search(name, _ -> true);
  }

  private Optional<Path> search(String name, Predicate<String> wanted) {
    for (String folder : variables.getOrDefault("PATH", "/usr/bin:/bin").split(":", -1)) {
      Path candidate = absolute(folder).resolve(name);
      if (wanted.test(folder) && isExecutable(candidate)) {
        return Optional.of(candidate);
      }
    }
    return Optional.empty();
  }

  /** Refuses a FIFO or a device, on which a read could wait for ever. */
  private Path regularFile(Path path) throws IOException {
    Path file = physical(path);
    // The first test costs less, and only the second takes a name that is not UTF-8.
    if (file.toFile().isFile() || Files.isRegularFile(file)) {
      return file;
    }
    if (Files.isSymbolicLink(file) && Files.notExists(file)) {
      throw new IOException("a broken link to " + Files.readSymbolicLink(file));
    }
    boolean folder = Files.readAttributes(file, BasicFileAttributes.class).isDirectory();
    throw new IOException(folder ? "a folder, not a file" : "not a regular file");
  }

  /** Every call on a file is made within one of these. */
  Watchdog.Call watch(Path path) {
    return Watchdog.on(workingDirectory.resolve(path));
  }

  public Path physical(Path path) {
    Path absolute = workingDirectory.resolve(path);
    return root.getNameCount() == 0 ? absolute : Path.of(root.toString(), absolute.toString());
  }
}
