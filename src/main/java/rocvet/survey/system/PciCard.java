package rocvet.survey.system;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rocvet.facts.PciAddress;
import rocvet.host.Host;
import rocvet.survey.files.Gaps;
import rocvet.survey.files.Sysfs;

/**
 * An AMD display or accelerator function on the PCI bus.
 *
 * @param driver the kernel driver bound to it; null if there is none
 */
record PciCard(PciAddress address, Path folder, @Nullable Long device, @Nullable String driver) {
  private static final Path DEVICES = Path.of("/sys/bus/pci/devices");
  private static final long AMD = 0x1002;
  private static final long NVIDIA = 0x10de;

  /** The cards; whether that list is whole; and whether there is a GPU of NVIDIA's. */
  record Bus(List<PciCard> cards, boolean whole, boolean nvidia) {}

  static Bus scan(Host host, Gaps gaps) {
    List<String> names;
    try {
      names = host.list(DEVICES);
    } catch (IOException e) {
      // Some virtual machines have sysfs and no PCI bus.
      boolean noBus = host.isAbsent(DEVICES) && host.isDirectory(Path.of("/sys/class"));
      if (!noBus) {
        gaps.minor("the PCI devices", e, DEVICES);
      }
      return new Bus(List.of(), noBus, false);
    }
    List<PciCard> cards = new ArrayList<>();
    boolean whole = true;
    boolean nvidia = false;
    for (String name : names) {
      PciAddress address = PciAddress.parse(name).orElse(null);
      if (address == null) {
        continue;
      }
      Path folder = address.folder();
      Long vendor = gaps.number(host, "a PCI device's vendor", folder.resolve("vendor"));
      if (vendor != null && vendor != AMD && vendor != NVIDIA) {
        continue;
      }
      PciCard card = at(host, address);
      Long kind = gaps.number(host, "a PCI device's class", folder.resolve("class"));
      // AMD's vendor id is also on the audio functions and switch ports of its cards.
      boolean gpu = kind != null && (kind >> 16 == 0x03 || kind >> 16 == 0x12);
      if ("amdgpu".equals(card.driver)
          || "radeon".equals(card.driver)
          || (gpu && Objects.equals(vendor, AMD))) {
        cards.add(card);
      } else {
        nvidia |= gpu && vendor != null;
        whole &= kind != null && (vendor != null || !gpu);
      }
    }
    return new Bus(cards, whole, nvidia);
  }

  static PciCard at(Host host, PciAddress address) {
    Path folder = address.folder();
    return new PciCard(
        address,
        folder,
        Sysfs.number(host, folder.resolve("device")).orElse(null),
        host.linkTarget(folder.resolve("driver"))
            .map(Path::getFileName)
            .map(Path::toString)
            .orElse(null));
  }

  Path file(String name) {
    return folder.resolve(name);
  }

  Optional<Integer> renderMinor(Host host) {
    return host.children(file("drm"), name -> name.matches("renderD[0-9]{1,4}")).stream()
        .map(
            path ->
                Integer.valueOf(String.valueOf(path.getFileName()).substring("renderD".length())))
        .findFirst();
  }
}
