package rocvet.facts;

import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rocvet.text.Words;

/** A PCI device's address: {@code 0000:03:00.0}. */
public record PciAddress(int domain, int bus, int device, int function) {
  private static final Pattern FORM =
      Pattern.compile("([0-9a-f]{4,7}):([0-9a-f]{2}):([0-9a-f]{2})\\.([0-7])");

  public static Optional<PciAddress> parse(String text) {
    Matcher match = FORM.matcher(text);
    return match.matches()
        ? Optional.of(
            new PciAddress(
                Integer.parseInt(match.group(1), 16),
                Integer.parseInt(match.group(2), 16),
                Integer.parseInt(match.group(3), 16),
                Integer.parseInt(match.group(4), 16)))
        : Optional.empty();
  }

  /** Decodes KFD's domain and location_id. */
  public static PciAddress fromKfd(long domain, long location) {
    int id = (int) location;
    return new PciAddress((int) domain, (id >> 8) & 0xff, (id >> 3) & 31, id & 7);
  }

  public PciAddress withFunction(int other) {
    return new PciAddress(domain, bus, device, other);
  }

  /** The device's folder in sysfs. */
  public Path folder() {
    return Path.of("/sys/bus/pci/devices", toString());
  }

  @Override
  public String toString() {
    return hex(domain, 4) + ":" + hex(bus, 2) + ":" + hex(device, 2) + "." + function;
  }

  private static String hex(int value, int width) {
    return Words.zeroPadded(Integer.toHexString(value), width);
  }
}
