package rocvet.monitor;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import rocvet.facts.CardHealth;
import rocvet.facts.CardHealth.Holder;
import rocvet.facts.Gpu;
import rocvet.facts.Hardware;
import rocvet.host.Host;

/** Finds the processes that hold each card's memory, over all its partitions. */
public final class MemoryHolders {
  private MemoryHolders() {}

  /** The same GPUs, with their holders. */
  public static Hardware read(Host host, Hardware hardware) {
    ProcessTable table = new ProcessTable(host);
    List<CardHealth> cards =
        hardware.health().cards().stream()
            .map(card -> card.heldBy(holders(host, table, hardware, card)))
            .toList();
    return hardware.with(hardware.health().with(cards));
  }

  /** The largest first. */
  private static List<Holder> holders(
      Host host, ProcessTable table, Hardware hardware, CardHealth card) {
    Map<Long, Holder> byPid = new HashMap<>();
    for (Gpu gpu : hardware.gpus()) {
      for (GpuProcess process :
          card.pci().equals(gpu.pci()) ? table.on(gpu) : List.<GpuProcess>of()) {
        Holder before = byPid.get(process.pid());
        String name = process.name();
        byPid.put(
            process.pid(),
            new Holder(
                process.pid(),
                name == null ? null : name.substring(name.lastIndexOf('/') + 1),
                process.bytes() + (before == null ? 0 : before.bytes()),
                isZombie(host, process.pid())));
      }
    }
    return byPid.values().stream()
        .sorted(Comparator.comparingLong(Holder::bytes).reversed().thenComparingLong(Holder::pid))
        .toList();
  }

  private static boolean isZombie(Host host, long pid) {
    return host.value(Path.of("/proc/" + pid + "/status")).orElse("").contains("State:\tZ");
  }
}
