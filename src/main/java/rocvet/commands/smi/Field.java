package rocvet.commands.smi;

import java.util.EnumSet;
import java.util.List;

/** What can be asked of a GPU or of a process on it: nvidia-smi's name, unit and aliases. */
enum Field {
  TIMESTAMP("timestamp", ""),
  INDEX("index", ""),
  COUNT("count", ""),
  NAME("name", "", "gpu_name"),
  UUID("uuid", "", "gpu_uuid"),
  SERIAL("serial", "", "gpu_serial"),
  BUS_ID("pci.bus_id", "", "gpu_bus_id"),
  PCI_DOMAIN("pci.domain", ""),
  PCI_BUS("pci.bus", ""),
  PCI_DEVICE("pci.device", ""),
  DEVICE_ID("pci.device_id", ""),
  SUBSYSTEM_ID("pci.sub_device_id", ""),
  DRIVER_VERSION("driver_version", "", "kmd_version"),
  VBIOS_VERSION("vbios_version", ""),
  MEMORY_TOTAL("memory.total", "MiB"),
  MEMORY_USED("memory.used", "MiB"),
  MEMORY_FREE("memory.free", "MiB"),
  MEMORY_RESERVED("memory.reserved", "MiB"),
  BUSY("utilization.gpu", "%"),
  MEMORY_BUSY("utilization.memory", "%"),
  TEMPERATURE("temperature.gpu", ""),
  MEMORY_TEMPERATURE("temperature.memory", ""),
  FAN("fan.speed", "%"),
  POWER("power.draw", "W"),
  AVERAGE_POWER("power.draw.average", "W", "gpu.power.draw.average"),
  INSTANT_POWER("power.draw.instant", "W", "gpu.power.draw.instant"),
  POWER_LIMIT("power.limit", "W", "gpu.power.requested_limit"),
  ENFORCED_POWER_LIMIT("enforced.power.limit", "W", "gpu.power.current_limit"),
  DEFAULT_POWER_LIMIT("power.default_limit", "W", "gpu.power.default_limit"),
  LEAST_POWER_LIMIT("power.min_limit", "W", "gpu.power.min_limit"),
  TOP_POWER_LIMIT("power.max_limit", "W", "gpu.power.max_limit"),
  SM_CLOCK("clocks.current.sm", "MHz", "clocks.sm"),
  GRAPHICS_CLOCK("clocks.current.graphics", "MHz", "clocks.gr"),
  MEMORY_CLOCK("clocks.current.memory", "MHz", "clocks.mem"),
  TOP_SM_CLOCK("clocks.max.sm", "MHz"),
  TOP_GRAPHICS_CLOCK("clocks.max.graphics", "MHz", "clocks.max.gr"),
  TOP_MEMORY_CLOCK("clocks.max.memory", "MHz", "clocks.max.mem"),
  LINK_GENERATION("pcie.link.gen.current", ""),
  TOP_LINK_GENERATION("pcie.link.gen.max", ""),
  GPU_LINK_GENERATION("pcie.link.gen.gpucurrent", ""),
  GPU_TOP_LINK_GENERATION("pcie.link.gen.gpumax", ""),
  LINK_WIDTH("pcie.link.width.current", ""),
  TOP_LINK_WIDTH("pcie.link.width.max", ""),
  COMPUTE_CAP("compute_cap", ""),
  PSTATE("pstate", ""),
  COMPUTE_MODE("compute_mode", ""),
  DISPLAY_ACTIVE("display_active", ""),
  DISPLAY_MODE("display_mode", ""),
  PERSISTENCE_MODE("persistence_mode", ""),
  MIG_MODE("mig.mode.current", ""),
  /** Any of those that {@link NvidiaOnlyFields} lists. */
  NVIDIA_ONLY("", ""),
  PID("pid", ""),
  PROCESS_NAME("process_name", "", "name"),
  PROCESS_MEMORY("used_gpu_memory", "MiB", "used_memory");

  static final List<Field> OF_GPUS = List.copyOf(EnumSet.range(TIMESTAMP, MIG_MODE));
  static final List<Field> OF_APPS =
      List.of(PID, PROCESS_NAME, PROCESS_MEMORY, TIMESTAMP, NAME, UUID, SERIAL, BUS_ID);

  private final String label;
  private final String unit;
  private final String alias;

  Field(String label, String unit) {
    this(label, unit, label);
  }

  Field(String label, String unit, String alias) {
    this.label = label;
    this.unit = unit;
    this.alias = alias;
  }

  /** The first among those that has the name: to a query of processes, "name" is the process's. */
  static Field named(String name, List<Field> among) {
    for (Field field : among) {
      if (field.label.equalsIgnoreCase(name) || field.alias.equalsIgnoreCase(name)) {
        return field;
      }
    }
    if (among.equals(OF_GPUS) && NvidiaOnlyFields.heading(name).isPresent()) {
      return NVIDIA_ONLY;
    }
    throw SmiException.unknownField(name);
  }

  String unit() {
    return unit;
  }

  /** Beside a process, a GPU's fields go by their names with gpu_ in front. */
  String heading(boolean besideProcess) {
    return (besideProcess && alias.startsWith("gpu_") ? alias : label)
        + (unit.isEmpty() ? "" : " [" + unit + "]");
  }

  String names() {
    return alias.equals(label) ? label : label + " or " + alias;
  }
}
