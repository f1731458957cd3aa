package rocvet.monitor;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rocvet.facts.CardHealth.Temperature;
import rocvet.facts.Gpu;
import rocvet.host.Host;
import rocvet.survey.files.Sysfs;
import rocvet.survey.health.SensorReader;

/**
 * One card's sensors, which its partitions share. Each is read when it is asked for, and is empty
 * if it is absent, if it fails, or if the card is asleep, since the read would wake it.
 */
public final class Sensors {
  private static final List<String> LINK_SPEEDS = List.of("2.5", "5", "8", "16", "32", "64");

  private final Host host;
  private final @Nullable Path card;
  private final Gpu.@Nullable Node node;
  private final boolean asleep;

  Sensors(Host host, Gpu gpu) {
    this.host = host;
    node = gpu.node();
    card = gpu.pci() == null ? null : gpu.pci().folder();
    asleep =
        card != null
            && host.value(card.resolve("power/runtime_status"))
                .filter(state -> state.startsWith("suspend"))
                .isPresent();
  }

  public boolean isAsleep() {
    return asleep;
  }

  public Optional<Long> busyPercent() {
    return number("gpu_busy_percent").filter(percent -> percent <= 100);
  }

  public Optional<Long> memoryBusyPercent() {
    return number("mem_busy_percent").filter(percent -> percent <= 100);
  }

  /** At the die's edge. An MI300 measures only its hottest spot, and old drivers label nothing. */
  public Optional<Double> celsius() {
    return temperature("edge")
        .or(() -> temperature("junction"))
        .or(() -> hwmon("temp1_label").isEmpty() ? scaled("temp1_input", 1e3) : Optional.empty());
  }

  /** The sensors that are at or above the card's limit for them, the hottest first. */
  public List<Temperature> pastLimit(Gpu gpu) {
    return awake().stream()
        .flatMap(folder -> SensorReader.temperatures(host, folder).stream())
        .filter(sensor -> sensor.isAtLimit(gpu))
        .sorted(Comparator.comparingInt(Temperature::celsius).reversed())
        .toList();
  }

  public Optional<Double> memoryCelsius() {
    return temperature("mem");
  }

  /** As rocm-smi chooses: the socket's present draw where there is one, else the average. */
  public Optional<Double> watts() {
    return hwmon("power1_label")
        .filter("PPT"::equals)
        .flatMap(_ -> scaled("power1_input", 1e6))
        .or(() -> scaled("power1_average", 1e6))
        .or(() -> scaled("power1_input", 1e6));
  }

  public Optional<Double> wattsLimit() {
    return scaled("power1_cap", 1e6).filter(limit -> limit > 0);
  }

  /** Most cards measure only one of the two, which then stands for both. */
  public Optional<Double> averageWatts() {
    return scaled("power1_average", 1e6).or(this::watts);
  }

  public Optional<Double> instantWatts() {
    return scaled("power1_input", 1e6).or(this::watts);
  }

  /** The limit's default, min or max. */
  public Optional<Double> wattsBound(String which) {
    return scaled("power1_cap_" + which, 1e6).filter(limit -> limit > 0 || which.equals("min"));
  }

  public Optional<Double> fanPercent() {
    return scaled("pwm1", 2.55);
  }

  public Optional<Double> coreMegahertz() {
    return scaled("freq1_input", 1e6);
  }

  public Optional<Double> memoryMegahertz() {
    return scaled("freq2_input", 1e6);
  }

  public Optional<Long> topCoreMegahertz() {
    return topLevel("pp_dpm_sclk")
        .or(
            () ->
                Optional.ofNullable(node)
                    .flatMap(known -> host.value(known.folder().resolve("properties")))
                    .map(text -> Sysfs.properties(text).get("max_engine_clk_fcompute"))
                    .filter(clock -> clock > 0));
  }

  public Optional<Long> topMemoryMegahertz() {
    return topLevel("pp_dpm_mclk");
  }

  /** The PCIe generation of current_link_speed or max_link_speed, which read "16.0 GT/s PCIe". */
  public Optional<Long> linkGeneration(String file) {
    return text(file)
        .map(speed -> LINK_SPEEDS.indexOf(speed.split(" ", 2)[0].replace(".0", "")) + 1L)
        .filter(generation -> generation > 0);
  }

  /** The lanes of current_link_width or max_link_width; 255 is the kernel's unknown. */
  public Optional<Long> linkWidth(String file) {
    return number(file).filter(lanes -> lanes > 0 && lanes <= 32);
  }

  /** A file in the card's folder. */
  public Optional<String> text(String file) {
    return awake().flatMap(folder -> host.value(folder.resolve(file)));
  }

  private Optional<Long> number(String file) {
    return text(file).flatMap(Sysfs::parse).filter(value -> value >= 0);
  }

  /** The lines read "2: 2219Mhz", and the middle one of three may be the present clock. */
  private Optional<Long> topLevel(String file) {
    return text(file).stream()
        .flatMap(levels -> Pattern.compile("(?i)([0-9]{1,6})mhz").matcher(levels).results())
        .map(level -> Long.valueOf(level.group(1)))
        .max(Comparator.naturalOrder());
  }

  private Optional<Double> temperature(String label) {
    for (int sensor = 1; sensor <= 3; sensor++) {
      if (hwmon("temp" + sensor + "_label").filter(label::equals).isPresent()) {
        return scaled("temp" + sensor + "_input", 1e3);
      }
    }
    return Optional.empty();
  }

  private Optional<Double> scaled(String file, double perUnit) {
    return hwmon(file)
        .flatMap(Sysfs::parse)
        .filter(value -> value >= 0)
        .map(value -> value / perUnit);
  }

  private Optional<String> hwmon(String file) {
    return awake()
        .map(folder -> host.children(folder.resolve("hwmon"), name -> name.startsWith("hwmon")))
        .filter(folders -> !folders.isEmpty())
        .flatMap(folders -> host.value(folders.getFirst().resolve(file)));
  }

  private Optional<Path> awake() {
    return asleep ? Optional.empty() : Optional.ofNullable(card);
  }
}
