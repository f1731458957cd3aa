package rocvet.causes.device;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.facts.DeviceAccess;
import rocvet.facts.DeviceAccess.Group;
import rocvet.facts.DeviceAccess.Mode;
import rocvet.facts.DeviceAccess.Node;
import rocvet.facts.DeviceAccess.State;
import rocvet.facts.DeviceAccess.User;
import rocvet.facts.Facts;
import rocvet.facts.Sourced;
import rocvet.findings.Evidence;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.text.Shell;
import rocvet.text.Words;

public final class NoDevicePermission implements Cause {
  private static final String UDEV_RULES =
      "printf '%s\\n"
          + "' 'KERNEL==\"kfd\", GROUP=\"render\", MODE=\"0660\"' 'SUBSYSTEM==\"drm\","
          + " KERNEL==\"renderD*\", GROUP=\"render\", MODE=\"0660\"' | sudo tee"
          + " /etc/udev/rules.d/71-render-group.rules";

  /** What a user namespace shows for every group that it does not map. */
  private static final long UNMAPPED = 65534;

  @Override
  public Outcome judge(CauseContext context) {
    Facts facts = context.facts();
    DeviceAccess access = facts.access();
    if (context.isAssumed() || facts.hardware().gpus().isEmpty()) {
      return Outcome.absent("no GPU of this machine is to be used");
    }
    if (access.kfd() == null) {
      return Outcome.unknown("access to the device files could not be tested");
    }
    List<Node> denied =
        Stream.concat(Stream.of(access.kfd()), access.render().values().stream())
            .filter(
                node ->
                    node.state() == State.DENIED
                        || (node.state() == State.FAILED && !node.equals(access.kfd())))
            .toList();
    if (!denied.isEmpty()) {
      return Outcome.present(denied(facts, denied));
    }
    List<Evidence> lacking = GivenDeviceFiles.lacking(context);
    if (!lacking.isEmpty() && GivenDeviceFiles.isSchedulersDoing(context)) {
      return Outcome.present(
          error(
                  facts.platform().slurmJob() == null
                      ? "this session was not given a GPU"
                      : "Slurm job " + facts.platform().slurmJob() + " was not given a GPU")
              .effect("The node has GPUs, but torch.cuda.is_available() will be False.")
              .seen(lacking)
              .fix(
                  Remedy.of(
                      "Joining a group will not help. Ask the scheduler for a GPU:",
                      "srun --gres=gpu:1 --pty bash")));
    }
    return Outcome.absent(
        switch (access.kfd().state()) {
          case OPEN -> "the GPU's device files can be opened";
          case MISSING -> "/dev/kfd does not exist, so its permissions are not the problem";
          default -> "/dev/kfd cannot be opened, but not because of its permissions";
        });
  }

  private Finding denied(Facts facts, List<Node> denied) {
    User user = facts.access().user();
    Finding.Builder finding =
        error(
                "you do not have permission to use the GPU through "
                    + denied.getFirst().path()
                    + (denied.size() > 1
                        ? " and " + Words.count(denied.size() - 1, "other device file")
                        : ""))
            .effect(
                "torch.cuda.is_available() will be False. If ROCm cannot open one of these files,"
                    + " it uses no GPU at all.");
    Set<Mode> modes = new LinkedHashSet<>();
    for (Node node : denied) {
      if (node.mode() == null || modes.add(node.mode())) {
        finding.seenAbout(
            node.mode() == null ? "permission denied" : "it has " + node.mode(), node.path());
      }
    }
    if (user != null) {
      finding.seen(
          "your groups in this session are " + Words.list(user.groups()), "/proc/self/status");
    }
    return finding.fix(remedy(facts, user, List.copyOf(modes)));
  }

