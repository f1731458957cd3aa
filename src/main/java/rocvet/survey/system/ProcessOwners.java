package rocvet.survey.system;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import rocvet.host.Host;

/** Names the users that processes run as. The name service is asked once for each. */
public final class ProcessOwners {
  private final Accounts accounts;
  private final Map<Long, String> names = new HashMap<>();

  public ProcessOwners(Host host) {
    accounts = new Accounts(host, true);
  }

  /** The user's name, or number where it has none; empty if the process cannot be seen. */
  public Optional<String> of(long pid) {
    return accounts
        .uid(Path.of("/proc/" + pid))
        .map(uid -> names.computeIfAbsent(uid, _ -> accounts.userName(uid).orElse(uid.toString())));
  }
}
