package rocvet.trial;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import rocvet.facts.PciAddress;
import rocvet.host.process.Worker;
import rocvet.runtime.Device;
import rocvet.runtime.Prediction;

/** What HIP and torch said of the GPUs, and which of the machine's they are. */
final class ObservedGpus {
  private final Prediction prediction;
  private final Map<Integer, SeenGpu> gpus = new TreeMap<>();
  private @Nullable Integer byHip;
  private @Nullable Integer byTorch;

  ObservedGpus(Prediction prediction) {
    this.prediction = prediction;
  }

  /** Takes in the facts that a step reported. */
  void note(PendingStep task, WorkerSession session) {
    for (Worker.Report count : session.facts("count")) {
      int number = (int) Math.min(number(count.field(2)), 1024);
      if (task.kind().isHip()) {
        byHip = number;
      } else {
        byTorch = number;
      }
    }
    List<Worker.Report> devices = session.facts("device");
    if (task.device() instanceof StepDevice.OnGpu(int index)) {
      SeenGpu known = gpus.getOrDefault(index, new SeenGpu(index, "", null, null, null));
      for (Worker.Report memory : session.facts("memory")) {
        gpus.put(
            index, new SeenGpu(index, known.name(), known.pci(), null, number(memory.field(2))));
      }
      for (Worker.Report device : devices) {
        String target = device.field(3).isEmpty() ? null : device.field(3);
        gpus.put(
            index,
            new SeenGpu(index, device.field(2), known.pci(), target, number(device.field(4))));
      }
      return;
    }
    for (int index = 0; index < devices.size(); index++) {
      Worker.Report device = devices.get(index);
      PciAddress pci = PciAddress.parse(device.field(3).toLowerCase(Locale.ROOT)).orElse(null);
      gpus.put(index, new SeenGpu(index, device.field(2), pci, null, null));
    }
  }

  List<SeenGpu> gpus() {
    return List.copyOf(gpus.values());
  }

  Optional<Integer> byHip() {
    return Optional.ofNullable(byHip);
  }

  Optional<Integer> byTorch() {
    return Optional.ofNullable(byTorch);
  }

  /**
   * The machine's GPU behind that device: by its address or else, if the count is right, its index.
   */
  Optional<Device> identify(StepDevice device) {
    if (!(device instanceof StepDevice.OnGpu(int index))) {
      return Optional.empty();
    }
    Optional<PciAddress> pci = Optional.ofNullable(gpus.get(index)).map(SeenGpu::pci);
    List<Device> there =
        prediction.devices().stream()
            .filter(each -> pci.isPresent() && pci.get().equals(each.gpu().pci()))
            .toList();
    if (there.size() == 1) {
      return Optional.of(there.getFirst());
    }
    List<Device> visible = prediction.visible();
    return byHip()
        .or(this::byTorch)
        .filter(count -> count == visible.size() && index < count)
        .map(_ -> visible.get(index));
  }

  private static long number(String text) {
    return text.matches("[0-9]{1,18}") ? Long.parseLong(text) : 0;
  }
}
