package rocvet.trial;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import rocvet.causes.CauseContext;
import rocvet.runtime.Device;
import rocvet.tables.OverrideRule;
import rocvet.text.BadInputException;

/** Decides which steps run, and in which order. */
final class StepSequence {
  private static final String AT_RISK = "under the override, a kernel could hang this GPU";

  private final Trial.Request request;
  private final Trial.Listener listener;
  private final ObservedGpus observed;
  private final CauseContext context;
  private final List<StepResult> steps = new ArrayList<>();

  StepSequence(
      Trial.Request request, Trial.Listener listener, ObservedGpus observed, CauseContext context) {
    this.request = request;
    this.listener = listener;
    this.observed = observed;
    this.context = context;
  }

  List<StepResult> steps() {
    return List.copyOf(steps);
  }

  void hip(WorkerSession session) {
    Set<StepKind> each = StepKind.HIP_DEVICE.through(StepKind.HIP_SGEMM);
    if (open(session, StepKind.HIP_RUNTIME, StepKind.HIP_SGEMM)
        && open(session, StepKind.HIP_DEVICES, StepKind.HIP_SGEMM)) {
      safe(chosen(observed.byHip().orElse(0)), each).forEach(gpu -> runAll(session, each, gpu));
    }
  }

  void torch(WorkerSession session, List<PendingStep> addOns) {
    if (!open(session, StepKind.TORCH_IMPORT, StepKind.BACKWARD)) {
      addOns.forEach(task -> add(StepResult.skipped(task, "torch-import did not pass")));
      return;
    }
    if (request.device().equals(StepDevice.CPU)) {
      runAll(session, StepKind.INT64.through(StepKind.BACKWARD), StepDevice.CPU);
    } else if (open(session, StepKind.TORCH_DEVICES, StepKind.BACKWARD)) {
      Set<StepKind> each = StepKind.TORCH_DEVICE.through(StepKind.BACKWARD);
      List<StepDevice> gpus = safe(chosen(observed.byTorch().orElse(0)), each);
      gpus.forEach(gpu -> runAll(session, each, gpu));
      if (gpus.size() > 1) {
        betweenGpus(session, gpus);
      }
    }
    // Last, since an add-on can change how torch computes, or spoil the process.
    List<PendingStep> imported = new ArrayList<>();
    for (PendingStep task : addOns) {
      if (run(session, task).passed()) {
        imported.add(task);
      }
    }
    exit(session, imported);
  }

  /** A library's destructor can abort, and every job then fails after its work is done. */
  private void exit(WorkerSession session, List<PendingStep> addOns) {
    PendingStep exit = new PendingStep(StepKind.TORCH_EXIT, StepDevice.ANY);
    listener.started(exit);
    StepResult step = session.run(exit);
    // Each further try is a new Python, which imports torch first. A hang would cost too long.
    if (step.ending() == StepResult.Ending.CRASH
        && !addOns.isEmpty()
        && session.run(exit).passed()) {
      for (PendingStep addOn : addOns) {
        session.run(addOn);
        StepResult alone =
            session.run(
                new PendingStep(StepKind.TORCH_EXIT, StepDevice.ANY, addOn.pkg(), List.of()));
        if (alone.failed()) {
          step = alone;
          break;
        }
      }
    }
    add(step);
  }

  /** Less an iGPU beside a card, where the card's override would give it code that can hang it. */
  private List<StepDevice> safe(List<StepDevice> gpus, Set<StepKind> kinds) {
    if (request.keepOverride()) {
      return gpus;
    }
    List<StepDevice> safe =
        gpus.stream()
            .filter(gpu -> observed.identify(gpu).filter(this::isAtRisk).isEmpty())
            .toList();
    for (StepDevice gpu : gpus) {
      if (!safe.contains(gpu)) {
        // Skipped kernels leave the test unproven, which is right only where no other GPU is
        // tested.
        kinds.stream()
            .limit(safe.isEmpty() ? kinds.size() : 1)
            .forEach(kind -> add(StepResult.skipped(new PendingStep(kind, gpu), AT_RISK)));
      }
    }
    return safe;
  }

  private boolean isAtRisk(Device device) {
    return device.isOverridden()
        && !context.inUse().contains(device)
        && device
            .realTarget()
            .flatMap(
                real ->
                    device.target().map(overrideTarget -> OverrideRule.of(real, overrideTarget)))
            .filter(rule -> rule.safety() == OverrideRule.Safety.UNSAFE)
            .isPresent();
  }

