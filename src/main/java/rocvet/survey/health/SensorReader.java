package rocvet.survey.health;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rocvet.facts.CardHealth.Readings;
import rocvet.facts.CardHealth.Temperature;
import rocvet.host.Host;

/** Reads a card's temperatures with their limits, its load and its limit on power. */
public final class SensorReader {
  /** amdgpu numbers its sensors so, and older kernels give them no labels. */
  private static final List<String> SENSORS = List.of("edge", "junction", "mem");

  /** Beyond these degrees a number is firmware's way to say "none", such as 0, 511 or 65535. */
  private static final int HOTTEST = 200;

  private static final int LOWEST_LIMIT = 50;

  private SensorReader() {}

  /** For a card that is known to be awake. The caller sees to a time limit. */
  public static List<Temperature> temperatures(Host host, Path card) {
    CardFiles files = new CardFiles(host);
    Path hwmon = hwmon(files, card);
    return hwmon == null ? List.of() : temperatures(files, hwmon);
  }

  static Readings read(CardFiles files, Path card) {
    Path hwmon = hwmon(files, card);
    Integer busy = within(files.number(card.resolve("gpu_busy_percent"), false), 1, 0, 100);
    return hwmon == null
        ? new Readings(List.of(), busy, null, null)
        : new Readings(
            temperatures(files, hwmon),
            busy,
            watts(files, hwmon.resolve("power1_cap")),
            watts(files, hwmon.resolve("power1_cap_default")));
  }

  private static @Nullable Path hwmon(CardFiles files, Path card) {
    for (String name : files.names(card.resolve("hwmon"), true)) {
      if (name.startsWith("hwmon")) {
        return card.resolve("hwmon").resolve(name);
      }
    }
    return null;
  }

  private static List<Temperature> temperatures(CardFiles files, Path hwmon) {
    List<Temperature> found = new ArrayList<>();
    for (int number = 1; number <= SENSORS.size(); number++) {
      String stem = "temp" + number;
      Path input = hwmon.resolve(stem + "_input");
      Integer celsius = within(files.number(input, true), 1000, 0, HOTTEST);
      if (celsius != null) {
        String label = files.word(hwmon.resolve(stem + "_label"));
        Integer critical = limit(files, hwmon.resolve(stem + "_crit"));
        Integer emergency = limit(files, hwmon.resolve(stem + "_emergency"));
        found.add(
            new Temperature(
                SENSORS.contains(label) ? label : SENSORS.get(number - 1),
                celsius,
                critical,
                // No card turns off before it has slowed down.
                critical != null && emergency != null && emergency < critical ? null : emergency,
                input));
      }
    }
    return List.copyOf(found);
  }

  private static @Nullable Integer limit(CardFiles files, Path file) {
    return within(files.number(file, false), 1000, LOWEST_LIMIT, HOTTEST);
  }

  private static @Nullable Integer watts(CardFiles files, Path file) {
    return within(files.number(file, false), 1_000_000, 1, 100_000);
  }

  private static @Nullable Integer within(@Nullable Long raw, int perUnit, int least, int most) {
    return raw == null || raw / perUnit < least || raw / perUnit > most
        ? null
        : Integer.valueOf((int) (raw / perUnit));
  }
}
