package rocvet.commands.smi;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import rocvet.facts.DeviceAccess;
import rocvet.facts.Variables;
import rocvet.host.Host;
import rocvet.monitor.GpuMonitor;
import rocvet.runtime.Device;
import rocvet.text.Words;

/**
 * Answers one nvidia-smi command line, once or again and again. Failures are {@link SmiException}s.
 */
final class SmiResponder {
  /** nvidia-smi's lines, with no number that an installer could take for a driver's or CUDA's. */
  private static final List<String> VERSIONS =
      List.of(
          "NVIDIA-SMI version  : N/A (a stand-in for AMD GPUs)",
          "NVML version        : N/A",
          "DRIVER version      : N/A");

  private final Host host;
  private final SmiArguments request;
  private boolean first = true;

  SmiResponder(Host host, List<String> arguments) {
    this.host = host;
    request = SmiArguments.parse(arguments);
  }

  /** The time between answers; empty if one is wanted. */
  Optional<Duration> interval() {
    return Optional.ofNullable(request.interval());
  }

  /** Reads the GPUs anew. The lines hold no control character but XML's tabs. */
  List<String> answer() {
    List<String> lines =
        switch (request.mode()) {
          case GPUS, APPS -> new CsvAnswer(request).lines(rows(), first);
          case TABLE -> SummaryTable.lines(rows());
          case REPORT, XML -> QueryReport.lines(request, rows());
          case LIST -> rows().stream().map(SmiResponder::listed).toList();
          case FIELDS -> fields();
          case VERSION -> VERSIONS;
        };
    first = false;
    return lines;
  }

  private List<GpuRow> rows() {
    GpuMonitor monitor = GpuMonitor.forCaller(host);
    List<Device> devices = monitor.visible();
    if (devices.isEmpty()) {
      throw noGpu(monitor);
    }
    List<GpuRow> rows = new ArrayList<>();
    if (request.ids().isEmpty()) {
      devices.forEach(device -> rows.add(new GpuRow(host, monitor, device)));
    }
    request.ids().forEach(id -> rows.add(named(monitor, id)));
    return rows;
  }

  /**
   * Lightning passes an entry of CUDA_VISIBLE_DEVICES where that is set, and else torch's number.
   */
  private GpuRow named(GpuMonitor monitor, String id) {
    boolean unmasked = host.variable(Variables.CUDA_VISIBLE).isPresent();
    for (Device device : monitor.prediction().devices()) {
      Integer number = unmasked ? device.hipIndex() : device.index();
      GpuRow row = new GpuRow(host, monitor, device);
      if (number != null && (id.equals(number.toString()) || row.isCalled(id))) {
        return row;
      }
    }
    throw new SmiException(
        SmiException.NOT_FOUND,
        "No devices were found with the id '" + id + "'; see `rocvet gpus`");
  }

  private static SmiException noGpu(GpuMonitor monitor) {
    DeviceAccess access = monitor.facts().access();
    boolean denied =
        !monitor.prediction().visible().isEmpty()
            && (access.kfdIs(DeviceAccess.State.DENIED)
                || access.render().values().stream()
                    .anyMatch(node -> node.state() == DeviceAccess.State.DENIED));
    List<String> reasons =
        monitor.prediction().devices().stream()
            .flatMap(device -> monitor.whyHidden(device).stream())
            .distinct()
            .toList();
    return new SmiException(
        denied ? SmiException.NO_PERMISSION : SmiException.NO_DRIVER,
        "torch sees no AMD GPU"
            + (reasons.isEmpty() ? "" : " (" + Words.list(reasons) + ")")
            + "; see `rocvet check`");
  }

  private static String listed(GpuRow row) {
    return "GPU "
        + row.value(Field.INDEX).orElse("N/A")
        + ": "
        + row.value(Field.NAME).orElseThrow()
        + " (UUID: "
        + row.value(Field.UUID).orElseThrow()
        + ")";
  }

  private static List<String> fields() {
    List<String> lines = new ArrayList<>(List.of("Fields of --query-gpu:"));
    Field.OF_GPUS.forEach(field -> lines.add("  " + field.names()));
    lines.add("Fields of --query-compute-apps:");
    Field.OF_APPS.forEach(
        field -> lines.add("  " + (field == Field.NAME ? field.heading(true) : field.names())));
    return lines;
  }
}
