package rocvet.trial;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import rocvet.causes.CauseContext;
import rocvet.causes.remedies.Overrides;
import rocvet.diagnosis.Diagnosis;
import rocvet.facts.GfxTarget;
import rocvet.facts.RocmStack;
import rocvet.facts.Variables;
import rocvet.findings.Action;
import rocvet.findings.Remedy;
import rocvet.host.Host;
import rocvet.runtime.Device;
import rocvet.runtime.Prediction;
import rocvet.tables.OverrideRule;

/** Runs a step that lacked kernels again under an override, if there is a sound one. */
final class OverrideRetrier {
  private final Host host;
  private final CauseContext context;
  private final ObservedGpus observed;
  private final Trial.Listener listener;

  OverrideRetrier(Host host, Diagnosis check, ObservedGpus observed, Trial.Listener listener) {
    this.host = host;
    this.context = new CauseContext(check.facts(), check.prediction());
    this.observed = observed;
    this.listener = listener;
  }

  /** For each kind of GPU, the first such step through HIP and the first through torch. */
  List<OverrideRetry> run(
      List<FailureClassifier.Failure> failures,
      BiFunction<Host, StepKind, WorkerSession> sessions) {
    List<OverrideRetry> retries = new ArrayList<>();
    Set<String> tried = new HashSet<>();
    for (FailureClassifier.Failure failure : failures) {
      PendingStep task = failure.step().task();
      Device device = observed.identify(task.device()).orElse(null);
      // An iGPU beside a card is to be hidden, not overridden.
      if (device == null
          || !failure.lacksKernels()
          || !context.inUse().contains(device)
          || !tried.add(device.realTarget() + " " + task.kind().isHip())) {
        continue;
      }
      Overrides.remedy(context)
          .or(() -> byTable(device))
          .flatMap(remedy -> retry(task, device, remedy, sessions))
          .ifPresent(retries::add);
    }
    return List.copyOf(retries);
  }

  /** Where no file says which kernels there are, as with the system's ROCm alone. */
  private Optional<Remedy> byTable(Device device) {
    GfxTarget target = device.realTarget().flatMap(OverrideRule::sound).orElse(null);
    if (target == null
        || context.facts().stack().map(RocmStack::kernels).isPresent()
        || !context.inUse().stream().allMatch(each -> isSound(each, target))) {
      return Optional.empty();
    }
    String why =
        device.realTarget().orElseThrow()
            + " runs "
            + target
            + " code unchanged, so tell the runtime to use that.";
    return Optional.of(Remedy.setting(why, Variables.OVERRIDE, target.dotted()));
  }

  private Optional<OverrideRetry> retry(
      PendingStep task,
      Device device,
      Remedy remedy,
      BiFunction<Host, StepKind, WorkerSession> sessions) {
    Map<String, String> variables = new HashMap<>(host.variables());
    Variables changed = context.variables();
    for (Action action : remedy.actions()) {
      if (action instanceof Action.SetVariable(String name, String value)) {
        variables.put(name, value);
        changed = changed.with(name, value);
      } else if (action instanceof Action.UnsetVariable(String name)) {
        variables.remove(name);
        changed = changed.with(name, null);
      }
    }
    Prediction then = Prediction.of(context.facts().with(changed));
    Device overridden =
        then.visible().stream()
            .filter(each -> each.gpu().equals(device.gpu()))
            .findFirst()
            .orElse(null);
    if (overridden == null || overridden.target().equals(device.target()) || !isSound(overridden)) {
      return Optional.empty();
    }
    int index = Objects.requireNonNull(overridden.index());
    if (!then.visible().stream().allMatch(OverrideRetrier::isSound)) {
      // The override would hit another GPU, on which HIP must then load nothing.
      variables.put(Variables.HIP_VISIBLE, String.valueOf(overridden.hipIndex()));
      variables.remove(Variables.CUDA_VISIBLE);
      index = 0;
    }
    listener.started(task);
    try (WorkerSession session =
        sessions.apply(host.as(variables, host.workingDirectory()), task.kind())) {
      StepResult step = session.run(new PendingStep(task.kind(), new StepDevice.OnGpu(index)));
      return step.ending() == StepResult.Ending.SKIPPED
          ? Optional.empty()
          : Optional.of(
              new OverrideRetry(
                  new StepResult(task, step.ending(), step.time(), step.detail(), step.output()),
                  remedy));
    }
  }

  private static boolean isSound(Device device) {
    return device.target().filter(overrideTarget -> isSound(device, overrideTarget)).isPresent();
  }

  private static boolean isSound(Device device, GfxTarget overrideTarget) {
    return device
        .realTarget()
        .filter(real -> OverrideRule.of(real, overrideTarget).safety() == OverrideRule.Safety.SOUND)
        .isPresent();
  }
}