  private static Remedy remedy(Facts facts, @Nullable User user, List<Mode> modes) {
    List<Group> groups = modes.stream().map(Mode::group).distinct().toList();
    String who = user == null || user.name() == null ? "\"$USER\"" : Shell.quote(user.name());
    String names = (groups.size() == 1 ? "the group " : "the groups ") + Words.and(groups);
    boolean byGroup =
        !modes.isEmpty()
            && modes.stream().allMatch(mode -> mode.groupMayUse() && mode.group().id() != 0);
    Sourced<String> container = facts.platform().container();
    if (byGroup && container != null && groups.stream().anyMatch(group -> group.id() == UNMAPPED)) {
      return container.value().equals("podman")
          ? join(container, groups, names, who)
          : Remedy.of(
              "This container cannot see the host's groups. On the host, ask an administrator to"
                  + " add you to the group that owns the file, then log in again.",
              "sudo usermod -aG \"$(stat -c %G /dev/kfd)\" " + who);
    }
    if (byGroup && user != null && groups.stream().allMatch(group -> user.has(group.id()))) {
      return Remedy.of(
          "You are in "
              + names
              + ", so an access control list or SELinux is blocking you. These commands show"
              + " which:",
          "getfacl /dev/kfd /dev/dri/renderD*",
          "ls -Z /dev/kfd /dev/dri");
    }
    if (byGroup
        && user != null
        && groups.stream()
            .allMatch(group -> user.has(group.id()) || user.enrolled().contains(group.id()))) {
      return Remedy.of(
          "You are in "
              + names
              + ", but this session began before you were added. Log out and log in again, and"
              + " restart any Jupyter, tmux or VS Code server. For this terminal only:",
          groups.stream()
              .filter(group -> !user.has(group.id()))
              .map(group -> "newgrp " + Shell.quote(group))
              .toList());
    }
    if (byGroup) {
      return join(facts.platform().container(), groups, names, who);
    }
    return Remedy.of(
        "No ordinary group may use these files. Ask an administrator to give them to the group"
            + " render and add you to it"
            + (facts.platform().container() == null ? "" : ", on the host")
            + ". Then log in again.",
        UDEV_RULES,
        "sudo udevadm control --reload-rules && sudo udevadm trigger",
        "sudo usermod -aG render " + who);
  }

  private static Remedy join(
      @Nullable Sourced<String> container, List<Group> groups, String names, String who) {
    List<String> commands = new ArrayList<>();
    groups.stream()
        .filter(group -> group.name() == null)
        .forEach(group -> commands.add("sudo groupadd -g " + group.id() + " gpu" + group.id()));
    commands.add(
        "sudo usermod -aG "
            + Shell.quote(
                groups.stream()
                    .map(group -> Objects.requireNonNullElse(group.name(), "gpu" + group.id()))
                    .collect(Collectors.joining(",")))
            + " "
            + who);
    String engine = container == null ? "" : container.value();
    String text = "You are not in " + names + ". ";
    // Inside a container only the host's numbers count, and apptainer keeps the host's groups.
    return switch (engine) {
      case "docker" ->
          Remedy.of(
              text
                  + "Start the container with the host's group, by number (outside a container it"
                  + " would be `"
                  + commands.getLast()
                  + "` and a new login):",
              "docker run --device /dev/kfd --device /dev/dri"
                  + groups.stream()
                      .map(group -> " --group-add " + group.id())
                      .collect(Collectors.joining())
                  + " IMAGE");
      case "podman" ->
          Remedy.of(
              text + "Join on the host, and let the container keep your groups:",
              "podman run --device /dev/kfd --device /dev/dri --group-add keep-groups IMAGE");
      case "kubernetes" ->
          Remedy.of(
              text
                  + "Add "
                  + Words.and(groups.stream().map(Group::id).toList())
                  + " to the pod's securityContext.supplementalGroups.");
      default ->
          Remedy.of(
              text
                  + "Ask an administrator to add you"
                  + (container == null ? "" : ", on the host")
                  + ", then log in again.",
              commands);
    };
  }
}
