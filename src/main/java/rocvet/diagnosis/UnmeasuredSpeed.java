package rocvet.diagnosis;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import rocvet.facts.Gap;
import rocvet.facts.Hardware;
import rocvet.facts.Speed;
import rocvet.text.Words;

/** Where --speed was asked for and went wrong. A GPU that it left alone on purpose is no gap. */
public final class UnmeasuredSpeed {
  private UnmeasuredSpeed() {}

  public static List<Gap> of(Hardware hardware) {
    Speed speed = hardware.health().speed();
    if (speed == null) {
      return List.of();
    }
    List<Gap> gaps = new ArrayList<>();
    if (speed.problem() != null) {
      gaps.add(Gap.decisive("the speed", speed.problem(), null));
    }
    Map<String, List<Integer>> failed = new LinkedHashMap<>();
    for (Speed.OfGpu gpu : speed.gpus()) {
      if (gpu.failed() && gpu.skipped() != null) {
        failed.computeIfAbsent(gpu.skipped(), _ -> new ArrayList<>()).add(gpu.gpu());
      }
    }
    failed.forEach(
        (reason, gpus) -> gaps.add(Gap.decisive("the speed of " + Words.gpus(gpus), reason, null)));
    return gaps;
  }
}
