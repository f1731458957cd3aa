package rocvet.survey;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.facts.BuildSetup;
import rocvet.facts.BuildTools;
import rocvet.facts.DeadPath;
import rocvet.facts.DeviceAccess;
import rocvet.facts.Driver;
import rocvet.facts.Facts;
import rocvet.facts.Gap;
import rocvet.facts.Hardware;
import rocvet.facts.Hook;
import rocvet.facts.Platform;
import rocvet.facts.PythonSetup;
import rocvet.facts.RocmInstall;
import rocvet.facts.StaleLink;
import rocvet.facts.TargetId;
import rocvet.facts.Torch;
import rocvet.facts.Variables;
import rocvet.host.BackgroundTask;
import rocvet.host.Host;
import rocvet.host.IoErrors;
import rocvet.survey.build.BuildToolsReader;
import rocvet.survey.build.DeadPathsReader;
import rocvet.survey.build.SonameLinksReader;
import rocvet.survey.files.Gaps;
import rocvet.survey.health.HealthReader;
import rocvet.survey.python.PathEncoding;
import rocvet.survey.python.PythonChoice;
import rocvet.survey.python.PythonChoice.Trust;
import rocvet.survey.python.RunningKernel;
import rocvet.survey.python.RunningProgram;
import rocvet.survey.python.SiteFolders;
import rocvet.survey.rocm.InstallsReader;
import rocvet.survey.rocm.MiopenFolders;
import rocvet.survey.system.AccessReader;
import rocvet.survey.system.DriverReader;
import rocvet.survey.system.HardwareReader;
import rocvet.survey.system.PlatformReader;
import rocvet.survey.system.SiteGpus;
import rocvet.survey.variables.HookReader;
import rocvet.survey.variables.VariablesReader;
import rocvet.text.BadInputException;
import rocvet.text.Shell;

/** Reads a whole machine. The readers run side by side, and one that fails costs only its facts. */
public final class Survey {
  /** Long enough for a cold network file system, and not for ever on a hung one. */
  private static final Duration LIMIT = Duration.ofSeconds(30);

  private final Gaps gaps = new Gaps();
  private final Consumer<IOException> onFailure;

  /** What the facts are for, which decides whether a Python that was merely found is started. */
  public enum Purpose {
    /** It is not. */
    LOOK,
    /** It is, unless it is another user's. */
    RUN,
    /** It is, and another user's is refused, since no test can do without it. */
    TEST
  }

  /**
   * What to examine.
   *
   * @param python what --python was given; null for the usual choice
   * @param pid a process whose interpreter and variables to take; null for rocvet's own
   * @param assumed GPUs to judge for, in place of the machine's own
   * @param build whether to examine the compilers and SDKs too
   */
  public record Request(
      @Nullable String python,
      @Nullable Long pid,
      List<TargetId> assumed,
      boolean build,
      Purpose purpose) {
    public Request(
        @Nullable String python, @Nullable Long pid, List<TargetId> assumed, boolean build) {
      this(python, pid, assumed, build, Purpose.LOOK);
    }

    public Request forBuilds() {
      return new Request(python, pid, assumed, true, purpose);
    }

    public Request assuming(List<TargetId> gpus) {
      return new Request(python, pid, gpus, build, purpose);
    }

    public Request to(Purpose other) {
      return new Request(python, pid, assumed, build, other);
    }

    /** The machine as what is examined sees it, to start programs in its place. */
    public Host hostToRunOn(Host own) {
      return PythonChoice.hostFor(pid == null ? own : RunningProgram.ownHost(own, pid), python);
    }
  }

  private record Devices(Hardware hardware, DeviceAccess access) {}

  /** A reader that was started, with what stands in for its result if it fails. */
  private final class Reading<T> {
    private final Gaps own = new Gaps();
    private final BackgroundTask<T> work;

    Reading(Function<Gaps, T> reader) {
      work = new BackgroundTask<>(() -> reader.apply(own));
    }

    T orElse(T unknown, String what, boolean decisive) {
      return orElseGet(() -> unknown, what, decisive);
    }

    T orElseGet(Supplier<T> unknown, String what, boolean decisive) {
      try {
        return work.await(LIMIT);
      } catch (IOException e) {
        onFailure.accept(e);
        own.add(new Gap(what, IoErrors.describe(e), null, decisive, null));
        return unknown.get();
      } finally {
        own.all().forEach(gaps::add);
      }
    }
  }

  /** The readers of the system, the driver and the GPUs, once started. */
  private final class MachineReading {
    private final List<TargetId> assumed;
    private final Reading<Devices> devices;
    private final Reading<Platform> platform;
    private final Reading<Driver> driver;

