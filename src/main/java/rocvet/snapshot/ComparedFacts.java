package rocvet.snapshot;

import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.diagnosis.Catalog;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.Trait;
import rocvet.facts.CardHealth;
import rocvet.facts.CardHealth.Readings;
import rocvet.facts.DeviceAccess;
import rocvet.facts.Driver;
import rocvet.facts.Facts;
import rocvet.facts.GfxTarget;
import rocvet.facts.Gpu;
import rocvet.facts.Hook;
import rocvet.facts.Inventory;
import rocvet.facts.KernelFiles;
import rocvet.facts.NativePackage;
import rocvet.facts.Platform;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.RocmStack;
import rocvet.facts.Torch;
import rocvet.findings.Finding;
import rocvet.findings.Severity;
import rocvet.runtime.Device;
import rocvet.snapshot.Difference.Topic;
import rocvet.text.Shell;
import rocvet.text.Words;

/**
 * What is compared of a machine. Left out is all that two sound nodes of one cluster differ in:
 * names, ids, addresses, memory in use, and which GPUs the scheduler handed out.
 */
public final class ComparedFacts {
  private static final Pattern UUID = Pattern.compile("(?i)GPU-[0-9a-f-]+");

  private final Map<String, ComparedFact> byName = new LinkedHashMap<>();
  private final Facts facts;
  private final NameRedaction names;

  /** A value as it is shown, and with the machine's own names taken out. */
  public record ComparedFact(Topic topic, String shown, String compared) {}

  private ComparedFacts(Snapshot snapshot) {
    facts = snapshot.facts();
    names = NameRedaction.of(snapshot, List.of());
  }

  /** By subject. */
  static Map<String, ComparedFact> of(Snapshot snapshot, Diagnosis diagnosis) {
    ComparedFacts all = new ComparedFacts(snapshot);
    all.findings(diagnosis);
    Optional.ofNullable(snapshot.tested()).ifPresent(all::tested);
    all.gpus(diagnosis);
    all.driver();
    snapshot.facts().torch().ifPresent(all::torch);
    all.details();
    snapshot.facts().torch().ifPresent(all::stack);
    all.variables();
    all.python();
    all.packages(snapshot.inventory());
    all.system();
    return all.byName;
  }

  /** By subject, those that {@code check -v} shows in diff's words. */
  public static Map<String, ComparedFact> detailsOf(Facts facts) {
    ComparedFacts some = new ComparedFacts(new Snapshot(facts, null, false));
    some.details();
    return some.byName;
  }

  /** The place for a new fact, since one row here serves both diff and {@code check -v}. */
  private void details() {
    perGpu(Topic.GPUS, "power limit", this::loweredCap);
    facts
        .stack()
        .ifPresent(
            stack ->
                add(
                    Topic.TORCH,
                    "torch's targets",
                    stack.kernels() == null ? "unknown" : Words.list(stack.kernels().targets())));
  }

  private void findings(Diagnosis diagnosis) {
    add(Topic.FINDINGS, "verdict", diagnosis.verdict());
    for (Finding finding : diagnosis.findings()) {
      if (Catalog.of(finding).has(Trait.HEALTH)) {
        health(finding);
        continue;
      }
      String subject = finding.id() + (finding.pkg() == null ? "" : " in " + finding.pkg());
      byName.putIfAbsent(subject, outcome(finding.severity(), finding.summary()));
    }
  }

  /** Which card is sick is compared, and not its readings. A note comes and goes with the load. */
  private void health(Finding finding) {
    if (finding.severity() != Severity.NOTE) {
      String cards = finding.gpus().isEmpty() ? "the bus" : Words.gpus(finding.gpus());
      byName.put(
          finding.id() + (byName.containsKey(finding.id()) ? " on " + cards : ""),
          new ComparedFact(
              Topic.FINDINGS,
              finding.severity() + ": " + finding.summary(),
              finding.severity() + " on " + cards));
    }
  }

