package rocvet.repair;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import rocvet.facts.PythonEnvironment;
import rocvet.host.BinaryFile;
import rocvet.host.Disk;
import rocvet.host.FileTree;
import rocvet.host.Host;
import rocvet.host.IoErrors;
import rocvet.survey.python.InstallFolders;
import rocvet.survey.python.SiteFolders;
import rocvet.survey.python.UvLock;

/**
 * The folder of one install, BASE/lib/pythonX.Y/.rocvet/install-TIME. The installer fills "new",
 * and writes nowhere else in the environment. "old" gets what is moved aside, laid out as in BASE.
 */
public record InstallFolder(Host host, Path path) {
  private static final int READABLE = 0644;
  private static final int LARGEST_MANIFEST = 128 << 20;

  public static List<InstallFolder> all(Host host, PythonEnvironment environment) {
    return InstallFolders.of(
            host, environment.kind().isVirtual(), environment.site(), environment.searchPath())
        .stream()
        .map(path -> new InstallFolder(host, path))
        .toList();
  }

  /** Makes a new one for that folder of packages, whose links must be resolved. */
  public static InstallFolder create(Host host, Path site) throws IOException {
    String name = "install-" + Instant.now().toEpochMilli();
    InstallFolder folder = new InstallFolder(host, InstallFolders.beside(site).resolve(name));
    FileTree tree = new FileTree(host);
    tree.makeFolders(folder.scratch());
    tree.makeFolders(folder.staging().resolve("lib"));
    // As in a venv. Without it, Fedora's pip would fill two folders of packages.
    new Disk(host).createLink(folder.staging().resolve("lib64"), Path.of("lib"));
    return folder;
  }

  /** Where a RECORD's ../../../bin leads from that folder of packages. */
  public static Path baseOf(Path site) {
    return site.resolve("../../..").normalize();
  }

  /** The prefix that the installer installs into. */
  public Path staging() {
    return path.resolve("new");
  }

  /** For the installer's downloads, as /tmp is often small. */
  public Path scratch() {
    return path.resolve("tmp");
  }

  /** The folder of packages that the installer has made; empty until it has. */
  public Optional<Path> stagedSite() {
    return SiteFolders.under(host, staging()).stream().findFirst();
  }

  public List<Distribution> staged() {
    return stagedSite().map(site -> Distribution.in(host, site)).orElse(List.of());
  }

  /** Takes a fetched package out again, to make way for another version of it. */
  public void unstage(Distribution fetched) throws IOException {
    FileTree tree = new FileTree(host);
    Path site = fetched.info().resolveSibling("");
    for (Path file : fetched.files(host).keySet()) {
      Path up = file;
      while (up.startsWith(staging()) && !site.startsWith(up)) {
        tree.delete(up);
        up = PackageSwap.parent(up);
      }
    }
    tree.remove(fetched.info());
  }

  /** Whether it has begun to change the environment, and has not been undone. */
  public boolean hasManifest() {
    return !host.isAbsent(path.resolve(InstallFolders.MANIFEST));
  }

  /** Whether its environment is a uv project's, whose files it may have edited. */
  public boolean isOfAProject() {
    return UvLock.of(host, base()).isPresent();
  }

  public boolean isUnfinished() {
    return host.exists(path.resolve(InstallFolders.UNFINISHED));
  }

  public Manifest manifest() throws IOException {
    Path file = path.resolve(InstallFolders.MANIFEST);
    try (BinaryFile binary = host.open(file);
        InputStream in = binary.stream(0, binary.size())) {
      return Manifest.parse(new String(in.readNBytes(LARGEST_MANIFEST), StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw new IOException(file + ": " + IoErrors.describe(e), e);
    }
  }

  /** From now on, {@code check} has nothing to say of it. */
  public void finish() throws IOException {
    FileTree tree = new FileTree(host);
    tree.remove(staging());
    tree.remove(scratch());
    tree.delete(path.resolve(InstallFolders.UNFINISHED));
  }

  /** Removes it, unless it holds anything of the user's. */
  public void discard() throws IOException {
    if (!hasManifest()) {
      FileTree tree = new FileTree(host);
      tree.remove(path);
      tree.delete(Objects.requireNonNull(path.getParent()));
    }
  }

  Path base() {
    return path.resolve("../../../..").normalize();
  }

  Path old() {
    return path.resolve("old");
  }

  /** The mark is an empty file, which even a full disk has room for. */
  void markUnfinished() throws IOException {
    if (!isUnfinished()) {
      new Disk(host).create(path.resolve(InstallFolders.UNFINISHED), new byte[0], READABLE);
    }
  }

  void write(Disk disk, Manifest manifest) throws IOException {
    markUnfinished();
    disk.write(
        path.resolve(InstallFolders.MANIFEST),
        path.resolve("scratch"),
        manifest.format(),
        READABLE);
  }

  /** The manifest goes first, so that what a kill leaves is never taken for a whole copy. */
  void remove() throws IOException {
    new FileTree(host).delete(path.resolve(InstallFolders.MANIFEST));
    discard();
  }
}
