package rocvet.shell.eval;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import rocvet.host.BinaryFile;
import rocvet.host.Host;
import rocvet.host.TextInput;

/** The files as a script would find them, which its own earlier commands may have changed. */
public final class FileView {
  private static final int LARGEST = 1 << 20;
  private static final int MOST_PATHS = 200;
  private static final Set<String> OWN_TO_A_NODE = Set.of("dev", "sys", "proc", "tmp", "run");

  private final Host host;
  private final Budget budget;
  private boolean otherNode;
  private final Set<Path> changed = new HashSet<>();
  private boolean anyMade;
  private boolean anyChanged;
  private boolean inContainer;

  /** Another node is taken to share this one's home and project folders. */
  public FileView(Host host, Budget budget, boolean otherNode) {
    this.host = host;
    this.budget = budget;
    this.otherNode = otherNode;
  }

  public Host host() {
    return host;
  }

  /** A script's text, whichever system saved it. */
  public static String read(Host host, Path file) throws IOException {
    try (BinaryFile opened = host.open(file)) {
      if (opened.size() > LARGEST) {
        throw new IOException("it is larger than 1 MiB, which is the limit");
      }
    }
    String text = TextInput.decode(host.bytes(file));
    if (Unknown.isIn(text)) {
      throw new IOException("it is not a text file");
    }
    return text.replace("\r\n", "\n").replace('\r', '\n');
  }

  public String read(Path file) throws IOException {
    if (isChanged(file)) {
      throw new IOException("the script itself changes that file");
    }
    String text = read(host, file);
    budget.characters(text.length());
    return text;
  }

  /** Empty if the name, or the folder that it starts from, is not known. */
  public static Optional<Path> resolve(State state, String name) {
    String whole = name.startsWith("/") ? name : state.folder + "/" + name;
    return Unknown.isIn(whole) || name.isEmpty() ? Optional.empty() : Optional.of(Path.of(whole));
  }

  /** Notes that a command may have made, changed or removed that file or folder. */
  public void change(State state, String name) {
    Optional<Path> path = resolve(state, name).map(Path::normalize);
    anyMade |= path.isEmpty();
    anyChanged |= changed.size() >= MOST_PATHS;
    if (!anyChanged) {
      path.filter(file -> !file.startsWith("/dev")).ifPresent(changed::add);
    }
  }

  /** Notes that a command may have made any file. */
  public void makeAny() {
    anyMade = true;
  }

  /** Returns what it was before. */
  public boolean setInContainer(boolean inside) {
    boolean before = inContainer;
    inContainer = inside;
    return before;
  }

  /** Returns what it was before. */
  public boolean setOtherNode(boolean other) {
    boolean before = otherNode;
    otherNode = other;
    return before;
  }

  /** The answer of {@code test -d} and its like. */
  public Truth test(char kind, Path path) {
    budget.step();
    Path plain = path.normalize();
    boolean local = plain.getNameCount() > 0 && OWN_TO_A_NODE.contains(plain.getName(0).toString());
    boolean shared = isShared(plain);
    if (inContainer || isChanged(plain) || (otherNode && local && !shared)) {
      return Truth.UNKNOWN;
    }
    if (!host.exists(path) && !host.isLink(path)) {
      boolean made = anyMade || changed.stream().anyMatch(file -> file.startsWith(plain));
      return made || (otherNode && !shared) ? Truth.UNKNOWN : Truth.FALSE;
    }
    return switch (kind) {
      case 'e' -> Truth.of(host.exists(path));
      case 'f' -> Truth.of(host.isFile(path));
      case 'd' -> Truth.of(host.isDirectory(path));
      case 'L', 'h' -> Truth.of(host.isLink(path));
      case 'x' -> host.isFile(path) ? Truth.of(host.isExecutable(path)) : Truth.UNKNOWN;
      default -> Truth.UNKNOWN;
    };
  }

  /**
   * The file that a command's name stands for: empty for none, and unknown text if it may be any.
   */
  public String find(State state, String program) {
    if (Unknown.isIn(program) || inContainer) {
      return Unknown.TEXT;
    }
    if (program.contains("/")) {
      return resolve(state, program).map(Path::toString).orElse(Unknown.TEXT);
    }
    String list = state.get("PATH").value();
    for (String entry : (list == null ? "/usr/local/bin:/usr/bin:/bin" : list).split(":", -1)) {
      budget.spend(8);
      Path file = resolve(state, (entry.isEmpty() ? "." : entry) + "/" + program).orElse(null);
      if (file == null) {
        return Unknown.TEXT;
      }
      if (host.isExecutable(file)) {
        return file.toString();
      }
    }
    return otherNode ? Unknown.TEXT : "";
  }

  /** Whether every node of a cluster is likely to have the same file there. */
  public boolean isShared(Path path) {
    return path.startsWith(host.workingDirectory())
        || host.home().filter(path::startsWith).isPresent();
  }

  private boolean isChanged(Path file) {
    Path plain = file.normalize();
    return anyChanged || changed.stream().anyMatch(plain::startsWith);
  }
}
