package rocvet.testing;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.AccessMode;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import rocvet.host.BinaryFile;
import rocvet.host.Host;
import rocvet.host.Permission;

/** A rooted host with the faults that files in a folder cannot show, least of all to root. */
final class FaultyHost extends Host {
  private final Path root;
  private final Faults faults;

  static final class Faults {
    final Map<Path, Permission> answers = new HashMap<>();
    final List<Path> readOnly = new ArrayList<>();
    Ownership devices = new Ownership(0, Machine.RENDER_GID, 0660);
    long sharedMemory = 16L << 30;
    String architecture = "x86_64";
    Path installation;
  }

  FaultyHost(Path root, Map<String, String> variables, Path directory, Faults faults) {
    super(root, variables, directory);
    this.root = root;
    this.faults = faults;
  }

  @Override
  public Host as(Map<String, String> variables, Path directory) {
    return new FaultyHost(root, variables, directory, faults);
  }

  @Override
  public Permission access(Path path, AccessMode... modes) {
    if (List.of(modes).contains(AccessMode.WRITE)
        && faults.readOnly.stream().anyMatch(path::startsWith)) {
      return Permission.DENIED;
    }
    var answer = faults.answers.get(path);
    return answer == null || answer == Permission.FAILED ? super.access(path, modes) : answer;
  }

  @Override
  public void tryDevice(Path path) throws IOException {
    refuse(path);
    super.tryDevice(path);
  }

  @Override
  public byte[] bytes(Path path) throws IOException {
    refuse(path);
    return super.bytes(path);
  }

  @Override
  public BinaryFile open(Path path) throws IOException {
    refuse(path);
    return super.open(path);
  }

  @Override
  public List<String> list(Path folder) throws IOException {
    refuse(folder);
    return super.list(folder);
  }

  @Override
  public Ownership ownership(Path path) throws IOException {
    var real = super.ownership(path);
    return path.startsWith("/dev") ? faults.devices : real;
  }

  @Override
  public long capacity(Path path) {
    return faults.sharedMemory;
  }

  @Override
  public long freeSpace(Path path) {
    return 100L << 30;
  }

  @Override
  public String architecture() {
    return faults.architecture;
  }

  @Override
  public Path installation() {
    return faults.installation == null ? super.installation() : faults.installation;
  }

  private void refuse(Path path) throws IOException {
    switch (faults.answers.getOrDefault(path, Permission.GRANTED)) {
      case DENIED -> throw new AccessDeniedException(path.toString());
      case BLOCKED ->
          throw new FileSystemException(path.toString(), null, "Operation not permitted");
      case FAILED -> throw new FileSystemException(path.toString(), null, "Invalid argument");
      case MISSING -> throw new NoSuchFileException(path.toString());
      case GRANTED -> {}
    }
  }
}
