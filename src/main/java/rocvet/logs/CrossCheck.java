package rocvet.logs;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import rocvet.causes.CauseContext;
import rocvet.causes.LoadFailure;
import rocvet.causes.Outcome;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.RootFindings;
import rocvet.facts.Facts;
import rocvet.facts.Gap;
import rocvet.facts.Variables;
import rocvet.findings.Finding;
import rocvet.findings.Severity;
import rocvet.host.Demangler;
import rocvet.logs.LogReading.Candidate;
import rocvet.tables.LibraryNames;

/** Holds one of a log's candidates against what a machine shows. */
final class CrossCheck {
  static final Answer NOT_ASKED = new Open(Optional.empty());

  private static final Set<String> BEHIND_FAULTS =
      ids("wrong-gfx-override firmware-known-bad kernel-too-old igpu-selected");

  /** For a message that names only a symptom, the causes that a machine can show for it. */
  private static final Map<String, Set<String>> UMBRELLAS =
      Map.of(
          "no-gpu-visible",
          ids(
              "wsl-misconfigured gpu-too-old dkms-build-failed secure-boot-blocks-driver"
                  + " driver-not-loaded kernel-too-old container-no-device no-device-permission"
                  + " no-pcie-atomics malformed-gfx-override visible-devices-conflict"
                  + " runtime-too-old"),
          "gpu-hang",
          BEHIND_FAULTS,
          "gpu-memory-fault",
          BEHIND_FAULTS,
          "out-of-memory",
          ids("apu-memory-limit"));

  /** Only the machine that has the GPU can show these. */
  private static final Set<String> OF_THE_DEVICE =
      ids(
          "no-gpu-visible gpu-hang gpu-memory-fault gpu-p2p-failure out-of-memory wsl-misconfigured"
              + " gpu-too-old dkms-build-failed secure-boot-blocks-driver driver-not-loaded"
              + " kernel-too-old container-no-device no-device-permission no-pcie-atomics"
              + " firmware-known-bad visible-devices-conflict igpu-selected apu-memory-limit"
              + " small-shared-memory");

  /** These need to know the GPU's target, which --gfx can give. */
  private static final Set<String> OF_THE_TARGET =
      ids(
          "wrong-gfx-override torch-kernels-missing rocblas-kernels-missing"
              + " hipblaslt-kernels-missing fused-attention-unavailable extension-kernels-missing"
              + " runtime-too-old rocm-sdk-wheel-mismatch");

  /** The kinds of failure to load, which the machine tells apart better than a message does. */
  private static final Set<String> OF_THE_LOADER =
      ids(
          "cuda-only-extension glibc-too-old old-libstdcxx executable-stack rocm-library-missing"
              + " library-missing cxx11-abi-mismatch extension-torch-mismatch"
              + " torch-companion-mismatch mixed-rocm-libraries undefined-symbol");

  /** Where the check finds nothing, these may still be there, and why. */
  private static final Map<String, String> PARTLY_SEEN =
      Map.of(
          "visible-devices-conflict",
          "a launch script may set variables that this shell does not",
          "stale-path-variable",
          "a launch script may set variables that this shell does not",
          "mixed-rocm-libraries",
          "a launch script may set LD_LIBRARY_PATH or LD_PRELOAD",
          "old-libstdcxx",
          "a launch script may set LD_LIBRARY_PATH or LD_PRELOAD",
          "miopen-cache-unwritable",
          "its folders can be written here, but a job's may differ or not lock",
          "noexec-mount",
          "no package lies on such a mount, but a cache may, or `ulimit -v` may be tight",
          "build-known-bad",
          "a launch script may set variables that this shell does not",
          "no-matching-wheel",
          "the wheel or index that was asked for cannot be seen from here");

  /** Any package may have these, so the machine must show the very name that the log does. */
  private static final Set<String> BY_NAME =
      ids("library-missing rocm-library-missing undefined-symbol");

  /** What the machine says of a candidate. */
  sealed interface Answer {}

  /** The machine has it, or the faults that explain it. */
  record Shown(List<Finding> findings) implements Answer {}

  record Refuted(String reason) implements Answer {}

  record Open(Optional<String> why) implements Answer {}

