package rocvet.commands.smi;

import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Gpu;
import rocvet.facts.PciAddress;
import rocvet.host.Host;
import rocvet.monitor.GpuMonitor;
import rocvet.monitor.GpuProcess;
import rocvet.monitor.Sensors;
import rocvet.runtime.Device;
import rocvet.text.Shell;
import rocvet.text.Words;

/**
 * One GPU's values as nvidia-smi writes them, less their units. Each is read when it is asked for.
 */
final class GpuRow {
  private final Host host;
  private final GpuMonitor monitor;
  private final Device device;
  private final Gpu gpu;
  private @Nullable Sensors sensors;

  GpuRow(Host host, GpuMonitor monitor, Device device) {
    this.host = host;
    this.monitor = monitor;
    this.device = device;
    gpu = device.gpu();
  }

  List<GpuProcess> processes() {
    return monitor.processes(gpu);
  }

  /** With no control character, and no comma: nvidia-smi's rows have no quoting. */
  Optional<String> value(Field field, @Nullable GpuProcess process) {
    return read(field, Optional.ofNullable(process)).map(value -> plain(value.toString()));
  }

  Optional<String> value(Field field) {
    return value(field, null);
  }

  private Optional<?> read(Field field, Optional<GpuProcess> process) {
    Optional<PciAddress> pci = Optional.ofNullable(gpu.pci());
    return switch (field) {
      case TIMESTAMP -> Optional.of(now());
      case INDEX -> Optional.ofNullable(device.index());
      case COUNT -> Optional.of(monitor.visible().size());
      case NAME -> Optional.of(gpu.name().startsWith("AMD") ? gpu.name() : "AMD " + gpu.name());
      case UUID -> Optional.of(uuid());
      case SERIAL -> sensors().text("serial_number");
      case BUS_ID -> pci.map(this::busId);
      case PCI_DOMAIN -> pci.map(address -> "0x" + hex(address.domain(), 4));
      case PCI_BUS -> pci.map(address -> "0x" + hex(address.bus(), 2));
      case PCI_DEVICE -> pci.map(address -> "0x" + hex(address.device(), 2));
      case DEVICE_ID -> pciId("device", "vendor");
      case SUBSYSTEM_ID -> pciId("subsystem_device", "subsystem_vendor");
      case DRIVER_VERSION -> host.value(Path.of("/sys/module/amdgpu/version"));
      case VBIOS_VERSION -> sensors().text("vbios_version");
      case MEMORY_TOTAL -> Optional.ofNullable(gpu.memory().total()).map(GpuRow::mebibytes);
      case MEMORY_USED -> monitor.usedBytes(gpu).map(GpuRow::mebibytes);
      case MEMORY_FREE -> monitor.freeBytes(gpu).map(GpuRow::mebibytes);
      case BUSY -> sensors().busyPercent();
      case MEMORY_BUSY -> sensors().memoryBusyPercent();
      case TEMPERATURE -> sensors().celsius().map(Math::round);
      case MEMORY_TEMPERATURE -> sensors().memoryCelsius().map(Math::round);
      case FAN -> sensors().fanPercent().map(Math::round);
      case POWER -> sensors().watts().map(GpuRow::twoDecimals);
      case AVERAGE_POWER -> sensors().averageWatts().map(GpuRow::twoDecimals);
      case INSTANT_POWER -> sensors().instantWatts().map(GpuRow::twoDecimals);
      case POWER_LIMIT, ENFORCED_POWER_LIMIT -> sensors().wattsLimit().map(GpuRow::twoDecimals);
      case DEFAULT_POWER_LIMIT -> sensors().wattsBound("default").map(GpuRow::twoDecimals);
      case LEAST_POWER_LIMIT -> sensors().wattsBound("min").map(GpuRow::twoDecimals);
      case TOP_POWER_LIMIT -> sensors().wattsBound("max").map(GpuRow::twoDecimals);
      case SM_CLOCK, GRAPHICS_CLOCK -> sensors().coreMegahertz().map(Math::round);
      case MEMORY_CLOCK -> sensors().memoryMegahertz().map(Math::round);
      case TOP_SM_CLOCK, TOP_GRAPHICS_CLOCK -> sensors().topCoreMegahertz();
      case TOP_MEMORY_CLOCK -> sensors().topMemoryMegahertz();
      case LINK_GENERATION, GPU_LINK_GENERATION -> sensors().linkGeneration("current_link_speed");
      case TOP_LINK_GENERATION, GPU_TOP_LINK_GENERATION ->
          sensors().linkGeneration("max_link_speed");
      case LINK_WIDTH -> sensors().linkWidth("current_link_width");
      case TOP_LINK_WIDTH -> sensors().linkWidth("max_link_width");
      case MEMORY_RESERVED,
          COMPUTE_CAP,
          PSTATE,
          COMPUTE_MODE,
          DISPLAY_ACTIVE,
          DISPLAY_MODE,
          PERSISTENCE_MODE,
          MIG_MODE,
          NVIDIA_ONLY ->
          Optional.empty();
      case PID -> process.map(GpuProcess::pid);
      case PROCESS_NAME -> process.map(GpuProcess::name);
      case PROCESS_MEMORY -> process.map(GpuProcess::bytes).map(GpuRow::mebibytes);
    };
  }