  /** A Radeon's is left out, since it is unknown whenever the card sleeps. */
  private @Nullable String loweredCap(Gpu gpu) {
    Readings readings =
        facts.hardware().health().of(gpu).map(CardHealth::readings).orElse(Readings.UNKNOWN);
    Integer cap = readings.capWatts();
    Integer usual = readings.defaultCapWatts();
    return gpu.isInstinct() && cap != null && usual != null && cap < usual
        ? "lowered to " + cap + " W"
        : null;
  }

  private void tested(TestRecord tested) {
    add(Topic.FINDINGS, "test", tested.verdict());
    for (TestRecord.Fault fault : tested.faults()) {
      byName.putIfAbsent("test: " + fault.id(), outcome(fault.severity(), fault.summary()));
    }
    for (TestRecord.Ran step : tested.steps()) {
      if (step.failed()) {
        byName.put("test: " + step.label(), outcome(step.result(), step.detail()));
      }
    }
  }

  /** The detail is shown, and not compared. */
  private static ComparedFact outcome(Object result, String detail) {
    return new ComparedFact(Topic.FINDINGS, result + ": " + detail, result.toString());
  }

  private void gpus(Diagnosis diagnosis) {
    List<Device> devices = diagnosis.prediction().devices();
    add(Topic.GPUS, "assumed GPUs", listed(facts.assumed()));
    add(Topic.GPUS, "GPUs", tally(facts.hardware().gpus().stream().map(ComparedFacts::model)));
    add(
        Topic.GPUS,
        "GPUs that torch sees",
        tally(
            devices.stream()
                .filter(device -> diagnosis.prediction().torchIndex(device) != null)
                .map(device -> device.target().map(GfxTarget::toString).orElse("unknown target"))));
    perGpu(Topic.GPUS, "GPU memory", gpu -> rounded(gpu.memory().total()));
    perGpu(Topic.GPUS, "SRAM ECC", gpu -> gpu.node() == null ? null : onOff(gpu.node().sramEcc()));
    perGpu(
        Topic.GPUS,
        "PCIe atomics",
        gpu ->
            gpu.node() == null || gpu.node().atomics() == null
                ? null
                : onOff(gpu.node().atomics().value()));
  }

  private void driver() {
    Driver driver = facts.driver();
    add(
        Topic.DRIVER,
        "amdgpu",
        driver.loaded() == null
            ? "unknown"
            : !driver.loaded()
                ? "not loaded"
                : (driver.outOfTree() ? "AMD's own" : "the kernel's own")
                    + (driver.version() == null ? "" : ", " + driver.version()));
    named(Topic.DRIVER, "kernel", facts.platform().kernel());
    perGpu(Topic.DRIVER, "bound driver", gpu -> Objects.toString(gpu.driver(), "none"));
    perGpu(Topic.DRIVER, "MEC firmware", gpu -> hex(gpu.firmware().mec()));
    perGpu(Topic.DRIVER, "MES firmware", gpu -> hex(gpu.firmware().mes()));
    perGpu(Topic.DRIVER, "SDMA firmware", gpu -> hex(gpu.firmware().sdma()));
    perGpu(Topic.DRIVER, "SMC firmware", gpu -> hex(gpu.firmware().smc()));
    perGpu(Topic.DRIVER, "VBIOS", gpu -> gpu.firmware().vbios());
    Driver.Dkms dkms = driver.dkms();
    add(
        Topic.DRIVER,
        "DKMS",
        dkms == null ? null : dkms.version() + (dkms.module() == null ? ", not built" : ", built"));
    add(Topic.DRIVER, "module signatures", driver.signatureEnforced() == null ? null : "enforced");
    DeviceAccess.Node kfd = facts.access().kfd();
    add(Topic.DRIVER, "/dev/kfd", kfd == null ? "unknown" : state(kfd));
    add(
        Topic.DRIVER,
        "render nodes",
        tally(facts.access().render().values().stream().map(ComparedFacts::state)));
  }

