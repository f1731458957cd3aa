package rocvet.survey.health;

import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.facts.CardHealth.Pcie;
import rocvet.facts.Gpu;
import rocvet.facts.PciAddress;
import rocvet.facts.Speed.Setup;
import rocvet.host.Host;
import rocvet.survey.files.Sysfs;

/** Reads what decides a GPU's speed, beside its product. */
public final class SetupReader {
  private static final int MOST_UNITS = 1 << 16;

  private SetupReader() {}

  public static Setup read(Host host, Gpu gpu, Pcie pcie) {
    // A Radeon lowers its link when it is idle, and a virtual machine's link is made up.
    return new Setup(
        computeUnits(host, gpu),
        gpu.pci() == null || !gpu.isInstinct() ? null : partitioning(host, gpu.pci()),
        gpu.isInstinct() && pcie.best() != null ? pcie.link() : pcie.best());
  }

  private static @Nullable Integer computeUnits(Host host, Gpu gpu) {
    Map<String, Long> properties =
        Optional.ofNullable(gpu.node())
            .flatMap(node -> host.value(node.folder().resolve("properties")))
            .map(Sysfs::properties)
            .orElse(Map.of());
    long each = properties.getOrDefault("simd_per_cu", 0L);
    long units = each <= 0 ? 0 : properties.getOrDefault("simd_count", 0L) / each;
    return units > 0 && units <= MOST_UNITS ? Integer.valueOf((int) units) : null;
  }

  private static @Nullable String partitioning(Host host, PciAddress card) {
    String modes =
        Stream.of("current_compute_partition", "current_memory_partition")
            .flatMap(file -> host.value(card.folder().resolve(file)).stream())
            .filter(mode -> mode.matches("[A-Z]PX|NPS[0-9]"))
            .collect(Collectors.joining(" "));
    return modes.isEmpty() ? null : modes;
  }
}
