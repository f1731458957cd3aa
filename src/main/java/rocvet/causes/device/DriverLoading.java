package rocvet.causes.device;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import rocvet.facts.Driver;
import rocvet.facts.Facts;
import rocvet.facts.Version;
import rocvet.tables.Chip;
import rocvet.text.Shell;

/** What keeps amdgpu from loading, and the commands that take it away. */
final class DriverLoading {
  private DriverLoading() {}

  /** Comments out each modprobe line. A kernel parameter needs the boot loader, and a person. */
  static List<String> unblock(Driver driver) {
    return driver.blockers().stream()
        .filter(blocker -> !blocker.isKernelParameter())
        .map(
            blocker -> "sudo sed -i '" + blocker.line() + "s/^/# /' " + Shell.quote(blocker.file()))
        .toList();
  }

  /** The Linux that the GPUs need, if the running kernel's own amdgpu is older than that. */
  static Optional<Version> newerKernelNeeded(Facts facts) {
    Version running = facts.platform().kernelVersion().orElse(null);
    return facts.hardware().gpus().stream()
        .flatMap(gpu -> gpu.target().flatMap(Chip::of).map(Chip::firstKernel).stream())
        .max(Comparator.naturalOrder())
        .filter(needed -> running != null && running.before(needed));
  }
}
