package rocvet.monitor;

import java.nio.file.AccessMode;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import rocvet.facts.Gpu;
import rocvet.host.Host;
import rocvet.host.Permission;
import rocvet.survey.files.Sysfs;

/** The compute driver's list of processes, read once. */
final class ProcessTable {
  private static final Path FOLDER = Path.of("/sys/class/kfd/kfd/proc");
  private static final String MEMORY = "vram_";

  /** The kernel gives the first pid namespace this fixed number. */
  private static final Path HOST_PIDS = Path.of("pid:[4026531836]");

  private final Host host;
  private final Map<Long, SortedMap<Long, GpuProcess>> byGpuId = new HashMap<>();
  private final boolean known;

  ProcessTable(Host host) {
    this.host = host;
    known = host.access(FOLDER, AccessMode.READ) == Permission.GRANTED;
    host.children(FOLDER, _ -> true).forEach(this::add);
  }

  boolean isKnown() {
    return known;
  }

  /** By pid. */
  List<GpuProcess> on(Gpu gpu) {
    if (gpu.node() == null || byGpuId.isEmpty()) {
      return List.of();
    }
    return Sysfs.number(host, gpu.node().folder().resolve("gpu_id"))
        .map(byGpuId::get)
        .map(byPid -> List.copyOf(byPid.values()))
        .orElse(List.of());
  }

  private void add(Path folder) {
    Long pid = Sysfs.parse(String.valueOf(folder.getFileName())).orElse(null);
    if (pid == null) {
      return;
    }
    // A process has a memory file for every GPU. It uses those on which it has memory or a queue.
    Set<Long> queued = new HashSet<>();
    for (Path queue : host.children(folder.resolve("queues"), _ -> true)) {
      Sysfs.number(host, queue.resolve("gpuid")).ifPresent(queued::add);
    }
    Map<Long, Long> held = new HashMap<>();
    for (Path file : host.children(folder, name -> name.startsWith(MEMORY))) {
      Long id =
          Sysfs.parse(String.valueOf(file.getFileName()).substring(MEMORY.length())).orElse(null);
      Long bytes = Sysfs.number(host, file).orElse(null);
      if (id != null && bytes != null && bytes >= 0 && (bytes > 0 || queued.contains(id))) {
        held.put(id, bytes);
      }
    }
    String name = held.isEmpty() ? null : name(Path.of("/proc/" + pid)).orElse(null);
    if (held.isEmpty() || (name == null && hasExited(folder))) {
      return;
    }
    held.forEach(
        (id, bytes) ->
            byGpuId
                .computeIfAbsent(id, _ -> new TreeMap<>())
                .put(pid, new GpuProcess(pid, name, bytes)));
  }

  private Optional<String> name(Path process) {
    return host.value(process.resolve("cmdline"))
        .map(line -> line.split("\0", 2)[0])
        .or(() -> host.value(process.resolve("comm")));
  }

  /** In a container, or where /proc hides other users, a process with no name may be running. */
  private boolean hasExited(Path folder) {
    return host.isAbsent(folder)
        || (host.linkTarget(Path.of("/proc/self/ns/pid")).equals(Optional.of(HOST_PIDS))
            && host.value(Path.of("/proc/1/comm")).isPresent());
  }
}
