package rocvet.logs;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.causes.CauseContext;
import rocvet.causes.LoadFailure;
import rocvet.causes.Outcome;
import rocvet.diagnosis.Catalog;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.Trait;
import rocvet.facts.Facts;
import rocvet.facts.Gap;
import rocvet.facts.GfxTarget;
import rocvet.facts.Variables;
import rocvet.findings.Evidence;
import rocvet.findings.Finding;
import rocvet.findings.Severity;
import rocvet.host.Demangler;
import rocvet.logs.LogReading.Candidate;
import rocvet.tables.LibraryNames;

/** Holds one of a log's candidates against what a machine shows. */
final class CrossCheck {
  static final Answer NOT_ASKED = new Open(Optional.empty());

  /** What the machine says of a candidate. */
  sealed interface Answer {}

  /** The machine has it, or the faults that explain it. */
  record Shown(List<Finding> findings) implements Answer {}

  record Refuted(String reason) implements Answer {}

  record Open(Optional<String> why) implements Answer {}

  private final LogReading reading;
  private final LogMachineMatch machineMatch;
  private final Diagnosis diagnosis;
  private final Facts facts;
  private final GeneralAdvice advice;

  CrossCheck(Diagnosis here, LogReading reading, GeneralAdvice advice) {
    this.reading = reading;
    this.advice = advice;
    machineMatch = new LogMachineMatch(here, reading.facts());
    diagnosis = machineMatch.asTheLogRan();
    facts = here.facts();
  }

  /** Whether the cause says no more than that the real one is unknown. */
  static boolean isUmbrella(Catalog cause) {
    return cause != Catalog.OUT_OF_MEMORY && !causesBehind(cause).isEmpty();
  }

  /** For a message that names only a symptom, the causes that a machine can show for it. */
  private static Set<Catalog> causesBehind(Catalog symptom) {
    return switch (symptom) {
      case NO_GPU_VISIBLE -> Catalog.having(Trait.HIDES_THE_GPU);
      case GPU_HANG, GPU_MEMORY_FAULT -> Catalog.having(Trait.CRASHES_THE_GPU);
      case VLLM_PLATFORM_UNDETECTED -> {
        Set<Catalog> causes = Catalog.having(Trait.HIDES_THE_GPU);
        causes.addAll(Catalog.having(Trait.NOT_ROCM));
        causes.addAll(List.of(symptom, Catalog.AMDSMI_MISMATCH, Catalog.CUDA_ONLY_EXTENSION));
        yield causes;
      }
      case OUT_OF_MEMORY -> Set.of(Catalog.APU_MEMORY_LIMIT);
      default -> Set.of();
    };
  }

  Answer judge(Candidate candidate) {
    Catalog cause = candidate.cause();
    boolean needsGpu = cause.has(Trait.NEEDS_THE_GPU) || cause.has(Trait.NEEDS_THE_TARGET);
    if (needsGpu && machineMatch.otherGpu().isPresent()) {
      return open("the log is from another GPU");
    }
    List<Finding> shown = shown(candidate);
    if (!shown.isEmpty()) {
      return new Shown(shown);
    }
    if (cause.has(Trait.NEEDS_THE_GPU)
        ? !machineMatch.hasOwnGpu()
        : needsGpu && !machineMatch.knowsTarget()) {
      return open(machineMatch.whyNoGpu());
    }
    return switch (diagnosis.outcomes().get(cause)) {
      case null -> NOT_ASKED;
      case Outcome.Unknown unknown -> open(unknown.reason());
      case Outcome.Present _ ->
          open("this machine has such a problem, but not the one in this line");
      case Outcome.Absent absent ->
          doubt(candidate, absent).map(CrossCheck::open).orElse(new Refuted(absent.reason()));
    };
  }

  /** The errors here that can crash a program, unless the log is from another GPU or PyTorch. */
  List<Finding> failingKernels() {
    if (machineMatch.otherGpu().isPresent() || machineMatch.otherTorch().isPresent()) {
      return List.of();
    }
    return diagnosis.findings().stream()
        .filter(each -> each.isError() && Catalog.of(each).failsKernels())
        .map(machineMatch::credited)
        .toList();
  }

