package rocvet.monitor;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rocvet.facts.DeviceAccess;
import rocvet.facts.Facts;
import rocvet.facts.Gpu;
import rocvet.facts.Variables;
import rocvet.host.Host;
import rocvet.runtime.Device;
import rocvet.runtime.Prediction;
import rocvet.survey.DeviceSurvey;
import rocvet.survey.files.Sysfs;
import rocvet.survey.system.ProcessOwners;

/** The GPUs at one moment. Beyond the facts, it reads only what it is asked for. */
public final class GpuMonitor {
  private final Host host;
  private final Facts facts;
  private final Prediction prediction;
  private @Nullable ProcessTable table;

  public GpuMonitor(Host host, Facts facts) {
    this.host = host;
    this.facts = facts;
    prediction = Prediction.of(facts);
  }

  /** For any ROCm torch, with no look at a Python environment. */
  public static GpuMonitor of(Host host) {
    return new GpuMonitor(host, DeviceSurvey.plain(host).take());
  }

  /** As the program that runs this one sees them, or the Python that it would start. */
  public static GpuMonitor forCaller(Host host) {
    return new GpuMonitor(host, DeviceSurvey.forCaller(host).take());
  }

  public Facts facts() {
    return facts;
  }

  public Prediction prediction() {
    return prediction;
  }

  /** The GPUs that torch sees, in its order. */
  public List<Device> visible() {
    return prediction.blocker() == null ? prediction.visible() : List.of();
  }

  /** Why torch will not see the GPU; empty if it will. */
  public Optional<String> whyHidden(Device device) {
    return prediction
        .whyUnseen(device)
        .or(() -> Optional.ofNullable(prediction.blocker()).map(this::describe));
  }

  public Sensors sensors(Gpu gpu) {
    return new Sensors(host, gpu);
  }

  public List<GpuProcess> processes(Gpu gpu) {
    return table().on(gpu);
  }

  /**
   * Of the pool that torch allocates from. The driver counts a partitioned card only as a whole. So
   * a partition has what its processes hold, and the first has the rest of the card's count too.
   */
  public Optional<Long> usedBytes(Gpu gpu) {
    if (gpu.partition() == null) {
      return Optional.ofNullable(gpu.memory().used());
    }
    Long card = gpu.pci() == null ? null : gpu.memory().used();
    Optional<Long> used;
    if (card != null) {
      long others =
          facts.hardware().gpus().stream()
              .filter(
                  other ->
                      Objects.equals(other.pci(), gpu.pci())
                          && !Objects.equals(other.partition(), gpu.partition()))
              .mapToLong(this::held)
              .sum();
      used = Optional.of(Math.max(held(gpu), card - others));
    } else if (table().isKnown() || gpu.pci() == null) {
      used = Optional.of(held(gpu));
    } else {
      used = Sysfs.number(host, gpu.pci().folder().resolve("mem_info_vram_used"));
    }
    return used.map(
        bytes -> Math.min(bytes, Objects.requireNonNullElse(gpu.memory().total(), bytes)));
  }

  public Optional<Long> freeBytes(Gpu gpu) {
    Long total = gpu.memory().total();
    return total == null ? Optional.empty() : usedBytes(gpu).map(used -> Math.max(0, total - used));
  }

  /** Every GPU with all its readings, in the order of the machine's list. */
  public List<GpuStatus> statuses(ProcessOwners owners) {
    return prediction.devices().stream().map(device -> status(device, owners)).toList();
  }

  private GpuStatus status(Device device, ProcessOwners owners) {
    Gpu gpu = device.gpu();
    Sensors sensors = sensors(gpu);
    List<GpuProcess> processes = processes(gpu);
    Map<Long, String> users = new HashMap<>();
    processes.forEach(
        process -> owners.of(process.pid()).ifPresent(user -> users.put(process.pid(), user)));
    return new GpuStatus(
        device,
        whyHidden(device).orElse(null),
        usedBytes(gpu).orElse(null),
        freeBytes(gpu).orElse(null),
        sensors.isAsleep(),
        sensors.busyPercent().orElse(null),
        sensors.celsius().orElse(null),
        sensors.pastLimit(gpu),
        sensors.watts().orElse(null),
        processes,
        Map.copyOf(users));
  }

  private long held(Gpu gpu) {
    return processes(gpu).stream().mapToLong(GpuProcess::bytes).sum();
  }

  private ProcessTable table() {
    if (table == null) {
      table = new ProcessTable(host);
    }
    return table;
  }

  private String describe(Prediction.Blocker blocker) {
    return switch (blocker) {
      case KFD_CLOSED ->
          facts.access().kfdIs(DeviceAccess.State.MISSING)
              ? "there is no /dev/kfd"
              : "/dev/kfd cannot be opened";
      case RENDER_NODE_CLOSED -> "a render node in /dev/dri cannot be opened";
      case MALFORMED_OVERRIDE -> Variables.OVERRIDE + " is malformed";
      case MALFORMED_ROCR_LIST -> Variables.ROCR_VISIBLE + " is malformed";
      case OLD_GPU_PRESENT -> "the runtime fails on a GPU from before Vega";
    };
  }
}
