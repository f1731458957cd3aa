package rocvet.survey.system;

import java.io.IOException;
import java.nio.file.AccessMode;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import rocvet.facts.DeviceAccess;
import rocvet.facts.DeviceAccess.Mode;
import rocvet.facts.DeviceAccess.Node;
import rocvet.facts.DeviceAccess.State;
import rocvet.facts.DeviceAccess.User;
import rocvet.facts.Gpu;
import rocvet.facts.Hardware;
import rocvet.host.Host;
import rocvet.host.IoErrors;
import rocvet.host.Permission;

/** Tests real access to the GPU's device files, whatever groups the user is in. */
public final class AccessReader {
  /** The folder in /proc of rocvet's own process. */
  public static final Path SELF = Path.of("/proc/self");

  private static final Path KFD = Path.of("/dev/kfd");

  private AccessReader() {}

  /** For the process with that folder in /proc. */
  public static DeviceAccess read(Host host, Hardware hardware, Path process) {
    Map<Integer, Node> render = renderNodes(host, hardware);
    Node kfd = probe(host, KFD, true);
    boolean denied =
        kfd.state() == State.DENIED
            || render.values().stream().anyMatch(node -> node.state() == State.DENIED);
    Accounts accounts = new Accounts(host, denied);
    User user = accounts.user(process).orElse(null);
    User self = process.equals(SELF) ? user : accounts.user(SELF).orElse(null);
    User other = Objects.equals(user, self) ? null : user;
    Map<Long, DeviceAccess.Group> groups = new HashMap<>();
    Function<Long, DeviceAccess.Group> group = id -> groups.computeIfAbsent(id, accounts::group);
    render.replaceAll((_, node) -> describe(host, node, group, other));
    return new DeviceAccess(user, describe(host, kfd, group, other), render);
  }

  /** Only what access(2) says: no account is looked up, and no device is opened. */
  public static DeviceAccess states(Host host, Hardware hardware) {
    return new DeviceAccess(null, probe(host, KFD, false), renderNodes(host, hardware));
  }

  private static Map<Integer, Node> renderNodes(Host host, Hardware hardware) {
    Map<Integer, Node> render = new TreeMap<>();
    for (Gpu gpu : hardware.gpus()) {
      Integer minor = gpu.node() == null ? null : gpu.node().renderMinor();
      if (minor != null && minor != 0) {
        render.put(minor, probe(host, Path.of("/dev/dri/renderD" + minor), false));
      }
    }
    return render;
  }

  private static Node probe(Host host, Path device, boolean open) {
    Permission answer = host.access(device, AccessMode.READ, AccessMode.WRITE);
    String error = null;
    // Only an open shows that the driver refuses. A render node is not opened: that wakes its GPU.
    if (answer == Permission.GRANTED && open) {
      try {
        host.tryDevice(device);
      } catch (IOException e) {
        answer = Permission.of(e);
        error = answer == Permission.FAILED ? IoErrors.describe(e) : null;
      }
    }
    State state =
        switch (answer) {
          case GRANTED -> State.OPEN;
          case MISSING -> State.MISSING;
          case DENIED -> State.DENIED;
          case BLOCKED -> State.BLOCKED;
          case FAILED -> State.FAILED;
        };
    return new Node(device, state, null, error);
  }

  /** Adds the file's mode. For another user or set of groups than ours, the mode must decide. */
  private static Node describe(
      Host host, Node node, Function<Long, DeviceAccess.Group> group, @Nullable User other) {
    Mode mode;
    try {
      Host.Ownership owner = host.ownership(node.path());
      mode = new Mode(owner.uid(), group.apply(owner.gid()), owner.mode());
    } catch (IOException e) {
      return node;
    }
    State state = node.state();
    if (other != null && (state == State.OPEN || state == State.DENIED)) {
      state =
          mode.grant(other).isPresent()
              ? State.OPEN
              : host.hasAcl(node.path()) ? state : State.DENIED;
    }
    return new Node(node.path(), state, mode, node.error());
  }
}
