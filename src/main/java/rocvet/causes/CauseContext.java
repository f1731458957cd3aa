package rocvet.causes;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Facts;
import rocvet.facts.GfxTarget;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.TargetId;
import rocvet.facts.Variables;
import rocvet.findings.Action;
import rocvet.findings.Evidence;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.runtime.Device;
import rocvet.runtime.Device.Fate;
import rocvet.runtime.MissingNodeReason;
import rocvet.runtime.Prediction;
import rocvet.runtime.WheelChoice;
import rocvet.runtime.WheelFit;
import rocvet.tables.TorchBuild;
import rocvet.text.Shell;
import rocvet.text.Words;

/** The facts, what the runtime will make of them, and the questions that many causes ask. */
public final class CauseContext {
  private final Facts facts;
  private final Prediction prediction;
  private @Nullable WheelFit wheel;

  public CauseContext(Facts facts, Prediction prediction) {
    this.facts = facts;
    this.prediction = prediction;
  }

  public static CauseContext of(Facts facts) {
    return new CauseContext(facts, Prediction.of(facts));
  }

  public Facts facts() {
    return facts;
  }

  public Prediction prediction() {
    return prediction;
  }

  /** The build for the wanted GPUs. Choosing it takes as long as judging all the causes. */
  public WheelFit wheel() {
    if (wheel == null) {
      wheel = WheelChoice.forTargets(facts, wantedTargets());
    }
    return wheel;
  }

  public Variables variables() {
    return facts.variables();
  }

  /** Whether GPUs were assumed, so that this machine's own do not matter. */
  public boolean isAssumed() {
    return !facts.assumed().isEmpty();
  }

  /** Whether the question is if extensions compile here, for which no GPU is needed. */
  public boolean isAboutBuilds() {
    return facts.build().tools() != null;
  }

  /** One of rocvet's commands, with the options that make it examine the same thing. */
  public String command(String name) {
    String node = facts.origin().nodeFile();
    return "rocvet "
        + name
        + pythonOption()
        + (node == null || isAssumed()
            ? gfxOption()
            : switch (name) {
              case "check" -> " --from " + Shell.quote(node);
              // These run on the node itself.
              case "test", "run" -> "";
              default -> gfxOption();
            });
  }

  /** What a command needs, after a blank, in order to assume the same GPUs; often nothing. */
  public String gfxOption() {
    return isAssumed() || (facts.origin().nodeFile() != null && !facts.targets().isEmpty())
        ? " --gfx "
            + facts.targets().stream()
                .map(TargetId::spelling)
                .distinct()
                .collect(Collectors.joining(","))
        : "";
  }

  /** What a command needs, after a blank, in order to examine the same Python; often nothing. */
  public String pythonOption() {
    PythonEnvironment environment = facts.python().environment();
    PythonEnvironment.Kernel kernel = environment == null ? null : environment.kernel();
    if (kernel != null && kernel.file() != null && !kernel.running()) {
      return " --python " + Shell.quote(kernel.file().resolveSibling(""));
    }
    return environment == null
            || (kernel == null && !environment.chosenBy().matches("--python|(process|line) .*"))
        ? ""
        : " --python "
            + Shell.quote(
                environment.kind().isVirtual() ? environment.prefix() : environment.interpreter());
  }

  /** The GPUs that the user means to compute on: not hidden, and not an iGPU beside a card. */
  public List<Device> inUse() {
    return withoutSpareIgpus(
        prediction.devices().stream()
            .filter(device -> device.fate() == Fate.VISIBLE || device.fate() == Fate.UNKNOWN_TARGET)
            .toList());
  }

  /** Those of them that torch gets, in groups that are alike in every way that code depends on. */
  public List<GpuGroup> groups() {
    return GpuGroup.alike(
        inUse().stream().filter(device -> device.fate() == Fate.VISIBLE).toList());
  }

  /** The cards that the compute driver has no node for, and why. */
  public List<GpuGroup> lost(MissingNodeReason reason) {
    return !facts.hardware().nodesKnown()
        ? List.of()
        : GpuGroup.alike(
            prediction.ending(Fate.NO_NODE).stream()
                .filter(device -> MissingNodeReason.of(facts, device.gpu()) == reason)
                .toList());
  }

