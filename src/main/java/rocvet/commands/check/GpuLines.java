package rocvet.commands.check;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import rocvet.causes.Outcome;
import rocvet.diagnosis.Catalog;
import rocvet.diagnosis.Diagnosis;
import rocvet.facts.Facts;
import rocvet.facts.GfxTarget;
import rocvet.facts.Gpu;
import rocvet.findings.Area;
import rocvet.findings.Finding;
import rocvet.findings.Severity;
import rocvet.output.Mark;
import rocvet.output.Screen;
import rocvet.runtime.Device;
import rocvet.text.Words;

/** The GPU lines of the first screen. */
public record GpuLines(Screen screen, Diagnosis diagnosis) {
  /** With more GPUs than this, neighbours that are alike share a line. */
  private static final int MOST_LINES = 4;

  public void write(boolean verbose) {
    Facts facts = diagnosis.facts();
    String label = Area.GPU.toString();
    List<Device> devices = diagnosis.prediction().devices();
    if (!facts.assumed().isEmpty()) {
      String site = facts.origin().site();
      screen.status(
          label,
          diagnosis.worst(Area.GPU).equals(Optional.of(Severity.ERROR)) ? Mark.BAD : Mark.NEUTRAL,
          Words.and(facts.assumed())
              + (site == null
                  ? ", as you named with --gfx"
                  : ", assumed from "
                      + site
                      + (facts.hardware().gpus().isEmpty() ? ", as there is no AMD GPU here" : "")
                      + "; use --gfx to name another"));
    } else if (devices.isEmpty()) {
      boolean none = diagnosis.outcomes().get(Catalog.NO_AMD_GPU) instanceof Outcome.Present;
      Mark absent = diagnosis.worst(Area.GPU).map(Mark::of).orElse(Mark.NEUTRAL);
      screen.status(label, none ? absent : Mark.UNKNOWN, none ? "no AMD GPU" : "unknown");
    } else {
      Map<Object, List<Device>> lines = new LinkedHashMap<>();
      for (Device device : devices) {
        Object key =
            verbose || devices.size() <= MOST_LINES
                ? device
                : List.of(device.gpu().name(), device.fate(), device.target(), mark(device));
        lines.computeIfAbsent(key, _ -> new ArrayList<>()).add(device);
      }
      for (List<Device> alike : lines.values()) {
        screen.status(label, mark(alike.getFirst()), describe(alike, verbose));
        label = "";
      }
    }
  }

  /** "gfx1031", or under an override "gfx1031 as gfx1030". */
  public static String target(Device device) {
    return device.realTarget().map(GfxTarget::toString).orElse("unknown chip")
        + (device.isOverridden() ? " as " + device.target().orElseThrow() : "");
  }

  private Mark mark(Device device) {
    Optional<Severity> worst =
        diagnosis.findings().stream()
            .filter(
                finding ->
                    finding.gpus().contains(Objects.requireNonNull(device.number()))
                        && finding.severity() != Severity.NOTE)
            .filter(
                finding ->
                    device.fate() != Device.Fate.VISIBLE || Catalog.of(finding).area() == Area.GPU)
            .map(Finding::severity)
            .min(Comparator.naturalOrder());
    return worst
        .map(Mark::of)
        .orElse(device.fate() == Device.Fate.VISIBLE ? Mark.GOOD : Mark.NEUTRAL);
  }

  private String describe(List<Device> alike, boolean verbose) {
    Device device = alike.getFirst();
    Gpu gpu = device.gpu();
    List<Integer> numbers =
        alike.stream().map(each -> Objects.requireNonNull(each.number())).toList();
    List<String> parts = new ArrayList<>(List.of(Words.ranges(numbers), gpu.name()));
    parts.add(target(device));
    Optional.ofNullable(gpu.memory().total())
        .ifPresent(bytes -> parts.add(Words.size(bytes) + (alike.size() > 1 ? " each" : "")));
    if (gpu.isIntegrated()) {
      parts.add("integrated");
    }
    if (gpu.partition() != null) {
      parts.add(alike.size() > 1 ? "partitions" : "partition " + gpu.partition());
    }
    if (verbose) {
      parts.add(gpu.pci() + (gpu.node() == null ? "" : ", KFD node " + gpu.node().index()));
    }
    List<Integer> indexes =
        alike.stream()
            .flatMap(each -> Stream.ofNullable(diagnosis.prediction().torchIndex(each)))
            .toList();
    if (!indexes.isEmpty() && (verbose || !indexes.equals(numbers))) {
      parts.add("cuda:" + Words.ranges(indexes));
    }
    diagnosis.prediction().whyUnseen(device).ifPresent(parts::add);
    return String.join("  ", parts);
  }
}