    /** Access is judged for the process that has that folder in /proc. */
    MachineReading(Host host, List<TargetId> assumed, Path process) {
      this.assumed = assumed;
      devices =
          new Reading<>(
              found -> {
                Hardware hardware = HardwareReader.read(host, found);
                return new Devices(
                    assumed.isEmpty() ? HealthReader.read(host, hardware) : hardware,
                    AccessReader.read(host, hardware, process));
              });
      platform = new Reading<>(found -> PlatformReader.read(host, found));
      driver = new Reading<>(found -> new DriverReader(host, found).read());
    }

    Facts facts() {
      Devices found =
          devices.orElse(
              new Devices(Hardware.UNKNOWN, DeviceAccess.UNKNOWN), "the GPUs", assumed.isEmpty());
      return Facts.ofDevices(found.hardware(), found.access(), Variables.of(Map.of()), List.of())
          .on(
              platform.orElse(Platform.UNKNOWN, "the operating system", false),
              driver.orElse(Driver.UNKNOWN, "the driver", false))
          .assuming(assumed);
    }
  }

  private Survey(Consumer<IOException> onFailure) {
    this.onFailure = onFailure;
  }

  /** The consumer hears of readers that crashed or hung, which the facts show only as gaps. */
  public static Facts take(Host host, Request request, Consumer<IOException> onFailure) {
    return new Survey(onFailure).read(host, request);
  }

  /**
   * The machine alone, for software that is read apart from it. It has the GPUs that the user
   * assumes, or failing that and any real one, the site's.
   */
  public static Facts ofMachine(
      Host host, List<TargetId> assumed, Consumer<IOException> onFailure) {
    Survey survey = new Survey(onFailure);
    Facts facts = survey.new MachineReading(host, assumed, AccessReader.SELF).facts();
    return SiteGpus.assume(host, facts.with(facts.build(), survey.gaps.all()));
  }

  /** One of many Pythons, on a machine that has been read once for them all. */
  public static Facts ofPython(
      Host own, Facts machine, PythonChoice choice, Consumer<IOException> onFailure) {
    return new Survey(onFailure).readPython(choice.asStarted(own), machine, choice);
  }

  private Facts readPython(Host host, Facts machine, PythonChoice choice) {
    machine.gaps().forEach(gaps::add);
    Path prefix = choice.prefix();
    Facts plain =
        machine.with(
            new Reading<>(_ -> VariablesReader.read(host, prefix))
                .orElseGet(() -> VariablesReader.values(host), "where variables are set", false),
            new Reading<>(found -> InstallsReader.read(host, found, rootsIn(host, prefix)))
                .orElse(List.of(), "the ROCm installs", false),
            new Reading<>(found -> new PythonReader(host, found, false).read(choice))
                .orElse(PythonSetup.UNKNOWN, "the Python environment", true));
    return withBuild(
        host,
        withKernel(withHook(host, plain, prefix), Optional.of(choice)),
        new Request(null, null, machine.assumed(), false));
  }

  private Facts read(Host own, Request request) {
    RunningProgram program = request.pid() == null ? null : RunningProgram.find(own, request.pid());
    Host host = program == null ? own : program.host();
    Optional<PythonChoice> choice =
        choose(own, request, program)
            .map(python -> own.runsPrograms() ? python : python.with(Trust.FOUND));
    return read(
        choice.map(python -> python.asStarted(host)).orElse(host), request, program, choice);
  }

  private Facts read(
      Host host, Request request, @Nullable RunningProgram program, Optional<PythonChoice> choice) {
    PathEncoding.require(
        host,
        choice,
        request.python() != null || (program != null && program.interpreter() != null));
    Reading<PythonSetup> pythonReading =
        new Reading<>(
            found ->
                choice.map(new PythonReader(host, found, true)::read).orElse(PythonSetup.UNKNOWN));
    MachineReading machine =
        new MachineReading(
            host, request.assumed(), program == null ? AccessReader.SELF : program.folder());
    Path prefix = choice.map(PythonChoice::prefix).orElse(null);
    Reading<Variables> variables = new Reading<>(_ -> VariablesReader.read(host, prefix));
    Reading<List<RocmInstall>> installs =
        new Reading<>(found -> InstallsReader.read(host, found, rootsIn(host, prefix)));

    Facts plain =
        machine
            .facts()
            .with(
                variables.orElseGet(
                    () -> VariablesReader.values(host), "where variables are set", false),
                installs.orElse(List.of(), "the ROCm installs", false),
                pythonReading.orElse(PythonSetup.UNKNOWN, "the Python environment", true));
    if (request.purpose() == Purpose.LOOK && program == null) {
      plain = SiteGpus.assume(host, plain);
    }
    return withBuild(host, withKernel(withHook(host, plain, prefix), choice), request);
  }

  private static Facts withKernel(Facts facts, Optional<PythonChoice> choice) {
    return choice
        .map(PythonChoice::notebook)
        .map(notebook -> facts.with(notebook.withOrigins(facts.variables())))
        .orElse(facts);
  }

