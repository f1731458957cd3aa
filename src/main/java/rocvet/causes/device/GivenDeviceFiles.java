package rocvet.causes.device;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import rocvet.causes.CauseContext;
import rocvet.facts.DeviceAccess;
import rocvet.facts.DeviceAccess.State;
import rocvet.facts.Facts;
import rocvet.facts.Hardware;
import rocvet.findings.Evidence;
import rocvet.runtime.Device;
import rocvet.text.Words;

/** Whether the process was given the device files of any GPU that the driver has. */
final class GivenDeviceFiles {
  private GivenDeviceFiles() {}

  /** What shows that it was given none; empty if it has a GPU, or the driver has none to give. */
  static List<Evidence> lacking(CauseContext context) {
    Facts facts = context.facts();
    List<Device> candidates =
        context.prediction().devices().stream()
            .filter(device -> device.fate() != Device.Fate.NO_NODE)
            .toList();
    List<Integer> withheld = facts.hardware().withheldNodes();
    List<Evidence> evidence = new ArrayList<>();
    if (context.isAssumed() || (candidates.isEmpty() && withheld.isEmpty())) {
      return evidence;
    }
    Optional.ofNullable(facts.access().kfd())
        .flatMap(GivenDeviceFiles::describe)
        .ifPresent(evidence::add);
    if (candidates.stream().allMatch(device -> device.fate() == Device.Fate.WITHHELD)) {
      facts.access().render().values().stream()
          .flatMap(node -> describe(node).stream())
          .limit(2)
          .forEach(evidence::add);
      if (!withheld.isEmpty()) {
        evidence.add(
            new Evidence(
                "a limit on devices (cgroup) blocks " + Words.count(withheld.size(), "GPU"),
                Hardware.NODES));
      }
    }
    return evidence;
  }

  /** Whether a scheduler, and not a container's engine, keeps them back. */
  static boolean isSchedulersDoing(CauseContext context) {
    Facts facts = context.facts();
    boolean cgroup =
        facts.access().kfdIs(State.BLOCKED)
            || !facts.hardware().withheldNodes().isEmpty()
            || facts.access().render().values().stream()
                .anyMatch(node -> node.state() == State.BLOCKED);
    return cgroup
        && !facts.access().kfdIs(State.MISSING)
        && (facts.platform().slurmJob() != null || facts.platform().container() == null);
  }

  private static Optional<Evidence> describe(DeviceAccess.Node node) {
    String path = node.path().toString();
    return switch (node.state()) {
      case MISSING -> Optional.of(new Evidence(path + " does not exist", path));
      case BLOCKED -> Optional.of(new Evidence("a limit on devices (cgroup) blocks " + path, path));
      default -> Optional.empty();
    };
  }
}