  /** How the machine that was asked differs from the one that wrote the log. */
  List<Gap> limits() {
    List<Gap> limits = new ArrayList<>();
    machineMatch
        .otherGpu()
        .ifPresent(why -> limits.add(Gap.minor("the state of the log's GPU", why, null)));
    machineMatch
        .otherTorch()
        .map(why -> why + "; name its environment with --python")
        .ifPresent(why -> limits.add(Gap.minor("the state of the log's PyTorch", why, null)));
    facts.gaps().stream().filter(Gap::decisive).forEach(limits::add);
    return limits;
  }

  private List<Finding> shown(Candidate candidate) {
    Catalog cause = candidate.cause();
    if (cause == Catalog.NVIDIA_SMI_MISSING
        && machineMatch.hasOwnGpu()
        && !facts.hardware().nvidia()) {
      Evidence amd = new Evidence("this machine's GPUs are AMD's", "/sys/bus/pci/devices");
      return List.of(advice.finding(candidate, amd));
    }
    if (cause == Catalog.DTYPE_UNSUPPORTED) {
      String line = candidate.quote().text();
      List<GfxTarget> targets =
          new CauseContext(diagnosis.facts(), diagnosis.prediction()).wantedTargets();
      return MissingFormat.onGpus(line, targets, "the GPU's target")
          .or(() -> facts.runtime().flatMap(own -> MissingFormat.inRocm(line, own)))
          .map(evidence -> List.of(advice.finding(candidate, evidence)))
          .orElse(List.of());
    }
    if (!causesBehind(cause).isEmpty()) {
      return behind(cause);
    }
    List<Finding> present = findingsOf(cause).filter(this::mayBeTheOne).toList();
    Stream<Finding> akin =
        cause.has(Trait.LOAD_FAILURE)
            ? Catalog.having(Trait.LOAD_FAILURE).stream()
                .sorted(Comparator.comparing(Catalog::id))
                .flatMap(this::findingsOf)
            : present.stream();
    List<Finding> named = akin.filter(finding -> isNamed(finding, candidate)).toList();
    boolean names =
        !reading.facts().missingLibraries().isEmpty()
            || !reading.facts().undefinedSymbols().isEmpty();
    return (named.isEmpty() && !(names && cause.has(Trait.MATCHED_BY_NAME)) ? present : named)
        .stream()
            .filter(finding -> finding.severity() != Severity.NOTE || mayBeMild(candidate))
            .flatMap(finding -> diagnosis.shownFor(finding).stream())
            .map(machineMatch::credited)
            .toList();
  }

  /** The machine's faults that would give the symptom. */
  private List<Finding> behind(Catalog symptom) {
    Set<Catalog> causes = causesBehind(symptom);
    boolean vllm = symptom == Catalog.VLLM_PLATFORM_UNDETECTED;
    // A login node has no GPU by design, but a job without one is the fault itself.
    boolean lost = vllm || symptom == Catalog.NO_GPU_VISIBLE;
    boolean job = lost && facts.platform().slurmJob() != null;
    return diagnosis.findings().stream()
        .filter(each -> causes.contains(Catalog.of(each)) || (job && Catalog.NO_AMD_GPU.is(each)))
        .filter(
            each ->
                (vllm && "vllm".equals(each.pkg()))
                    || (!Catalog.CUDA_ONLY_EXTENSION.is(each)
                        && (lost ? each.isError() : each.severity() != Severity.NOTE)))
        .filter(
            each -> !Catalog.of(each).has(Trait.NOT_ROCM) || machineMatch.otherTorch().isEmpty())
        .map(machineMatch::credited)
        .toList();
  }

  /** A mere note confirms a line's likeliest cause, unless an error here accounts for the line. */
  private boolean mayBeMild(Candidate candidate) {
    return reading.leads(candidate)
        && reading.all().stream()
            .filter(other -> other.quote().equals(candidate.quote()) && !other.equals(candidate))
            .flatMap(other -> findingsOf(other.cause()))
            .noneMatch(Finding::isError);
  }

  private Stream<Finding> findingsOf(Catalog cause) {
    Outcome outcome = diagnosis.outcomes().get(cause);
    return outcome == null ? Stream.empty() : outcome.findings().stream();
  }

