package rocvet.survey.system;

import java.io.IOException;
import java.nio.file.AccessMode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import rocvet.facts.Gap;
import rocvet.facts.Hardware;
import rocvet.facts.PciAddress;
import rocvet.facts.Sourced;
import rocvet.host.Host;
import rocvet.host.IoErrors;
import rocvet.host.Permission;
import rocvet.survey.files.Gaps;
import rocvet.survey.files.Sysfs;

/** One node of the compute driver's topology, and what of its properties could be read. */
record KfdNode(int index, Kind kind, Map<String, Long> properties) {

  /** What the node turned out to be. */
  enum Kind {
    CPU,
    GPU,
    /** A device cgroup keeps it from this process. */
    WITHHELD,
    /** Not a CPU, but its properties do not say which GPU it is. */
    DAMAGED
  }

  /** In the order of their numbers, which is the runtime's. */
  static List<KfdNode> all(Host host, Gaps gaps) throws IOException {
    return host.list(Hardware.NODES).stream()
        .filter(name -> name.length() < 6 && name.chars().allMatch(c -> c >= '0' && c <= '9'))
        .map(Integer::valueOf)
        .sorted()
        .map(index -> read(host, gaps, index))
        .toList();
  }

  private static KfdNode read(Host host, Gaps gaps, int index) {
    Path folder = Hardware.NODES.resolve(Integer.toString(index));
    Path file = folder.resolve("properties");
    Map<String, Long> properties = Map.of();
    String problem;
    try {
      String text = host.text(file);
      // A last line with no end may have been cut in the middle of its number.
      properties = Sysfs.properties(text.substring(0, text.lastIndexOf('\n') + 1));
      problem = text.trim().isEmpty() ? "an empty file" : "truncated or corrupt";
    } catch (IOException e) {
      if (isWithheld(host, folder, Permission.of(e))) {
        return new KfdNode(index, Kind.WITHHELD, properties);
      }
      problem = IoErrors.describe(e);
    }
    Long simds = properties.get("simd_count");
    if (simds != null && simds == 0) {
      return new KfdNode(index, Kind.CPU, properties);
    }
    if (simds != null
        && properties.containsKey("location_id")
        && properties.containsKey("drm_render_minor")) {
      return new KfdNode(index, Kind.GPU, properties);
    }
    gaps.add(Gap.minor("what the driver says of a device (KFD node " + index + ")", problem, file));
    boolean cpu =
        Sysfs.number(host, folder.resolve("gpu_id")).map(id -> id == 0).orElse(index == 0);
    return new KfdNode(index, cpu ? Kind.CPU : Kind.DAMAGED, properties);
  }

  private static boolean isWithheld(Host host, Path folder, Permission answer) {
    return answer == Permission.BLOCKED
        || (answer == Permission.DENIED
            && (host.variable("SLURM_JOB_ID").isPresent()
                || host.access(folder.resolve("gpu_id"), AccessMode.READ) == Permission.DENIED));
  }

  Path folder() {
    return Hardware.NODES.resolve(Integer.toString(index));
  }

  /** A property; the kernel writes 0 for what it does not know. */
  Optional<Long> known(String key) {
    return Optional.ofNullable(properties.get(key)).filter(value -> value != 0);
  }

  /** Its address. A partition has its number in the function's bits. */
  Optional<PciAddress> location() {
    return known("location_id").map(id -> PciAddress.fromKfd(known("domain").orElse(0L), id));
  }

  Optional<Integer> renderMinor() {
    return Optional.ofNullable(properties.get("drm_render_minor"))
        .filter(minor -> minor >= 0 && minor < 1 << 20)
        .map(Long::intValue);
  }

  /** The size of its frame buffer banks, which is the pool that torch allocates from. */
  Optional<Long> bankBytes(Host host) {
    long total = 0;
    for (Path bank : host.children(folder().resolve("mem_banks"), _ -> true)) {
      Map<String, Long> values =
          Sysfs.properties(host.value(bank.resolve("properties")).orElse(""));
      long heap = values.getOrDefault("heap_type", 0L);
      total += heap == 1 || heap == 2 ? values.getOrDefault("size_in_bytes", 0L) : 0;
    }
    return Optional.of(total).filter(bytes -> bytes > 0);
  }

  /** Whether its PCIe link to a CPU carries atomics; empty where the kernel does not say. */
  Optional<Sourced<Boolean>> atomics(Host host, List<Integer> cpuNodes) {
    // The link to the CPU comes first, before those to other GPUs.
    Path file = folder().resolve("io_links/0/properties");
    Map<String, Long> link = Sysfs.properties(host.value(file).orElse(""));
    long flags = link.getOrDefault("flags", 0L);
    boolean toCpu = cpuNodes.contains(link.getOrDefault("node_to", -1L).intValue());
    return toCpu && link.getOrDefault("type", 0L) == 2 && (flags & 1) != 0
        ? Optional.of(new Sourced<>((flags & 12) == 0, file.toString()))
        : Optional.empty();
  }
}