  /** How much it matters that torch does not get these GPUs. */
  public Severity weightOfLosing(GpuGroup group) {
    List<Device> working =
        prediction.devices().stream()
            .filter(device -> device.fate() != Fate.NO_NODE && device.fate() != Fate.UNKNOWN_TARGET)
            .toList();
    if (working.isEmpty()) {
      return Severity.ERROR;
    }
    return group.first().gpu().isIntegrated() ? Severity.NOTE : Severity.WARNING;
  }

  /** The targets that a new torch should have, whatever else now keeps it from the GPUs. */
  public List<GfxTarget> wantedTargets() {
    List<Device> usable =
        prediction.devices().stream()
            .filter(device -> !device.realTarget().map(TorchBuild::noneServes).orElse(true))
            .toList();
    List<Device> used = inUse().stream().filter(usable::contains).toList();
    List<Device> wanted =
        !used.isEmpty()
            ? used
            : withoutSpareIgpus(usable.isEmpty() ? prediction.devices() : usable);
    return wanted.stream()
        .flatMap(device -> device.realTarget().stream())
        .distinct()
        .sorted()
        .toList();
  }

  /** Whether the runtime has a GPU to work with, or would have but for a variable. */
  public boolean hasGpu() {
    return !prediction.devices().isEmpty() || facts.platform().wsl() != null;
  }

  /** The outcome for a cause that needs a ROCm torch, where there is none. */
  public Outcome withoutRocmTorch() {
    return facts.torch().isPresent() || facts.python().torchAbsent()
        ? Outcome.absent("no ROCm build of PyTorch is installed")
        : Outcome.unknown("PyTorch could not be read");
  }

  /** That outcome if there is a ROCm torch, and otherwise {@link #withoutRocmTorch}. */
  public Outcome ifRocmTorch(Outcome outcome) {
    return facts.stack().isPresent() ? outcome : withoutRocmTorch();
  }

  /** A variable's value, and the line that sets it if one was found. */
  public Evidence setting(String name) {
    List<Variables.Assignment> origins = variables().origins(name);
    return new Evidence(
        Shell.assignment(name, variables().get(name).orElse("")),
        origins.isEmpty()
            ? variables().hook().source(name).orElse("the environment")
            : origins.getLast().source());
  }

  /** A sentence on making a change to a variable last; empty if no line that sets it was found. */
  public String whereSet(String name) {
    List<String> lines =
        variables().origins(name).stream().map(Variables.Assignment::source).toList();
    return lines.isEmpty()
        ? ""
        : unlessImage(facts, " To make that permanent, change " + Words.and(lines) + " too.");
  }

  /**
   * For advice on a shell, a cluster's modules or life without root, which is of no use to someone
   * who builds an image.
   */
  public static String unlessImage(Facts facts, String advice) {
    return facts.origin().image() == null ? advice : "";
  }

  /** A remedy that sets a variable, and names the lines that set it now. */
  public Remedy setVariable(String text, String name, String value) {
    return Remedy.setting(text + whereSet(name), name, value);
  }

  public Remedy unsetVariable(String text, String name) {
    return Remedy.doing(text + whereSet(name), List.of(new Action.UnsetVariable(name)));
  }

  public Evidence linuxVersion() {
    return new Evidence("this is Linux " + facts.platform().kernel(), "/proc/sys/kernel/osrelease");
  }

  /** "ROCm 6.4" for the one that torch loads, or "ROCm" if its release is not known. */
  public String rocmName() {
    return "ROCm" + facts.runtime().map(release -> " " + release.series()).orElse("");
  }

  /** Whether the installed torch has all its kernels for a GPU that is run as this target. */
  public boolean hasKernels(Device device, Optional<GfxTarget> target) {
    return target.filter(gfx -> new KernelCoverage(facts, device, gfx).isWhole()).isPresent();
  }

  private static List<Device> withoutSpareIgpus(List<Device> devices) {
    List<Device> cards = devices.stream().filter(device -> !device.gpu().isIntegrated()).toList();
    return cards.isEmpty() ? devices : cards;
  }
}
