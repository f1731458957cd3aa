package rocvet.diagnosis;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import rocvet.causes.CauseContext;
import rocvet.facts.DeviceAccess;
import rocvet.facts.DeviceAccess.State;
import rocvet.facts.Facts;
import rocvet.facts.Gap;
import rocvet.facts.Hardware;
import rocvet.findings.Area;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.runtime.Device;

/** The question that a diagnosis answers, which decides how much of the cards' health it shows. */
public enum Scope {
  /** Will PyTorch work? Of the cards' health, only the errors of those that it will use. */
  TORCH,

  /** That, and every card's health. Facts of a node alone are judged as such. */
  MACHINE,

  /** Is the node healthy? Its GPUs, driver and access, whatever anybody runs on it. */
  NODE;

  /** These have the area of the GPU or the driver, and depend on torch. */
  private static final Set<Catalog> NOT_OF_THE_NODE =
      Set.of(Catalog.IGPU_SELECTED, Catalog.APU_MEMORY_LIMIT, Catalog.WSL_MISCONFIGURED);

  Scope on(Facts facts) {
    return this == MACHINE && isOfNodeAlone(facts) ? NODE : this;
  }

  boolean includes(Catalog cause) {
    return this != NODE
        || ((cause.area() == Area.GPU || cause.area() == Area.DRIVER)
            && !NOT_OF_THE_NODE.contains(cause));
  }

  /** The findings that bear on the question. */
  List<Finding> select(List<Finding> all, CauseContext context) {
    List<Finding> selected =
        all.stream()
            .filter(finding -> this != TORCH || bearsOnTorch(finding, context))
            .map(finding -> this == NODE ? ofTheNode(finding, context.facts()) : finding)
            .toList();
    // The driver's finding is about all its lost cards together, so no one other finding hides it.
    List<Integer> missing =
        selected.stream()
            .filter(Catalog.GPU_MISSING::is)
            .flatMap(finding -> finding.gpus().stream())
            .toList();
    return selected.stream()
        .filter(
            finding ->
                Catalog.of(finding).area() != Area.DRIVER
                    || finding.gpus().isEmpty()
                    || !missing.containsAll(finding.gpus()))
        .toList();
  }

  /** What could not be read of the cards, as far as that bears on the question. */
  List<Gap> unknown(Facts facts) {
    List<Gap> unknown = new ArrayList<>();
    if (this == TORCH && isOfNodeAlone(facts)) {
      unknown.add(
          Gap.decisive(
              "Python",
              "this snapshot has only the machine's details; take a full one with `rocvet report`",
              null));
    }
    for (Gap gap : UnreadHealth.of(facts.hardware())) {
      if (this == NODE) {
        unknown.add(gap);
      } else if (gap.decisive()) {
        unknown.add(Gap.minor(gap.what(), gap.reason(), gap.source()));
      }
    }
    return unknown;
  }

  /** Such a snapshot may have been joined with a Python of another machine. */
  private static boolean isOfNodeAlone(Facts facts) {
    return facts.hardware().health().nodeAlone() && facts.python().environment() == null;
  }

  private static boolean bearsOnTorch(Finding finding, CauseContext context) {
    if (!Catalog.of(finding).has(Trait.HEALTH)) {
      return true;
    }
    if (!finding.isError()) {
      return false;
    }
    if (Catalog.GPU_MISSING.is(finding)) {
      // torch would have used it, unless the user or a scheduler has chosen among the GPUs.
      return context.inUse().isEmpty()
          || (context.prediction().masks().isEmpty()
              && context.prediction().ending(Device.Fate.WITHHELD).isEmpty());
    }
    return context.inUse().stream().anyMatch(device -> finding.gpus().contains(device.number()));
  }

  /** Nothing is said of Python, and a job that asked for no GPU is no fault of the node. */
  private static Finding ofTheNode(Finding finding, Facts facts) {
    if (Catalog.NO_AMD_GPU.is(finding)) {
      Remedy inJob =
          Remedy.of(
              "Run this on the machine that has the GPUs. On a cluster:",
              "srun --gres=gpu:1 rocvet health");
      return finding.withText(finding.summary(), "").withRemedies(List.of(inJob));
    }
    if (Catalog.of(finding).area() == Area.DRIVER && hasOnlySpareGraphics(facts.hardware())) {
      return finding.withSeverity(Severity.NOTE);
    }
    DeviceAccess access = facts.access();
    boolean withheld =
        Catalog.NO_DEVICE_PERMISSION.is(finding)
            && Stream.concat(Stream.ofNullable(access.kfd()), access.render().values().stream())
                .noneMatch(node -> node.state() == State.DENIED || node.state() == State.FAILED);
    return withheld ? finding.withSeverity(Severity.NOTE) : finding;
  }

  /** A node that computes on NVIDIA's GPUs may well leave its processor's graphics turned off. */
  private static boolean hasOnlySpareGraphics(Hardware hardware) {
    return hardware.nvidia()
        && hardware.health().expected() == null
        && hardware.gpus().stream().allMatch(gpu -> gpu.isIntegrated() && !gpu.isInstinct());
  }
}