  private final LogReading reading;
  private final LogMachineMatch origin;
  private final Diagnosis diagnosis;
  private final Facts facts;

  CrossCheck(Diagnosis here, LogReading reading) {
    this.reading = reading;
    origin = new LogMachineMatch(here, reading.facts());
    diagnosis = origin.asTheLogRan();
    facts = here.facts();
  }

  /** Whether the id says no more than that the cause is unknown. */
  static boolean isUmbrella(String id) {
    return UMBRELLAS.containsKey(id) && !id.equals("out-of-memory");
  }

  Answer judge(Candidate candidate) {
    String id = candidate.id();
    boolean needsGpu = OF_THE_DEVICE.contains(id) || OF_THE_TARGET.contains(id);
    if (needsGpu && origin.otherGpu().isPresent()) {
      return open("the log is from another GPU");
    }
    List<Finding> shown = shown(candidate);
    if (!shown.isEmpty()) {
      return new Shown(shown);
    }
    if (OF_THE_DEVICE.contains(id) ? !origin.hasOwnGpu() : needsGpu && !origin.knowsTarget()) {
      return open(origin.whyNoGpu());
    }
    return switch (diagnosis.outcomes().get(id)) {
      case null -> NOT_ASKED;
      case Outcome.Unknown unknown -> open(unknown.reason());
      case Outcome.Present _ -> open("what this machine shows of it does not account for the line");
      case Outcome.Absent absent ->
          doubt(candidate, absent).map(CrossCheck::open).orElse(new Refuted(absent.reason()));
    };
  }

  /** How the machine that was asked differs from the one that wrote the log. */
  List<Gap> limits() {
    List<Gap> limits = new ArrayList<>();
    origin
        .otherGpu()
        .ifPresent(why -> limits.add(Gap.minor("the state of the log's GPU", why, null)));
    origin
        .otherTorch()
        .ifPresent(
            why ->
                limits.add(
                    Gap.minor(
                        "the state of the log's torch",
                        why + "; name its environment with --python",
                        null)));
    facts.gaps().stream().filter(Gap::decisive).forEach(limits::add);
    return limits;
  }

  private List<Finding> shown(Candidate candidate) {
    String id = candidate.id();
    if (id.equals("nvidia-smi-missing") && origin.hasOwnGpu() && !facts.hardware().nvidia()) {
      return List.of(
          new GeneralAdvice(
                  reading.facts(), new CauseContext(facts, diagnosis.prediction()).pythonOption())
              .finding(candidate, "this machine's GPUs are AMD's", "/sys/bus/pci/devices"));
    }
    Set<String> behind = UMBRELLAS.get(id);
    if (behind != null) {
      // A login node has no GPU by design, but a job without one is the fault itself.
      boolean lost = id.equals("no-gpu-visible");
      boolean job = lost && facts.platform().slurmJob() != null;
      return diagnosis.findings().stream()
          .filter(
              finding ->
                  behind.contains(finding.id()) || (job && finding.id().equals("no-amd-gpu")))
          .filter(finding -> lost ? finding.isError() : finding.severity() != Severity.NOTE)
          .map(origin::credited)
          .toList();
    }
    List<Finding> present = findingsOf(id).filter(this::mayBeTheOne).toList();
    Stream<Finding> akin =
        OF_THE_LOADER.contains(id)
            ? OF_THE_LOADER.stream().sorted().flatMap(this::findingsOf)
            : present.stream();
    List<Finding> named = akin.filter(finding -> isNamed(finding, candidate)).toList();
    boolean names =
        !reading.facts().missingLibraries().isEmpty()
            || !reading.facts().undefinedSymbols().isEmpty();
    return (named.isEmpty() && !(names && BY_NAME.contains(id)) ? present : named)
        .stream()
            .filter(finding -> finding.severity() != Severity.NOTE || reading.leads(candidate))
            .flatMap(finding -> RootFindings.of(diagnosis, finding).stream())
            .map(origin::credited)
            .toList();
  }

  private Stream<Finding> findingsOf(String id) {
    Outcome outcome = diagnosis.outcomes().get(id);
    return outcome == null ? Stream.empty() : outcome.findings().stream();
  }

