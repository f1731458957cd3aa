package rocvet.pastes;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.facts.Facts;
import rocvet.facts.GfxTarget;
import rocvet.facts.PythonPackage;
import rocvet.facts.TargetId;
import rocvet.facts.Torch;
import rocvet.pastes.GpuSighting.Witness;
import rocvet.pastes.PackageListReader.Listed;
import rocvet.runtime.Prediction;

/** What a text, such as a bug report, says of the machine that it is about. */
public final class Paste {
  private static final Pattern OF_AMD =
      Pattern.compile(
          "(?i)amd(?!64)|rocm|rocblas|(?<![a-z])hip|radeon|ryzen|gfx|igpu|strix|kfd|hsa|miopen"
              + "|rccl|aiter|aotriton|zluda|\\bMI\\d\\d|\\bRX ?\\d|rdna");
  private static final Pattern IN_EVERY_COLLECT_ENV =
      Pattern.compile(
          "(?i)^(?:(?:BIOS )?(?:Model name|Vendor ID)|Name|Manufacturer|Flags|Vulnerability [\\w"
              + " ]+|ROCM used to build PyTorch|ROCM Version|HIP runtime version|MIOpen runtime"
              + " version|CUDA Archs) ?[:=]");

  private final PastedText text;
  private final List<GpuSighting> gpus;
  private final List<TargetId> assumed;
  private final Map<String, Listed> packages;
  private final @Nullable PastedTorch torch;
  private final PastedSystem system;
  private final boolean nvidia;

  private Paste(PastedText text, List<TargetId> assumed) {
    this.text = text;
    this.assumed = assumed;
    gpus = assumed.isEmpty() ? PastedGpus.in(text) : List.of();
    packages = PackageListReader.in(text);
    torch = new TorchVersionReader(text, packages).read().orElse(null);
    system = PastedSystem.in(text);
    nvidia = assumed.isEmpty() && GpuMentionReader.namesNvidia(text);
  }

  /** The GPUs that --gfx names, if any, take the place of those in the text. */
  public static Paste read(String text, List<TargetId> assumed) {
    return new Paste(PastedText.of(text), assumed);
  }

  /** Whether it tells of neither a GPU nor a torch. */
  public boolean isEmpty() {
    return gpus.isEmpty() && torch == null && !nvidia && !isCollectEnv();
  }

  /** Whether a person put it together for someone else, so that it is not this machine's log. */
  public boolean isReport() {
    return !isEmpty()
        && (text.markdown()
            || isCollectEnv()
            || text.mentioning("marketing name:", "system management interface", "market_name")
                .findAny()
                .isPresent()
            || gpus.stream()
                .anyMatch(
                    gpu ->
                        gpu.witness() == Witness.REPORTER
                            && gpu.line().mentions("i ", "i'", "my ")));
  }

  /** Whether it says enough to stand for a machine. A log with one stray fact does not. */
  public boolean describesMachine() {
    return isReport() || (torch != null && (!gpus.isEmpty() || !assumed.isEmpty()));
  }

  /** Whether a machine has the very torch that the text names, and has its GPU or none. */
  public boolean fits(Facts facts) {
    List<GfxTarget> own =
        Prediction.of(facts).devices().stream()
            .flatMap(each -> Stream.concat(each.realTarget().stream(), each.target().stream()))
            .toList();
    Optional<GfxTarget> named = gpus.stream().findFirst().flatMap(GpuSighting::target);
    return torch != null
        && !system.isWindows()
        && facts
            .torch()
            .map(Torch::version)
            .filter(
                version ->
                    version.equals(torch.version())
                        || PythonPackage.publicPart(version).equals(torch.version()))
            .isPresent()
        && (own.isEmpty() || named.map(own::contains).orElse(true));
  }

  /** What the catalog makes of it. Causes whose facts are not in the text are unknown. */
  public Diagnosis diagnose(IgnoredCauses ignored) {
    return new PasteDiagnosis(this).of(ignored);
  }

  /** The lines of a screen that say what was read. */
  public List<PasteSummary.Row> summary() {
    return PasteSummary.of(this);
  }

  List<GpuSighting> gpus() {
    return gpus;
  }

  List<TargetId> assumed() {
    return assumed;
  }

  Map<String, Listed> packages() {
    return packages;
  }

  Optional<PastedTorch> torch() {
    return Optional.ofNullable(torch);
  }

  PastedSystem system() {
    return system;
  }

  PastedText text() {
    return text;
  }

  boolean namesNvidia() {
    return nvidia;
  }

  boolean hasAmdGpu() {
    return !gpus.isEmpty() || !assumed.isEmpty();
  }

  /**
   * Whether ROCm plays no part: it does not exist for macOS, and the name of a processor in
   * collect_env does not say that its graphics are wanted.
   */
  boolean isBesideRocm() {
    if (torch != null && torch.backend() == Torch.Backend.ROCM) {
      return false;
    }
    return system.kind() == PastedSystem.Kind.MACOS
        || (isCollectEnv()
            && !hasAmdGpu()
            && text.lines().stream()
                .noneMatch(line -> line.has(OF_AMD) && !line.has(IN_EVERY_COLLECT_ENV)));
  }

  /** Whether this PyTorch reaches its GPU by another name than "cuda". */
  boolean usesOtherBackend() {
    return torch != null
        && torch.backend() != Torch.Backend.ROCM
        && (PythonPackage.localPart(torch.version()).startsWith("xpu")
            || text.mentioning("directml", "privateuseone").findAny().isPresent());
  }

  boolean isCollectEnv() {
    return text.mentioning("used to build pytorch").findAny().isPresent();
  }

  /** Whether the target is known as the runtime had it, so that no unseen override can matter. */
  boolean showsRunningTarget() {
    return !assumed.isEmpty() || (!gpus.isEmpty() && gpus.getFirst().shown() != null);
  }

  /** Whether that is torch's own word, and not that of a tool in some other shell. */
  boolean torchShowsTarget() {
    return showsRunningTarget() && (gpus.isEmpty() || gpus.getFirst().witness() == Witness.TORCH);
  }
}
