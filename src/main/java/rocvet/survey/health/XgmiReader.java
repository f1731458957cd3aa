package rocvet.survey.health;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Gpu;
import rocvet.facts.Hardware;
import rocvet.host.Host;
import rocvet.survey.files.Sysfs;

/** Reads the links between cards. It leaves xgmi_error alone, since a read clears that. */
final class XgmiReader {
  private static final long XGMI_LINK = 11;

  /** Where gpu_metrics 1.7 and 1.8 have the state of each port. */
  private static final int STATES = 264;

  private static final int PORTS = 8;

  private final Host host;
  private final List<Long> hives = new ArrayList<>(List.of(0L));

  XgmiReader(Host host) {
    this.host = host;
  }

  /** 0 for none, and otherwise a number from 1 that the cards of one hive share. */
  @Nullable Integer hive(Gpu gpu) {
    Long id = properties(gpu, "properties").get("hive_id");
    if (id != null && !hives.contains(id)) {
      hives.add(id);
    }
    return id == null ? null : hives.indexOf(id);
  }

  /** Whether XGMI, and not PCIe, carries its traffic with the CPU. */
  boolean joinsCpu(Gpu gpu, Hardware hardware) {
    Map<String, Long> link = properties(gpu, "io_links/0/properties");
    return link.getOrDefault("type", 0L) == XGMI_LINK
        && hardware.cpuNodes().contains(link.getOrDefault("node_to", -1L).intValue());
  }

  /** Which port is unused differs from card to card, so only the count can be compared. */
  static @Nullable Integer linksUp(CardFiles files, Path card) {
    byte[] table = files.bytes(card.resolve("gpu_metrics"), false);
    if (table == null
        || table.length < STATES + 2 * PORTS
        || table[2] != 1
        || (table[3] != 7 && table[3] != 8)) {
      return null;
    }
    ByteBuffer states = ByteBuffer.wrap(table).order(ByteOrder.LITTLE_ENDIAN);
    int up = 0;
    int stated = 0;
    for (int port = 0; port < PORTS; port++) {
      // 1 is up and 0 is down; all ones is a port that is disabled, or that firmware leaves out.
      short state = states.getShort(STATES + 2 * port);
      if (state < -1 || state > 2) {
        return null;
      }
      up += state == 1 ? 1 : 0;
      stated += state == -1 ? 0 : 1;
    }
    return stated == 0 ? null : up;
  }

  private Map<String, Long> properties(Gpu gpu, String file) {
    Gpu.Node node = gpu.node();
    String text = node == null ? "" : host.value(node.folder().resolve(file)).orElse("");
    return Sysfs.properties(text);
  }
}
