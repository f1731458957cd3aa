package rocvet.causes;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import rocvet.facts.Gpu;
import rocvet.findings.Evidence;
import rocvet.runtime.Device;
import rocvet.text.Words;

/** GPUs that share one finding, so that eight alike do not give eight. */
public record GpuGroup(List<Device> devices) {

  public static List<GpuGroup> alike(List<Device> devices) {
    Map<List<Object>, List<Device>> groups = new LinkedHashMap<>();
    for (Device device : devices) {
      Gpu gpu = device.gpu();
      List<Object> key =
          List.of(
              gpu.name(),
              device.realTarget(),
              device.target(),
              Optional.ofNullable(gpu.driver()),
              Optional.ofNullable(gpu.node()).map(Gpu.Node::sramEcc));
      groups.computeIfAbsent(key, _ -> new ArrayList<>()).add(device);
    }
    return groups.values().stream().map(GpuGroup::new).toList();
  }

  public Device first() {
    return devices.getFirst();
  }

  /** Their places in the machine's list; none for assumed GPUs. */
  public List<Integer> numbers() {
    return devices.stream().flatMap(device -> Stream.ofNullable(device.number())).sorted().toList();
  }

  /** What they are, and where that was read. */
  public Evidence identity() {
    Gpu gpu = first().gpu();
    String verb = numbers().size() > 1 ? " are " : " is ";
    if (gpu.gfx() == null) {
      return new Evidence(this + verb + gpu.name(), gpu.source());
    }
    return new Evidence(
        (numbers().isEmpty() ? "the GPU" : toString()) + verb + gpu.gfx().value(),
        gpu.gfx().source());
  }

  @Override
  public String toString() {
    return numbers().isEmpty() ? first().gpu().name() : Words.gpus(numbers());
  }

  /** As its owner knows it: "your Radeon RX 6700 XT (gfx1031)". */
  public String product() {
    Device device = first();
    String name = device.gpu().name();
    String target = device.realTarget().map(String::valueOf).orElse(null);
    if (target == null) {
      return "your " + name;
    }
    String posed =
        device
            .target()
            .filter(_ -> device.isOverridden())
            .map(as -> "set to run as " + as)
            .orElse("");
    if (name.startsWith(target)) {
      return "your " + name + " GPU" + (posed.isEmpty() ? "" : " (" + posed + ")");
    }
    name = device.gpu().shortName().orElse("GPU");
    String detail = target + (posed.isEmpty() ? "" : ", " + posed) + ")";
    return "your "
        + (name.endsWith(")") ? name.substring(0, name.length() - 1) + ", " : name + " (")
        + detail;
  }
}
