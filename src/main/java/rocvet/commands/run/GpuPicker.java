package rocvet.commands.run;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import rocvet.facts.Gpu;
import rocvet.facts.Variables;
import rocvet.findings.Finding;
import rocvet.monitor.GpuMonitor;
import rocvet.runtime.Device;
import rocvet.text.BadInputException;
import rocvet.text.Words;

/** Leaves a command the least used of the GPUs that it would have had. */
record GpuPicker(GpuMonitor monitor, LaunchPlan plan, SickGpus sick, String pythonOption) {

  /** The findings are those that remain after the remedies. */
  void pick(GpuRequest wanted, List<Finding> findings, GpuLocks locks) {
    List<Device> ranked = ranked(withRoom(usable(wanted, findings), wanted));
    List<Device> picked = new ArrayList<>();
    for (Device device : ranked) {
      if (picked.size() < wanted.count() && locks.takeIfFree(device.gpu())) {
        picked.add(device);
      }
    }
    List<Device> shared =
        ranked.stream()
            .filter(device -> !picked.contains(device))
            .limit(wanted.count() - picked.size())
            .toList();
    shared.forEach(device -> locks.share(device.gpu()));
    picked.addAll(shared);

    String reason = "least used: " + Words.list(picked.stream().map(this::describe).toList());
    plan.set(Variables.HIP_VISIBLE, places(picked), reason);
    plan.set(Variables.CUDA_VISIBLE, places(picked), "for programs that read this name");
    sick.remark(plan, monitor.visible(), picked);
    if (!shared.isEmpty()) {
      plan.remark("no free GPU is left, so this run shares " + places(shared) + " with another");
    }
  }

  private List<Device> usable(GpuRequest wanted, List<Finding> findings) {
    List<Device> visible = monitor.visible();
    Set<Integer> broken =
        findings.stream()
            .filter(Finding::isError)
            .flatMap(finding -> finding.gpus().stream())
            .collect(Collectors.toSet());
    List<Device> usable =
        without(without(visible, sick::hasError), device -> broken.contains(device.number()));
    if (usable.size() < wanted.count()) {
      throw new BadInputException(
          "--gpus "
              + wanted.count()
              + ": "
              + (usable.isEmpty()
                  ? "no GPU is"
                  : "only "
                      + Words.count(usable.size(), "GPU")
                      + (usable.size() == 1 ? " is" : " are"))
              + " visible and usable; see `rocvet "
              + (usable.size() < visible.size() || visible.isEmpty() ? "check" : "gpus")
              + pythonOption
              + "`");
    }
    return usable;
  }

  /** An error on every GPU favours none, and the command may not use the torch that was judged. */
  private static List<Device> without(List<Device> devices, Predicate<Device> faulty) {
    List<Device> sound = devices.stream().filter(faulty.negate()).toList();
    return sound.isEmpty() ? devices : sound;
  }

  private List<Device> withRoom(List<Device> usable, GpuRequest wanted) {
    List<Device> roomy =
        usable.stream()
            .filter(device -> monitor.freeBytes(device.gpu()).orElse(0L) >= wanted.minFree())
            .toList();
    if (roomy.size() < wanted.count()) {
      throw new BadInputException(
          "--min-free: "
              + Words.count(wanted.count(), "GPU")
              + " with "
              + Words.size(wanted.minFree())
              + " free wanted, and "
              + roomy.size()
              + " found; see `rocvet gpus"
              + pythonOption
              + "`");
    }
    return roomy;
  }

  /**
   * An integrated GPU is idle because it is slow, so it comes after every card, even one with a
   * warning.
   */
  private List<Device> ranked(List<Device> devices) {
    Map<Device, Double> use =
        devices.stream().collect(Collectors.toMap(device -> device, device -> use(device.gpu())));
    return devices.stream()
        .sorted(
            Comparator.comparing((Device device) -> device.gpu().isIntegrated())
                .thenComparing(sick::hasAny)
                .thenComparingDouble(device -> use.getOrDefault(device, 0.0)))
        .toList();
  }

  /**
   * The share of its memory that is taken, plus its load. Memory that is unknown counts as full.
   */
  private double use(Gpu gpu) {
    Long total = gpu.memory().total();
    double memory =
        total == null || total == 0
            ? 1
            : monitor.usedBytes(gpu).map(used -> used / (double) total).orElse(1.0);
    return memory + monitor.sensors(gpu).busyPercent().orElse(0L) / 100.0;
  }

  private String describe(Device device) {
    return device.gpu().name()
        + monitor
            .freeBytes(device.gpu())
            .map(free -> " with " + Words.size(free) + " free")
            .orElse("");
  }

  /** HIP counts within what ROCR_VISIBLE_DEVICES leaves, which may be a scheduler's and is kept. */
  private static String places(List<Device> devices) {
    return devices.stream()
        .map(device -> String.valueOf(device.hipIndex()))
        .collect(Collectors.joining(","));
  }
}
