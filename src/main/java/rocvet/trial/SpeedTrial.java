package rocvet.trial;

import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rocvet.causes.health.SpeedCensus;
import rocvet.diagnosis.Diagnosis;
import rocvet.facts.CardHealth;
import rocvet.facts.CardHealth.Pcie;
import rocvet.facts.Facts;
import rocvet.facts.Gpu;
import rocvet.facts.Hardware;
import rocvet.facts.HipLibraries;
import rocvet.facts.PciAddress;
import rocvet.facts.Speed;
import rocvet.facts.Speed.Figure;
import rocvet.facts.Speed.OfGpu;
import rocvet.facts.Speed.Rates;
import rocvet.facts.Speed.Setup;
import rocvet.host.Host;
import rocvet.monitor.BusyCards;
import rocvet.runtime.Device;
import rocvet.survey.health.HealthReader;
import rocvet.survey.health.SetupReader;
import rocvet.survey.rocm.HipLibrariesReader;
import rocvet.tables.GpuPeak;

/** Measures the idle GPUs, one at a time, so that none takes power or a link from another. */
public final class SpeedTrial {
  /**
   * Enough to fill an Instinct. On a small GPU, one product of that size would freeze a desktop.
   */
  private static final int LARGE_SIDE = 8192;

  private static final int SMALL_SIDE = 4096;
  private static final int MOST_HANGS = 2;

  private final Host host;
  private final Diagnosis check;
  private final Hardware hardware;
  private final Request request;
  private final Consumer<String> progress;
  private final ObservedGpus observed;

  /** HIP's number for each GPU that it shows. */
  private final Map<Integer, Integer> devices = new HashMap<>();

  private int hangs;

  /**
   * What to measure.
   *
   * @param earlier the steps of a trial that has just run; a GPU that failed there is left alone
   */
  public record Request(Trial.Request trial, List<StepResult> earlier) {
    public static final Request DEFAULT = new Request(Trial.Request.DEFAULT, List.of());
  }

  private SpeedTrial(Host host, Diagnosis check, Request request, Consumer<String> progress) {
    this.host = host;
    this.check = check;
    this.request = request;
    this.progress = progress;
    hardware = check.facts().hardware();
    observed = new ObservedGpus(check.prediction());
  }

  /** The facts must hold the host's variables and ROCm installs. */
  public static Speed run(Host host, Facts facts, Request request, Consumer<String> progress) {
    Optional<HipLibraries> libraries = HipLibrariesReader.read(host, facts);
    if (libraries.isEmpty()) {
      return new Speed(null, List.of(), noRuntime(facts));
    }
    HarmfulOverrides harmful =
        request.trial().keepOverride() ? HarmfulOverrides.none(facts) : HarmfulOverrides.of(facts);
    Host settled = WorkerVariables.settled(host, facts.variables(), harmful.values().keySet());
    return new SpeedTrial(settled, harmful.without(), request, progress).run(libraries.get());
  }

  private static String noRuntime(Facts facts) {
    return facts.hardware().health().nodeAlone()
        ? "no ROCm is installed outside Python. Set ROCM_PATH to one, or use PyTorch's own:"
            + " rocvet test --speed"
        : "no HIP runtime was found. A PyTorch for ROCm brings one: rocvet install";
  }

  private Speed run(HipLibraries libraries) {
    // Before the worker starts, since it looks like any other program.
    Map<PciAddress, String> busy =
        BusyCards.among(host, cardsOf(IntStream.range(0, hardware.gpus().size()).boxed()));
    Speed speed;
    Duration limit = request.trial().limit();
    try (WorkerSession session = WorkerSession.hip(host, libraries, limit)) {
      speed = measureAll(session, busy);
    }
    Map<PciAddress, String> taken =
        BusyCards.takenAmong(
            host, cardsOf(speed.gpus().stream().filter(OfGpu::hasFigures).map(OfGpu::gpu)));
    return speed.with(
        speed.gpus().stream()
            .map(each -> card(each.gpu()).map(taken::get).map(each::skipping).orElse(each))
            .toList());
  }

  private Speed measureAll(WorkerSession session, Map<PciAddress, String> busy) {
    String version = null;
    for (StepKind kind : StepKind.HIP_RUNTIME.through(StepKind.HIP_DEVICES)) {
      progress.accept("starting HIP");
      PendingStep task = new PendingStep(kind, StepDevice.ANY);
      StepResult step = session.run(task);
      if (!step.passed()) {
        return new Speed(version, List.of(), failure("HIP did not start", step));
      }
      observed.note(task, session);
      version = fact(session, "version").orElse(version);
    }
    List<OfGpu> gpus = new ArrayList<>();
    List<OfGpu> all = unmeasured();
    for (OfGpu gpu : all) {
      String place = " (" + (gpus.size() + 1) + " of " + all.size() + ")";
      gpus.add(
          obstacle(gpu.gpu(), busy)
              .map(gpu::skipping)
              .orElseGet(() -> measure(session, gpu, place)));
    }
    // A slow moment is no fault, so a GPU that falls behind gets a second try.
    Speed first = new Speed(version, List.copyOf(gpus), null);
    SpeedCensus census = new SpeedCensus();
    census.add(hardware, first);
    gpus.replaceAll(
        gpu ->
            gpu.failed()
                    || SpeedCensus.behind(gpu.rates(), census.usual(hardware, first, gpu)).isEmpty()
                ? gpu
                : gpu.with(
                    gpu.rates().max(measure(session, gpu, " again").rates()),
                    gpu.skipped(),
                    false));
    return first.with(gpus);
  }