  /** Whether the finding is about the package, library or symbol that the log complains of. */
  private boolean isNamed(Finding finding, Candidate candidate) {
    String module = Objects.requireNonNullElse(finding.pkg(), "torch").replace('-', '_');
    if (!module.equals("torch")
        && !Catalog.of(finding).has(Trait.MATCHED_BY_NAME)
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
    Catalog cause = candidate.cause();
    if (cause.has(Trait.ABOUT_THE_OVERRIDE)
        && !diagnosis.facts().variables().has(Variables.OVERRIDE)) {
      return Optional.of(
          Variables.OVERRIDE + " is not set in this shell, but a launch script may set it");
    }
    if (cause.has(Trait.HEALTH)) {
      return Optional.of(
          "no GPU here shows it now, but it may have passed, or a restart cleared it");
    }
    String unseen = unseen(cause);
    if (unseen != null) {
      return Optional.of(unseen);
    }
    if (cause == Catalog.DKMS_BUILD_FAILED && reading.leads(candidate)) {
      return Optional.of(
          "the running kernel is not affected, but the build may have been for another");
    }
    if (cause == Catalog.HARDCODED_ROCM_PATH && !candidate.quote().text().contains("needed by")) {
      return Optional.of(
          "PyTorch's CMake files are correct, but another package may name the path");
    }
    if (cause.has(Trait.LOAD_FAILURE) && isOutsideTheEnvironment()) {
      return Optional.of(
          "the library is not part of an installed package; `rocvet libs FILE` checks it");
    }
    if ((cause == Catalog.LIBRARY_MISSING || cause == Catalog.ROCM_LIBRARY_MISSING)
        && reading.leads(candidate)
        && lacksWhatTorchDoesNotLoad()) {
      return Optional.of(
          "no installed package is missing that library, but another file may be; `rocvet locate"
              + " NAME` looks for it");
    }
    if (cause.has(Trait.NEEDS_THE_GPU) && cause != Catalog.WSL_MISCONFIGURED) {
      return Optional.empty();
    }
    if (machineMatch.otherTorch().isPresent()) {
      return Optional.of("the log is from another PyTorch");
    }
    return facts.stack().isEmpty()
            && absent.equals(new CauseContext(facts, diagnosis.prediction()).withoutRocmTorch())
        ? Optional.of(
            "this environment has no ROCm PyTorch; name the log's environment with --python")
        : Optional.empty();
  }

  /** Where the check finds nothing, why the cause may still be there. */
  private static @Nullable String unseen(Catalog cause) {
    return switch (cause) {
      case VISIBLE_DEVICES_CONFLICT, STALE_PATH_VARIABLE, BUILD_KNOWN_BAD ->
          "a launch script may set variables that this shell does not";
      case MIXED_ROCM_LIBRARIES, OLD_LIBSTDCXX ->
          "a launch script may set LD_LIBRARY_PATH or LD_PRELOAD";
      case MIOPEN_CACHE_UNWRITABLE ->
          "its folders can be written here, but a job may use others, or locking may fail";
      case NOEXEC_MOUNT ->
          "no package is on such a disk, but a cache may be, or `ulimit -v` may be too low";
      case VLLM_PLATFORM_UNDETECTED -> "no file here shows why vLLM did not find the GPU";
      case TRITON_INSTALL_BROKEN -> "no file here shows it, but a program may need another Triton";
      case ENVIRONMENT_MOVED -> "the command may belong to another environment than this one";
      case AMDGPU_PROBE_FAILED -> "every GPU has its driver now, but it may fail at some boots";
      case NO_MATCHING_WHEEL -> "the package or index that was asked for cannot be seen from here";
      default -> null;
    };
  }

  private boolean lacksWhatTorchDoesNotLoad() {
    Set<String> loaded = facts.stack().map(stack -> stack.libraries().keySet()).orElse(Set.of());
    return reading.facts().missingLibraries().stream()
        .map(LibraryNames::stem)
        .anyMatch(stem -> !loaded.contains(stem));
  }

  /** A package that does not link torch's CUDA half is not the one that failed to find it. */
  private boolean mayBeTheOne(Finding finding) {
    if (Catalog.BUILD_KNOWN_BAD.is(finding)) {
      // Most builds match some note, which is another bug than the log's.
      return finding.severity() != Severity.NOTE;
    }
    return !Catalog.CUDA_ONLY_EXTENSION.is(finding)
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
}
