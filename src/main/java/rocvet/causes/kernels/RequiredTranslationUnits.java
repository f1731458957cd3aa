package rocvet.causes.kernels;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import rocvet.facts.DeviceCode;
import rocvet.facts.TargetId;

/**
 * The translation units of a library that every GPU needs. A healthy torch has more units for a few
 * GPUs than for all: composable-kernel attention alone is 552, for gfx942 and gfx950.
 */
final class RequiredTranslationUnits {
  private static final Set<String> WITH_EXTRA_UNITS = Set.of("gfx942", "gfx950");

  private RequiredTranslationUnits() {}

  static DeviceCode of(DeviceCode code) {
    Map<List<TargetId>, Integer> common = new HashMap<>(code.units());
    common.keySet().removeIf(targets -> isExtra(code, processors(targets)));
    return common.isEmpty() ? code : new DeviceCode(code.source(), common, code.packed());
  }

  /** Units are extra, too, where much of the library is built for their targets and for more. */
  private static boolean isExtra(DeviceCode code, Set<String> own) {
    if (WITH_EXTRA_UNITS.containsAll(own)) {
      return true;
    }
    int wider = 0;
    int all = 0;
    for (Map.Entry<List<TargetId>, Integer> units : code.units().entrySet()) {
      Set<String> theirs = processors(units.getKey());
      wider += theirs.containsAll(own) && theirs.size() > own.size() ? units.getValue() : 0;
      all += WITH_EXTRA_UNITS.containsAll(theirs) ? 0 : units.getValue();
    }
    return wider * 3 > all;
  }

  private static Set<String> processors(List<TargetId> targets) {
    return targets.stream().map(TargetId::processor).collect(Collectors.toSet());
  }
}