  /** Only the search path says which hooks run, so what their variables change is read again. */
  private Facts withHook(Host host, Facts facts, @Nullable Path prefix) {
    HookReader.Result result =
        new Reading<>(found -> HookReader.read(host, found, facts))
            .orElse(new HookReader.Result(Hook.NONE, host.variables()), "the start-up hook", false);
    Facts plain = facts.with(facts.variables().with(result.hook()));
    if (result.variables().equals(host.variables())) {
      return plain;
    }
    Host hooked = host.as(result.variables(), host.workingDirectory());
    return new Reading<>(
            found ->
                facts.with(
                    VariablesReader.read(hooked, prefix).with(result.hook()),
                    InstallsReader.read(hooked, found, rootsIn(hooked, prefix)),
                    withMiopenOf(hooked, facts.python())))
        .orElse(plain, "the effect of the start-up hook", false);
  }

  /** The folders without the hook are kept too, as they tell whether it is still needed. */
  private static PythonSetup withMiopenOf(Host hooked, PythonSetup python) {
    Torch torch = python.torch();
    if (torch == null || torch.stack() == null) {
      return python;
    }
    Torch both =
        torch.withMiopen(
            Stream.concat(torch.miopen().stream(), MiopenFolders.read(hooked).stream())
                .distinct()
                .toList());
    return new PythonSetup(
        python.environment(),
        python.packages(),
        both,
        python.torchAbsent(),
        python.nearby(),
        python.nativeCode());
  }

  private Facts withBuild(Host host, Facts facts, Request request) {
    Reading<List<DeadPath>> dead =
        new Reading<>(found -> new DeadPathsReader(host, facts).read(found));
    Reading<List<StaleLink>> links = new Reading<>(_ -> SonameLinksReader.read(host, facts));
    Variables variables = facts.variables();
    BuildTools tools = null;
    if (request.build()) {
      Map<String, String> all = new HashMap<>(host.variables());
      all.putAll(variables.values());
      Host hooked = host.as(all, host.workingDirectory());
      tools =
          new Reading<>(found -> BuildToolsReader.read(hooked, found, facts))
              .orElse(BuildTools.UNKNOWN, "the build tools", true);
      for (String name : BuildTools.FLAGS) {
        variables = variables.with(name, all.get(name));
      }
    }
    BuildSetup build =
        new BuildSetup(
            dead.orElse(List.of(), "torch's CMake files", request.build()),
            links.orElse(List.of(), "the links in torch's folder", false),
            tools);
    return facts.with(variables).with(build, gaps.all().stream().distinct().toList());
  }

  private Optional<PythonChoice> choose(
      Host own, Request request, @Nullable RunningProgram program) {
    Trust trust = program == null || program.ours() ? Trust.CHOSEN : Trust.FOREIGN;
    if (request.python() == null && program != null && program.interpreter() != null) {
      return Optional.of(
          new PythonChoice(
              program.interpreter(),
              "process " + request.pid(),
              trust,
              RunningKernel.of(program).orElse(null)));
    }
    Optional<PythonChoice> choice =
        (request.python() == null && program != null
                ? PythonChoice.usual(program.host(), gaps)
                : PythonChoice.meant(own, request.python(), gaps))
            .map(
                usual ->
                    trust == Trust.FOREIGN
                        ? usual.with(trust)
                        : forPurpose(own, usual, request.purpose()));
    if (choice.isEmpty()) {
      gaps.add(
          Gap.decisive(
              "Python",
              "no environment is active, and none is on PATH; name one with --python",
              null));
    }
    return choice;
  }

  private static PythonChoice forPurpose(Host host, PythonChoice choice, Purpose purpose) {
    if (choice.trust() != Trust.FOUND || purpose == Purpose.LOOK) {
      return choice;
    }
    if (!choice.isAnotherUsers(host)) {
      return choice.with(Trust.CHOSEN);
    }
    if (purpose == Purpose.TEST) {
      throw new BadInputException(
          choice.prefix()
              + " belongs to another user, so its Python was not started; if you trust it, add"
              + " --python "
              + Shell.quote(choice.interpreter()));
    }
    return choice;
  }

  /** An environment can hold a ROCm of its own, from conda or from TheRock's wheels. */
  private static List<Path> rootsIn(Host host, @Nullable Path prefix) {
    if (prefix == null) {
      return List.of();
    }
    Stream<Path> wheels =
        SiteFolders.under(host, prefix).stream()
            .flatMap(site -> Stream.of("_rocm_sdk_core", "_rocm_sdk_devel").map(site::resolve));
    return Stream.concat(
            Stream.of(prefix).filter(root -> host.exists(root.resolve("conda-meta"))), wheels)
        .toList();
  }
}