  private void torch(Torch torch) {
    named(Topic.TORCH, "torch", torch.version());
    add(
        Topic.TORCH,
        "torch's build",
        torch.backend()
            + (torch.toolkit() == null ? "" : " " + torch.toolkit())
            + ", from "
            + torch.flavour());
    named(Topic.PATHS, "torch's folder", torch.path());
    add(Topic.TORCH, "ROCm runtime", facts.runtime().orElse(null));
  }

  private void stack(Torch torch) {
    RocmStack stack = torch.stack();
    if (stack == null) {
      return;
    }
    add(Topic.TORCH, "rocBLAS's targets", targets(stack.rocblas()));
    add(Topic.TORCH, "hipBLASLt's targets", targets(stack.hipblaslt()));
    add(Topic.TORCH, "AOTriton's targets", targets(stack.aotriton()));
    // A library that lies beside torch moves with it, which is one difference and not twenty.
    Path site = Objects.requireNonNullElse(torch.path().getParent(), torch.path());
    stack
        .libraries()
        .forEach(
            (stem, library) ->
                named(
                    Topic.TORCH,
                    "library " + stem,
                    library.path().startsWith(site)
                        ? site.relativize(library.path())
                        : library.path()));
  }

  private void variables() {
    for (Map.Entry<String, String> variable : facts.variables().values().entrySet()) {
      String name = variable.getKey();
      String value = variable.getValue();
      Topic topic = name.equals("PATH") || name.equals("TMPDIR") ? Topic.PATHS : Topic.VARIABLES;
      boolean choosesGpus = Hook.VISIBILITY.contains(name) || name.equals("AMD_VISIBLE_DEVICES");
      String compared = choosesGpus ? selection(value) : anonymous(value);
      byName.put("$" + name, new ComparedFact(topic, Shell.quote(value), compared));
    }
  }

  private void python() {
    PythonEnvironment environment = facts.python().environment();
    if (environment != null) {
      add(Topic.TORCH, "Python", environment.version());
      named(Topic.PATHS, "environment", environment.prefix() + " (" + environment.kind() + ")");
    }
  }

  private void packages(Inventory inventory) {
    Map<String, String> versions = new TreeMap<>(inventory.packages());
    for (NativePackage found : facts.python().nativePackages()) {
      versions.put(found.name(), Objects.toString(found.version(), "of unknown version"));
    }
    facts
        .python()
        .packages()
        .values()
        .forEach(found -> versions.put(found.name(), found.version()));
    versions.remove("torch");
    versions.forEach(
        (name, version) -> named(Topic.PACKAGES, "package " + names.comparable(name), version));
  }

  private void system() {
    Platform platform = facts.platform();
    List<String> installs =
        facts.installs().stream()
            .map(each -> each.release().map(release -> release + " in ").orElse("") + each.root())
            .sorted()
            .toList();
    named(Topic.SYSTEM, "ROCm installs", listed(installs));
    named(
        Topic.SYSTEM,
        "distribution",
        platform.distribution() == null ? null : platform.distribution().name());
    add(Topic.SYSTEM, "architecture", platform.architecture());
    add(
        Topic.SYSTEM,
        "C library",
        platform.glibc() == null ? platform.libc() : "glibc " + platform.glibc());
    add(
        Topic.SYSTEM,
        "container",
        platform.container() == null ? null : platform.container().value());
    add(Topic.SYSTEM, "WSL", platform.wsl() == null ? null : "yes");
    named(Topic.SYSTEM, "modules", listed(platform.modules()));
    add(Topic.SYSTEM, "memory", rounded(platform.memoryBytes()));
    add(Topic.SYSTEM, "/dev/shm", rounded(platform.sharedMemoryBytes()));
  }

  private void add(Topic topic, String subject, @Nullable Object value) {
    if (value != null) {
      byName.put(subject, new ComparedFact(topic, value.toString(), value.toString()));
    }
  }