  /** Whether --id names it by a UUID, this one's or ROCm's, or by its address. */
  boolean isCalled(String id) {
    if (id.equalsIgnoreCase(uuid())
        || (!device.uuid().equals("GPU-XX") && id.equalsIgnoreCase(device.uuid()))) {
      return true;
    }
    String full = gpu.pci() == null ? "" : busId(gpu.pci());
    return id.contains(":")
        && id.length() >= "00:00.0".length()
        && full.endsWith(id.toUpperCase(Locale.ROOT));
  }

  /** Partitions share a unique id and APUs have none, so the address makes up the second half. */
  private String uuid() {
    String id = HexFormat.of().toHexDigits(gpu.node() == null ? 0 : gpu.node().uniqueId());
    String place =
        gpu.pci() == null
            ? hex(gpu.node() == null ? 0 : gpu.node().index(), 13)
            : busId(gpu.pci()).replace(":", "").replace(".", "");
    String digits = id + "000" + place.toLowerCase(Locale.ROOT);
    return String.join(
        "-",
        "GPU",
        digits.substring(0, 8),
        digits.substring(8, 12),
        digits.substring(12, 16),
        digits.substring(16, 20),
        digits.substring(20));
  }

  /**
   * A partition has its number as the function, as in the compute driver, so that each is unique.
   */
  private String busId(PciAddress address) {
    return hex(address.domain(), 8)
        + ":"
        + hex(address.bus(), 2)
        + ":"
        + hex(address.device(), 2)
        + "."
        + (address.function() + Objects.requireNonNullElse(gpu.partition(), 0));
  }

  /** Two of the card's files, which each read as 0x and four digits, as one number. */
  private Optional<String> pciId(String high, String low) {
    return Optional.ofNullable(gpu.pci())
        .map(PciAddress::folder)
        .map(
            card ->
                host.value(card.resolve(high)).orElse("")
                    + host.value(card.resolve(low)).orElse(""))
        .filter(both -> both.matches("(0x\\p{XDigit}{4}){2}"))
        .map(both -> "0x" + both.replace("0x", "").toUpperCase(Locale.ROOT));
  }

  private Sensors sensors() {
    if (sensors == null) {
      sensors = monitor.sensors(gpu);
    }
    return sensors;
  }

  private static String now() {
    LocalDateTime time = LocalDateTime.now(ZoneId.systemDefault());
    return time.getYear()
        + "/"
        + Words.zeroPadded(time.getMonthValue(), 2)
        + "/"
        + Words.zeroPadded(time.getDayOfMonth(), 2)
        + " "
        + Words.zeroPadded(time.getHour(), 2)
        + ":"
        + Words.zeroPadded(time.getMinute(), 2)
        + ":"
        + Words.zeroPadded(time.getSecond(), 2)
        + "."
        + Words.zeroPadded(time.get(ChronoField.MILLI_OF_SECOND), 3);
  }

  private static long mebibytes(long bytes) {
    return bytes >> 20;
  }

  private static String twoDecimals(double value) {
    long hundredths = Math.round(value * 100);
    return hundredths / 100 + "." + Words.zeroPadded(hundredths % 100, 2);
  }

  private static String hex(int value, int width) {
    return Words.zeroPadded(Integer.toHexString(value).toUpperCase(Locale.ROOT), width);
  }

  private static String plain(String text) {
    StringBuilder safe = new StringBuilder();
    for (int at = 0; at < text.length(); at += Character.charCount(text.codePointAt(at))) {
      int code = text.codePointAt(at);
      // XML has no way to write the last two.
      boolean unsafe =
          code == ','
              || code == '"'
              || Shell.isUnprintable(code)
              || code == 0xfffe
              || code == 0xffff;
      safe.appendCodePoint(unsafe ? '?' : code);
    }
    return safe.toString();
  }
}
