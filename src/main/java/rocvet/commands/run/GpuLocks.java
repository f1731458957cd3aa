package rocvet.commands.run;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import rocvet.facts.Gpu;
import rocvet.host.FileLocks;
import rocvet.host.Host;

/**
 * Marks GPUs as taken, by a lock on their KFD node's gpu_id. Every user may open that file, and the
 * kernel ends the lock with the last process that has it open, so nothing is ever left to clean up.
 * The launcher opens the files, since the JVM is gone before the command starts.
 */
final class GpuLocks {
  private final Map<Integer, Integer> descriptors = new HashMap<>();
  private final LaunchPlan plan;

  GpuLocks(Host host, LaunchPlan plan) {
    this.plan = plan;
    for (String pair : host.variable("ROCVET_LEASE_FILES").orElse("").split(" ", -1)) {
      if (pair.matches("[0-9]{1,6}:[0-9]{1,9}")) {
        String[] parts = pair.split(":", -1);
        descriptors.put(Integer.valueOf(parts[0]), Integer.valueOf(parts[1]));
      }
    }
  }

  /** Takes the GPU, unless another run has it. */
  boolean takeIfFree(Gpu gpu) {
    if (descriptor(gpu).filter(file -> !FileLocks.tryExclusive(file)).isPresent()) {
      return false;
    }
    share(gpu);
    return true;
  }

  /** The lock that is kept is a shared one, so a GPU stays taken until its last run ends. */
  void share(Gpu gpu) {
    descriptor(gpu).filter(FileLocks::tryShared).ifPresent(plan::keep);
  }

  private Optional<Integer> descriptor(Gpu gpu) {
    return Optional.ofNullable(gpu.node()).map(node -> descriptors.get(node.index()));
  }
}