  /** Whether the finding is about the package, library or symbol that the log complains of. */
  private boolean isNamed(Finding finding, Candidate candidate) {
    String module = Objects.requireNonNullElse(finding.pkg(), "torch").replace('-', '_');
    if (!module.equals("torch")
        && !BY_NAME.contains(finding.id())
        && Stream.of("/" + module + "/", "/" + module + ".", module + "::")
            .anyMatch(candidate.quote().text()::contains)) {
      return true;
    }
    String told = finding.summary() + finding.effect() + finding.evidence();
    LogFacts log = reading.facts();
    return Stream.concat(
            log.missingLibraries().stream(),
            log.undefinedSymbols().stream()
                .flatMap(each -> Stream.of(each.symbol(), Demangler.demangle(each.symbol()))))
        .anyMatch(told::contains);
  }

  /** Why finding nothing here does not rule the cause out. */
  private Optional<String> doubt(Candidate candidate, Outcome.Absent absent) {
    String id = candidate.id();
    if (id.endsWith("-gfx-override") && !diagnosis.facts().variables().has(Variables.OVERRIDE)) {
      return Optional.of(
          Variables.OVERRIDE + " is not set in this shell, but a launch script may set it");
    }
    if (PARTLY_SEEN.containsKey(id)) {
      return Optional.of(PARTLY_SEEN.get(id));
    }
    if (id.equals("dkms-build-failed") && reading.leads(candidate)) {
      return Optional.of(
          "the running kernel is not affected, but the build may have been for another");
    }
    if (id.equals("hardcoded-rocm-path") && !candidate.quote().text().contains("needed by")) {
      return Optional.of("torch's CMake files are sound, but another package may name the path");
    }
    if (OF_THE_LOADER.contains(id) && isOutsideTheEnvironment()) {
      return Optional.of("the library is no installed package's; `rocvet libs FILE` examines it");
    }
    if (id.endsWith("library-missing") && reading.leads(candidate) && lacksWhatTorchDoesNotLoad()) {
      return Optional.of(
          "no installed package lacks that library, but another file may; `rocvet locate NAME`"
              + " looks for it");
    }
    if (OF_THE_DEVICE.contains(id) && !id.equals("wsl-misconfigured")) {
      return Optional.empty();
    }
    if (origin.otherTorch().isPresent()) {
      return Optional.of("the log is from another torch");
    }
    return facts.stack().isEmpty()
            && absent.equals(new CauseContext(facts, diagnosis.prediction()).withoutRocmTorch())
        ? Optional.of("this environment has no ROCm torch; name the log's with --python")
        : Optional.empty();
  }

  private boolean lacksWhatTorchDoesNotLoad() {
    Set<String> loaded = facts.stack().map(stack -> stack.libraries().keySet()).orElse(Set.of());
    return reading.facts().missingLibraries().stream()
        .map(LibraryNames::stem)
        .anyMatch(stem -> !loaded.contains(stem));
  }

  /** A package that does not link torch's CUDA half is not the one that failed to find it. */
  private boolean mayBeTheOne(Finding finding) {
    if (finding.id().equals("build-known-bad")) {
      // Most builds match some note, which is another bug than the log's.
      return finding.severity() != Severity.NOTE;
    }
    return !finding.id().equals("cuda-only-extension")
        || reading.facts().missingLibraries().stream().noneMatch(LibraryNames::isTorch)
        || LoadFailure.CUDA_ONLY_EXTENSION.in(facts).stream()
            .filter(failing -> failing.pkg().name().equals(finding.pkg()))
            .anyMatch(failing -> !failing.missing(LibraryNames::isTorch).isEmpty());
  }

  /** As an extension is that was compiled on the fly, or in a checkout. */
  private boolean isOutsideTheEnvironment() {
    return reading.facts().undefinedSymbols().stream()
        .flatMap(symbol -> symbol.file().stream())
        .anyMatch(file -> file.startsWith("/") && !file.contains("-packages/"));
  }

  private static Answer open(String why) {
    return new Open(Optional.of(why));
  }

  private static Set<String> ids(String words) {
    return Set.of(words.split(" ", -1));
  }
}