  void skip(Set<StepKind> kinds, String reason) {
    for (StepKind kind : kinds) {
      boolean gpuOnly = kind == StepKind.TORCH_DEVICES || kind == StepKind.TORCH_DEVICE;
      boolean perDevice =
          kind.computes()
              || kind == StepKind.HIP_DEVICE
              || kind == StepKind.HIP_COPY
              || kind == StepKind.TORCH_DEVICE;
      if (!gpuOnly || !request.device().equals(StepDevice.CPU)) {
        add(
            StepResult.skipped(
                new PendingStep(kind, perDevice ? request.device() : StepDevice.ANY), reason));
      }
    }
  }

  /** Runs a step that all those up to the last depend on. */
  private boolean open(WorkerSession session, StepKind kind, StepKind last) {
    boolean passed = run(session, new PendingStep(kind, StepDevice.ANY)).passed();
    if (!passed) {
      Set<StepKind> rest = kind.through(last);
      rest.remove(kind);
      skip(rest, kind + " did not pass");
    }
    return passed;
  }

  private List<StepDevice> chosen(int count) {
    if (!(request.device() instanceof StepDevice.OnGpu(int index))) {
      return IntStream.range(0, count).<StepDevice>mapToObj(StepDevice.OnGpu::new).toList();
    }
    if (index >= count) {
      throw new BadInputException(
          "--device "
              + index
              + ": "
              + (count == 1
                  ? "the only visible GPU is 0"
                  : "the visible GPUs are 0 to " + (count - 1)));
    }
    return List.of(request.device());
  }

  private void runAll(WorkerSession session, Set<StepKind> kinds, StepDevice device) {
    String obstacle = null;
    boolean hung = false;
    for (StepKind kind : kinds) {
      PendingStep task = new PendingStep(kind, device);
      if (obstacle != null) {
        add(StepResult.skipped(task, obstacle));
        continue;
      }
      StepResult step = run(session, task);
      boolean late = step.ending() == StepResult.Ending.TIMEOUT;
      if (!kind.computes() && !step.passed()) {
        // Every later step needs memory on the GPU, and a copy that can be trusted.
        obstacle = kind + " did not pass";
      } else if (late && hung) {
        obstacle = "two steps in a row timed out";
      }
      hung = late;
    }
  }

  private void betweenGpus(WorkerSession session, List<StepDevice> gpus) {
    List<StepDevice> fit = new ArrayList<>(gpus);
    steps.stream().filter(StepResult::failed).forEach(step -> fit.remove(step.task().device()));
    // Nobody shares work between a card and the iGPU beside it, and RCCL may refuse to.
    List<StepDevice> cards =
        fit.stream()
            .filter(
                gpu ->
                    observed.identify(gpu).filter(device -> device.gpu().isIntegrated()).isEmpty())
            .toList();
    List<StepDevice> group = cards.isEmpty() ? fit : cards;
    if (group.size() < 2) {
      skip(
          StepKind.PEER_COPY.through(StepKind.ALL_REDUCE),
          fit.size() < 2 ? "fewer than two GPUs passed" : "only one GPU is not integrated");
      return;
    }
    List<String> names = group.stream().flatMap(gpu -> gpu.words().stream()).toList();
    boolean hung = false;
    for (StepDevice gpu : group) {
      PendingStep copy =
          new PendingStep(
              StepKind.PEER_COPY,
              gpu,
              null,
              names.stream().filter(name -> !gpu.words().contains(name)).toList());
      if (hung) {
        add(StepResult.skipped(copy, "an earlier copy timed out"));
      } else {
        hung = run(session, copy).ending() == StepResult.Ending.TIMEOUT;
      }
    }
    run(session, new PendingStep(StepKind.ALL_REDUCE, StepDevice.ANY, null, names));
  }

  private StepResult run(WorkerSession session, PendingStep task) {
    listener.started(task);
    StepResult step = session.run(task);
    if (task.kind().isHip() && step.ending() == StepResult.Ending.CRASH && !session.hasAnswered()) {
      // No ROCm code has run yet: a JVM cannot live under the user's LD_PRELOAD or limits.
      step =
          StepResult.skipped(
              task,
              "rocvet's second JVM did not start: "
                  + step.output().lines().findFirst().orElse(step.detail()));
    }
    observed.note(task, session);
    add(step);
    return step;
  }

  private void add(StepResult step) {
    steps.add(step);
    listener.finished(step);
  }
}
