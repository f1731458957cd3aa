package rocvet.snapshot;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import rocvet.host.Host;

/**
 * Every name that the host, the user and the home folder go by. A snapshot carries them until it is
 * redacted, so that this can be done on another machine.
 */
public record MachineNames(List<String> hosts, List<String> users, List<Path> homes) {
  static MachineNames of(Host host) {
    return new MachineNames(
        Stream.concat(
                host.value(Path.of("/proc/sys/kernel/hostname")).stream(),
                values(host, "HOSTNAME", "SLURM_SUBMIT_HOST"))
            .distinct()
            .toList(),
        values(host, "USER", "LOGNAME", "SUDO_USER").distinct().toList(),
        host.home().map(host::real).stream().toList());
  }

  private static Stream<String> values(Host host, String... variables) {
    return Stream.of(variables).map(host::variable).flatMap(Optional::stream);
  }
}
