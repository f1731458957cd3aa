package rocvet.causes.remedies;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import rocvet.causes.CauseContext;
import rocvet.facts.Variables;
import rocvet.findings.Action;
import rocvet.findings.Remedy;
import rocvet.runtime.Device;

/** Leaves torch only some of the GPUs that it sees now. */
public final class HideGpusRemedy {
  private HideGpusRemedy() {}

  /**
   * It changes the variable that is in effect, since HIP's would override the user's CUDA one, and
   * leaves alone ROCR_VISIBLE_DEVICES, which may be a scheduler's.
   */
  public static Optional<Remedy> allBut(CauseContext context, List<Device> kept, String text) {
    List<String> places =
        kept.stream()
            .flatMap(device -> Stream.ofNullable(device.hipIndex()))
            .map(String::valueOf)
            .toList();
    if (places.isEmpty() || context.isAssumed()) {
      return Optional.empty();
    }
    List<String> names =
        Stream.of(Variables.HIP_VISIBLE, Variables.CUDA_VISIBLE)
            .filter(context.variables()::has)
            .toList();
    List<Action.SetVariable> actions =
        (names.isEmpty() ? List.of(Variables.HIP_VISIBLE) : names)
            .stream().map(name -> new Action.SetVariable(name, String.join(",", places))).toList();
    return Optional.of(Remedy.doing(text + context.whereSet(actions.getFirst().name()), actions));
  }
}
