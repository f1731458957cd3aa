package rocvet.survey.health;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rocvet.facts.CardHealth.Link;
import rocvet.facts.CardHealth.Pcie;
import rocvet.facts.PciAddress;

/** Reads the link between a card and its slot. */
final class PcieReader {
  private static final List<String> SPEEDS = List.of("2.5", "5", "8", "16", "32", "64");
  private static final Pattern TOTAL = Pattern.compile("(?m)^TOTAL_ERR_[A-Z]+ ([0-9]{1,15})$");

  /** The bridges of QEMU and VMware, whose speeds and widths are made up. */
  private static final List<String> EMULATED = List.of("0x1b36", "0x15ad");

  private PcieReader() {}

  /** Measurable says whether the slot's limits tell anything of this card. */
  static Pcie read(CardFiles files, PciAddress card, boolean measurable) {
    // Since Vega 20 a card holds a switch of AMD's, and the GPU's own files show the inner link.
    PciAddress port = card;
    Path above = files.host().real(card.folder()).getParent();
    for (; above != null; above = above.getParent()) {
      PciAddress bridge = PciAddress.parse(String.valueOf(above.getFileName())).orElse(null);
      if (bridge == null) {
        break;
      }
      String vendor = files.word(above.resolve("vendor"));
      if (!vendor.equals("0x1002")) {
        return read(files, card, port, measurable && !EMULATED.contains(vendor) ? above : null);
      }
      port = bridge;
    }
    return read(files, card, port, null);
  }

  private static Pcie read(CardFiles files, PciAddress card, PciAddress port, @Nullable Path slot) {
    Link link = link(files, port.folder(), "current");
    Link best = null;
    if (link != null
        && slot != null
        && !files.word(port.folder().resolve("removable")).equals("removable")
        && !files.word(card.folder().resolve("removable")).equals("removable")) {
      Link own = link(files, port.folder(), "max");
      Link other = link(files, slot, "max");
      best =
          own == null || other == null
              ? null
              : new Link(
                  Math.min(own.generation(), other.generation()),
                  Math.min(own.lanes(), other.lanes()));
    }
    Long replays = files.number(card.folder().resolve("pcie_replay_count"), false);
    return new Pcie(
        port,
        link,
        best,
        errors(files, card, port, "aer_dev_fatal"),
        errors(files, card, port, "aer_dev_nonfatal"),
        errors(files, card, port, "aer_dev_correctable"),
        replays == null || replays < 0 ? null : replays);
  }

  /** The kernel says "Unknown" for a speed, and 0 or 255 for a width. */
  private static @Nullable Link link(CardFiles files, Path device, String which) {
    Integer generation =
        files.parsed(device.resolve(which + "_link_speed"), false, PcieReader::generation);
    Long lanes = files.number(device.resolve(which + "_link_width"), false);
    return generation == null || generation == 0 || lanes == null || lanes < 1 || lanes > 32
        ? null
        : new Link(generation, lanes.intValue());
  }

  /** From "16.0 GT/s PCIe"; 0 for a speed that the kernel does not know. */
  private static @Nullable Integer generation(String text) {
    int unit = text.indexOf(" GT/s");
    if (unit < 0) {
      return text.startsWith("Unknown") ? Integer.valueOf(0) : null;
    }
    return SPEEDS.indexOf(text.substring(0, unit).replace(".0", "")) + 1;
  }

  /** The GPU and the card's outer port may both report one error, so the larger count stands. */
  private static @Nullable Long errors(
      CardFiles files, PciAddress card, PciAddress port, String name) {
    boolean decisive = name.equals("aer_dev_fatal");
    Long own = files.parsed(card.folder().resolve(name), decisive, PcieReader::total);
    Long outer =
        port.equals(card)
            ? null
            : files.parsed(port.folder().resolve(name), decisive, PcieReader::total);
    return own == null || (outer != null && outer > own) ? outer : own;
  }

  private static @Nullable Long total(String text) {
    Matcher total = TOTAL.matcher(text);
    return total.find() ? Long.valueOf(total.group(1)) : null;
  }
}
