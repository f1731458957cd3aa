package rocvet.survey.system;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import rocvet.facts.DeviceAccess.Group;
import rocvet.facts.DeviceAccess.User;
import rocvet.host.Host;
import rocvet.host.process.CapturedProcess;
import rocvet.survey.files.Sysfs;

/** Users and groups: from /etc, and from the name service only where the caller allows that. */
public final class Accounts {

  /** Past this, rocvet goes on without the user's or group's name. */
  private static final Duration LIMIT = Duration.ofSeconds(2);

  private final Host host;
  private final boolean askNameService;
  private final List<List<String>> groups;

  /** Asking starts a process and may wait on a directory server, so it is kept for a fault. */
  public Accounts(Host host, boolean askNameService) {
    this.host = host;
    this.askNameService = askNameService;
    groups = records(host.value(Path.of("/etc/group")).orElse(""));
  }

  /** Whom a process runs as, from its folder in /proc. */
  Optional<User> user(Path process) {
    Map<String, List<Long>> status = new HashMap<>();
    for (String line : host.value(process.resolve("status")).orElse("").lines().toList()) {
      if (line.startsWith("Uid:") || line.startsWith("Gid:") || line.startsWith("Groups:")) {
        status.put(line.substring(0, line.indexOf(':')), numbers(line));
      }
    }
    List<Long> uids = status.getOrDefault("Uid", List.of());
    List<Long> gids = status.getOrDefault("Gid", List.of());
    if (uids.isEmpty() || gids.isEmpty()) {
      return Optional.empty();
    }
    Set<Long> held = new LinkedHashSet<>(gids.subList(0, 1));
    held.addAll(status.getOrDefault("Groups", List.of()));
    String name = userName(uids.getFirst()).orElse(null);
    List<Group> named =
        held.stream().map(id -> new Group(id, name(groups, id).orElse(null))).toList();
    return Optional.of(
        new User(uids.getFirst(), name, named, name == null ? Set.of() : enrolled(name)));
  }

  public Optional<Long> uid(Path process) {
    return host.value(process.resolve("status"))
        .orElse("")
        .lines()
        .filter(line -> line.startsWith("Uid:"))
        .flatMap(line -> numbers(line).stream())
        .findFirst();
  }

  Optional<String> userName(long uid) {
    return name(records(host.value(Path.of("/etc/passwd")).orElse("")), uid)
        .or(() -> lookUp("passwd", uid));
  }

  Group group(long id) {
    return new Group(id, name(groups, id).or(() -> lookUp("group", id)).orElse(null));
  }

  private Set<Long> enrolled(String user) {
    Set<Long> ids = new TreeSet<>(numbers(ask("id", "-G", "--", user)));
    for (List<String> group : groups) {
      if (List.of(group.get(3).split(",", -1)).contains(user)) {
        Sysfs.parse(group.get(2)).ifPresent(ids::add);
      }
    }
    return ids;
  }

  private Optional<String> lookUp(String database, long id) {
    return name(records(ask("getent", database, Long.toString(id))), id);
  }

  private String ask(String program, String... arguments) {
    Path path = Path.of("/usr/bin", program);
    try {
      return askNameService && host.isExecutable(path)
          ? CapturedProcess.run(host, path, List.of(arguments), LIMIT).output()
          : "";
    } catch (IOException e) {
      return "";
    }
  }

  private static Optional<String> name(List<List<String>> records, long id) {
    String number = Long.toString(id);
    return records.stream()
        .filter(fields -> fields.get(2).equals(number))
        .map(List::getFirst)
        .findFirst();
  }

  private static List<List<String>> records(String text) {
    return text.lines()
        .map(line -> List.of(line.split(":", -1)))
        .filter(fields -> fields.size() >= 4)
        .toList();
  }

  private static List<Long> numbers(String text) {
    return Stream.of(text.strip().replace('\t', ' ').split(" ", -1))
        .flatMap(word -> Sysfs.parse(word).stream())
        .toList();
  }
}
