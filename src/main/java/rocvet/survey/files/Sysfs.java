package rocvet.survey.files;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import rocvet.host.Host;

/** The two formats of sysfs: a number to a file, and lines of a name and a number. */
public final class Sysfs {
  private Sysfs() {}

  public static Optional<Long> number(Host host, Path file) {
    return host.value(file).flatMap(Sysfs::parse);
  }

  /** Decimal, or hex after 0x; unsigned, since ids exceed Java's long. */
  public static Optional<Long> parse(String text) {
    try {
      return Optional.of(
          text.startsWith("0x")
              ? Long.parseUnsignedLong(text.substring(2), 16)
              : Long.parseUnsignedLong(text));
    } catch (NumberFormatException e) {
      return Optional.empty();
    }
  }

  /** Keys come and go with the kernel, so they are taken by name. Other lines are passed over. */
  public static Map<String, Long> properties(String text) {
    Map<String, Long> values = new HashMap<>();
    for (String line : text.split("\n", -1)) {
      int blank = line.indexOf(' ');
      if (blank > 0) {
        parse(line.substring(blank + 1).trim())
            .ifPresent(value -> values.put(line.substring(0, blank), value));
      }
    }
    return values;
  }
}
