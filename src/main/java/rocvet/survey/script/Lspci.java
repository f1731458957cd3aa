package rocvet.survey.script;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rocvet.host.Host;

/** What a bare lspci prints, by which scripts such as webui.sh choose their override. */
record Lspci(Host host, String names) {
  private static final Path DEVICES = Path.of("/sys/bus/pci/devices");
  private static final Pattern NEXT_HEADING = Pattern.compile("\n[^\t#\n]");

  /** Empty without lspci's own list of names, or where that lacks a GPU. */
  static Optional<String> output(Host host) {
    return Stream.of("/usr/share/misc/pci.ids", "/usr/share/hwdata/pci.ids", "/usr/share/pci.ids")
        .flatMap(file -> host.value(Path.of(file)).stream())
        .findFirst()
        .flatMap(names -> new Lspci(host, "\n" + names + "\n").lines());
  }

  private Optional<String> lines() {
    List<Path> devices = host.children(DEVICES, name -> name.length() > "0000:".length());
    boolean oneDomain = devices.stream().allMatch(device -> address(device).startsWith("0000:"));
    StringBuilder text = new StringBuilder();
    for (Path device : devices) {
      String kind = number(device, "class");
      String vendor = number(device, "vendor");
      String model = number(device, "device");
      String revision = number(device, "revision");
      if (kind.length() != 6) {
        return Optional.empty();
      }
      Optional<String> name = below(vendor, model);
      // lspci then asks udev, which may know it.
      if (name.isEmpty() && kind.startsWith("03")) {
        return Optional.empty();
      }
      String group = "C " + kind.substring(0, 2);
      text.append(address(device).substring(oneDomain ? "0000:".length() : 0))
          .append(' ')
          .append(below(group, kind.substring(2, 4)).or(() -> heading(group)).orElse("Class"))
          .append(": ")
          .append(
              heading(vendor)
                  .map(maker -> maker + " " + name.orElse("Device " + model))
                  .orElse("Device " + vendor + ":" + model))
          .append(revision.matches("0*") ? "\n" : " (rev " + revision + ")\n");
    }
    return Optional.of(text.toString()).filter(_ -> !devices.isEmpty());
  }

  private static String address(Path device) {
    return String.valueOf(device.getFileName());
  }

  private String number(Path device, String file) {
    return host.value(device.resolve(file)).orElse("").replaceFirst("^0x", "");
  }

  private Optional<String> heading(String id) {
    return entry("\n" + id + "  ", 0, names.length());
  }

  private Optional<String> below(String heading, String id) {
    int start = names.indexOf("\n" + heading + "  ");
    if (start < 0) {
      return Optional.empty();
    }
    Matcher next = NEXT_HEADING.matcher(names);
    return entry("\n\t" + id + "  ", start, next.find(start + 1) ? next.start() : names.length());
  }

  private Optional<String> entry(String key, int from, int to) {
    int at = names.indexOf(key, from, to);
    return at < 0
        ? Optional.empty()
        : Optional.of(names.substring(at + key.length(), names.indexOf('\n', at + 1)));
  }
}