  /** A value that may hold the name of the user, the host or the job. */
  private void named(Topic topic, String subject, @Nullable Object value) {
    if (value != null) {
      byName.put(subject, new ComparedFact(topic, value.toString(), anonymous(value.toString())));
    }
  }

  private String anonymous(String text) {
    String job = facts.platform().slurmJob();
    String plain = names.comparable(text);
    if (job == null || job.isEmpty() || !plain.contains(job)) {
      return plain;
    }
    // Job 6 is not the 6 of rocm-6.4.
    return plain.replaceAll(
        (job.length() < 4 ? "(?<=[/_]|job[.-]?|slurm[.-]?)" : "(?<![0-9])")
            + Pattern.quote(job)
            + "(?![0-9]|\\.[0-9])",
        "JOB");
  }

  /** In a job the scheduler picks the GPUs, so only their number tells anything. */
  private String selection(String value) {
    return facts.platform().slurmJob() != null && !value.isEmpty()
        ? Words.count(value.split(",", -1).length, "GPU")
        : UUID.matcher(value).replaceAll("GPU-");
  }

  /** One value if the GPUs agree, so that a missing GPU is not also another firmware. */
  private void perGpu(Topic topic, String subject, RecordFields.Part<Gpu, String> property) {
    Map<String, List<Integer>> holders = new TreeMap<>();
    List<Gpu> gpus = facts.hardware().gpus();
    for (int number = 0; number < gpus.size(); number++) {
      String value = property.of(gpus.get(number));
      if (value != null) {
        holders.computeIfAbsent(value, _ -> new ArrayList<>()).add(number);
      }
    }
    if (holders.size() == 1) {
      add(topic, subject, Words.list(holders.keySet()));
    } else if (!holders.isEmpty()) {
      List<String> shown = new ArrayList<>();
      List<String> compared = new ArrayList<>();
      holders.forEach(
          (value, numbers) -> {
            shown.add(value + " (" + Words.gpus(numbers) + ")");
            compared.add(numbers.size() + " x " + value);
          });
      byName.put(subject, new ComparedFact(topic, Words.list(shown), Words.list(compared)));
    }
  }

  private @Nullable String targets(@Nullable KernelFiles files) {
    return Optional.ofNullable(files)
        .flatMap(found -> found.under(facts.variables()))
        .map(folder -> folder.targets().isEmpty() ? "none" : Words.list(folder.targets()))
        .orElse(null);
  }

  private static @Nullable String listed(@Nullable List<?> items) {
    return items == null || items.isEmpty() ? null : Words.list(items);
  }

  private static String tally(Stream<String> things) {
    Map<String, Integer> counts = new TreeMap<>();
    things.forEach(thing -> counts.merge(thing, 1, Integer::sum));
    return counts.isEmpty()
        ? "none"
        : Words.list(
            counts.entrySet().stream()
                .map(kind -> kind.getValue() + " x " + kind.getKey())
                .toList());
  }

  private static String model(Gpu gpu) {
    return gpu.model() + (gpu.partition() == null ? "" : " partition");
  }

  private static String state(DeviceAccess.Node node) {
    return node.state().name().toLowerCase(Locale.ROOT);
  }

  /** To two digits, since firmware and kernels reserve a little more on one node than the next. */
  private static @Nullable String rounded(@Nullable Long bytes) {
    if (bytes == null) {
      return null;
    }
    boolean small = bytes < 1L << 30;
    BigDecimal amount = BigDecimal.valueOf(bytes / (double) (1L << (small ? 20 : 30)));
    return "about "
        + amount.round(new MathContext(2)).stripTrailingZeros().toPlainString()
        + (small ? " MiB" : " GiB");
  }

  private static @Nullable String onOff(@Nullable Boolean on) {
    return on == null ? null : on ? "on" : "off";
  }

  private static @Nullable String hex(@Nullable Long version) {
    return version == null ? null : "0x" + Long.toHexString(version);
  }
}
