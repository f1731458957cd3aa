package rocvet.facts;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Whether the process can open the GPU's device files.
 *
 * @param render by minor number, for each GPU that has a KFD node
 */
public record DeviceAccess(@Nullable User user, @Nullable Node kfd, Map<Integer, Node> render) {
  public static final DeviceAccess UNKNOWN = new DeviceAccess(null, null, Map.of());

  /** A group; its name is null where the system has none for the number. */
  public record Group(long id, @Nullable String name) {
    @Override
    public String toString() {
      return name == null ? Long.toString(id) : name;
    }
  }

  /**
   * Whom the process runs as.
   *
   * @param groups those the process has
   * @param enrolled those that a new login would give
   */
  public record User(long uid, @Nullable String name, List<Group> groups, Set<Long> enrolled) {
    public boolean has(long gid) {
      return groups.stream().anyMatch(group -> group.id() == gid);
    }
  }

  /** What opening a device for reading and writing comes to. */
  public enum State {
    OPEN,
    MISSING,
    /** EACCES: its mode and group shut the user out. */
    DENIED,
    /** EPERM: a device cgroup withholds it. */
    BLOCKED,
    /** The driver refuses for another reason. */
    FAILED
  }

  /** A device file's owner, group and permission bits. */
  public record Mode(long uid, Group group, int bits) {
    public boolean groupMayUse() {
      return (bits & 060) == 060;
    }

    /** What in these bits lets the user read and write; empty if nothing does. */
    public Optional<String> grant(User user) {
      if (user.uid() == uid && (bits & 0600) == 0600 && uid != 0) {
        return Optional.of("owning it");
      }
      if ((bits & 0666) == 0666) {
        return Optional.of("its mode, which is open to all");
      }
      if (user.uid() == 0) {
        return Optional.of("being root");
      }
      return user.has(group.id()) && groupMayUse()
          ? Optional.of("the group " + group)
          : Optional.empty();
    }

    @Override
    public String toString() {
      return "mode 0" + Integer.toOctalString(bits) + ", group " + group;
    }
  }

  /** A device file; the error is null unless it FAILED, or a command line leaves it out. */
  public record Node(Path path, State state, @Nullable Mode mode, @Nullable String error) {}

  public Optional<Node> renderNode(Gpu gpu) {
    return Optional.ofNullable(gpu.node()).map(Gpu.Node::renderMinor).map(render::get);
  }

  /**
   * As it would be in a container that a command line starts.
   *
   * @param lacks how that leaves out the GPU's device files; null if it does not
   * @param given the render nodes that it names; empty for all
   * @param asRoot whether this user's permissions do not count in there
   */
  public DeviceAccess inContainer(@Nullable String lacks, Set<Integer> given, boolean asRoot) {
    if (lacks != null) {
      return new DeviceAccess(
          user, new Node(Path.of("/dev/kfd"), State.MISSING, null, lacks), Map.of());
    }
    Map<Integer, Node> nodes = new TreeMap<>(render);
    nodes.replaceAll(
        (minor, node) ->
            given.isEmpty() || given.contains(minor)
                ? opened(node, asRoot)
                : new Node(node.path(), State.MISSING, null, null));
    return new DeviceAccess(user, kfd == null ? null : opened(kfd, asRoot), nodes);
  }

  private static Node opened(Node node, boolean asRoot) {
    return asRoot && node.state() == State.DENIED
        ? new Node(node.path(), State.OPEN, node.mode(), null)
        : node;
  }

  /** How a container's command line leaves out the device files, if it is known to. */
  public Optional<String> leftOut() {
    return Optional.ofNullable(kfd).filter(node -> node.state() == State.MISSING).map(Node::error);
  }

  public boolean kfdIs(State state) {
    return kfd != null && kfd.state() == state;
  }
}