  /** The GPUs that were asked for. Under WSL the files show none, and only HIP knows them. */
  private List<OfGpu> unmeasured() {
    List<OfGpu> gpus = new ArrayList<>();
    for (SeenGpu seen : observed.gpus()) {
      if (hardware.gpus().isEmpty()) {
        devices.put(seen.index(), seen.index());
        gpus.add(entry(seen.index(), seen.name(), Setup.UNKNOWN, Rates.NONE));
      } else {
        observed
            .identify(new StepDevice.OnGpu(seen.index()))
            .map(Device::number)
            .ifPresent(number -> devices.put(number, seen.index()));
      }
    }
    // HIP has woken every card, so their links can be read now.
    boolean slept = hardware.health().cards().stream().anyMatch(CardHealth::asleep);
    Hardware awake = slept ? HealthReader.read(host, hardware) : hardware;
    for (Gpu gpu : hardware.gpus()) {
      Pcie pcie = awake.health().of(gpu).map(CardHealth::pcie).orElse(Pcie.UNKNOWN);
      Setup setup = SetupReader.read(host, gpu, pcie);
      gpus.add(
          entry(
              gpus.size(), gpu.name(), setup, GpuPeak.of(gpu, setup.computeUnits(), pcie.best())));
    }
    if (request.trial().device() instanceof StepDevice.OnGpu(int index)) {
      gpus.removeIf(gpu -> !Objects.equals(devices.get(gpu.gpu()), index));
    }
    return gpus;
  }

  private static OfGpu entry(int number, String name, Setup setup, Rates peak) {
    return new OfGpu(number, name, setup, Rates.NONE, peak, null, false, Rates.NONE);
  }

  /** Why the GPU must be left alone. */
  private Optional<String> obstacle(int number, Map<PciAddress, String> busy) {
    Integer index = devices.get(number);
    if (index == null) {
      return Optional.of("HIP does not show it here");
    }
    if (isSick(number)) {
      return Optional.of("it has a fault");
    }
    // rocBLAS seldom has code for one, and the card's override can hang it.
    if (request.trial().device().equals(StepDevice.ANY)
        && gpu(number).filter(Gpu::isIntegrated).isPresent()
        && !hardware.gpus().stream().allMatch(Gpu::isIntegrated)) {
      return Optional.of("it is the processor's own GPU, beside a card");
    }
    List<StepResult> earlier =
        request.earlier().stream()
            .filter(step -> step.kind().isHip())
            .filter(step -> step.task().device().equals(new StepDevice.OnGpu(index)))
            .toList();
    if (!request.earlier().isEmpty()
        && (earlier.stream().anyMatch(StepResult::failed)
            || earlier.stream().noneMatch(StepResult::passed))) {
      return Optional.of("it did not pass the test");
    }
    return card(number).map(busy::get);
  }

  /** Load could harm a card that is too hot or has lost data, whatever the user ignores. */
  private boolean isSick(int number) {
    return check.healthFaults().stream()
        .anyMatch(finding -> finding.isError() && finding.gpus().contains(number));
  }

  private OfGpu measure(WorkerSession session, OfGpu gpu, String place) {
    if (hangs >= MOST_HANGS) {
      return gpu.with(Rates.NONE, "two GPUs before it did not answer", true);
    }
    StepDevice device = new StepDevice.OnGpu(Objects.requireNonNull(devices.get(gpu.gpu())));
    int side = gpu(gpu.gpu()).filter(Gpu::isInstinct).isPresent() ? LARGE_SIDE : SMALL_SIDE;
    Map<Figure, Long> rates = new EnumMap<>(Figure.class);
    String reason = null;
    boolean failed = false;
    for (Figure figure : Figure.values()) {
      progress.accept("measuring GPU " + gpu.gpu() + place + ": " + figure);
      List<String> words = List.of(figure.name(), "" + side);
      StepResult step = session.run(new PendingStep(StepKind.HIP_SPEED, device, null, words));
      Optional<String> rate = fact(session, "rate").filter(text -> text.matches("[1-9]\\d{0,17}"));
      if (step.passed() && rate.isPresent()) {
        rates.put(figure, Long.valueOf(rate.get()));
      } else if (step.failed() && !failed) {
        reason = failure("the " + figure + " failed", step);
        failed = true;
      } else if (reason == null) {
        reason = "no " + figure + ": " + step.detail();
      }
      if (step.ending() == StepResult.Ending.TIMEOUT) {
        hangs++;
        break;
      }
    }
    return gpu.with(Rates.of(rates::get), reason, failed);
  }

  private String failure(String what, StepResult step) {
    return what
        + ": "
        + step.detail()
        + (request.earlier().isEmpty() ? ". To find the cause: rocvet test" : "");
  }

  private static Optional<String> fact(WorkerSession session, String kind) {
    return session.facts(kind).stream().map(report -> report.field(2)).findFirst();
  }

  private Optional<Gpu> gpu(int number) {
    return hardware.gpus().stream().skip(number).findFirst();
  }

  private Optional<PciAddress> card(int number) {
    return gpu(number).map(Gpu::pci);
  }

  private Set<PciAddress> cardsOf(Stream<Integer> numbers) {
    return numbers.flatMap(number -> card(number).stream()).collect(Collectors.toSet());
  }
}
