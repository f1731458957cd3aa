package rocvet.commands.check;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import rocvet.causes.CauseContext;
import rocvet.causes.KernelCoverage;
import rocvet.causes.build.BuildRoots;
import rocvet.diagnosis.Diagnosis;
import rocvet.facts.BuildTools;
import rocvet.facts.DeviceAccess;
import rocvet.facts.DeviceCode;
import rocvet.facts.Facts;
import rocvet.facts.GfxTarget;
import rocvet.facts.Platform;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.RocmStack;
import rocvet.facts.Torch;
import rocvet.facts.Variables;
import rocvet.findings.Action;
import rocvet.findings.Area;
import rocvet.findings.Finding;
import rocvet.findings.Severity;
import rocvet.output.Mark;
import rocvet.output.Screen;
import rocvet.runtime.Device;
import rocvet.tables.KnownVariable;
import rocvet.tables.OverrideRule;
import rocvet.text.Shell;
import rocvet.text.Words;

/** The lines of the first screen that follow the GPUs. */
public final class StatusLines {
  private final Screen screen;
  private final Diagnosis diagnosis;
  private final Facts facts;

  public StatusLines(Screen screen, Diagnosis diagnosis) {
    this.screen = screen;
    this.diagnosis = diagnosis;
    facts = diagnosis.facts();
  }

  public void write() {
    driver();
    python();
    torch();
    facts.stack().ifPresent(this::kernels);
    AddOnsLine.text(diagnosis).ifPresent(text -> line(Area.ADD_ONS, Mark.GOOD, text));
    if (facts.build().tools() != null) {
      build();
    }
    settings();
    HookLines.write(screen, diagnosis);
  }

  /** A finding's severity overrules the mark that the facts alone suggest. */
  private void line(Area area, Mark usual, String text) {
    // What is silenced, or only a warning elsewhere, must not look like an error.
    Mark unfound =
        usual != Mark.BAD
            ? usual
            : diagnosis.findings().stream()
                .map(Finding::severity)
                .min(Comparator.naturalOrder())
                .map(Mark::of)
                .orElse(Mark.NEUTRAL);
    screen.status(
        area.toString(),
        diagnosis.worst(area).filter(worst -> worst != Severity.NOTE).map(Mark::of).orElse(unfound),
        text);
  }

  private void driver() {
    Platform platform = facts.platform();
    String kernel = " on Linux" + (platform.kernel() == null ? "" : " " + platform.kernel());
    DeviceAccess.Node kfd = facts.access().kfd();
    if (platform.wsl() != null) {
      line(
          Area.DRIVER,
          Mark.GOOD,
          "WSL" + kernel + "; /dev/dxg is " + (platform.wsl().dxg() ? "there" : "missing"));
    } else if (facts.hardware().gpus().isEmpty() || !facts.assumed().isEmpty()) {
      diagnosis
          .worst(Area.DRIVER)
          .ifPresent(_ -> line(Area.DRIVER, Mark.NEUTRAL, "no GPU" + kernel));
    } else if (!Boolean.TRUE.equals(facts.driver().loaded()) || kfd == null) {
      boolean absent = Boolean.FALSE.equals(facts.driver().loaded());
      line(
          Area.DRIVER,
          absent ? Mark.BAD : Mark.UNKNOWN,
          (absent ? "amdgpu is not loaded" : "unknown") + kernel);
    } else {
      String version = facts.driver().version() == null ? "" : " " + facts.driver().version();
      line(
          Area.DRIVER,
          kfd.state() == DeviceAccess.State.OPEN ? Mark.GOOD : Mark.BAD,
          "amdgpu" + version + kernel + "; " + access(kfd));
    }
  }

  private String access(DeviceAccess.Node kfd) {
    long open =
        facts.access().render().values().stream()
            .filter(node -> node.state() == DeviceAccess.State.OPEN)
            .count();
    if (kfd.state() != DeviceAccess.State.OPEN) {
      return "the GPU's device file /dev/kfd "
          + (kfd.state() == DeviceAccess.State.MISSING ? "is missing" : "cannot be opened");
    }
    int all = facts.access().render().size();
    if (open == 0) {
      return all == 0 ? "it runs no GPU" : "you have no access to a GPU in /dev/dri";
    }
    return "you have access to "
        + (open < all ? open + " of " + all + " GPUs" : all == 1 ? "the GPU" : all + " GPUs");
  }

  private void python() {
    PythonEnvironment environment = facts.python().environment();
    if (environment == null) {
      screen.status("Python", Mark.UNKNOWN, "unknown");
      return;
    }
    screen.status(
        "Python",
        environment.version() == null ? Mark.UNKNOWN : Mark.GOOD,
        Objects.toString(environment.version(), "of unknown version")
            + " at "
            + environment.interpreter()
            + " ("
            + environment.kind()
            + "; from "
            + environment.chosenBy()
            + ")");
  }

  private void torch() {
    Torch torch = facts.python().torch();
    if (torch == null) {
      line(
          Area.TORCH,
          facts.python().torchAbsent() ? Mark.BAD : Mark.UNKNOWN,
          facts.python().torchAbsent() ? "not installed" : "unknown");
      return;
    }
    String place =
        torch.placement() == Torch.Placement.ENVIRONMENT ? "" : " in " + torch.path().getParent();
    RocmStack stack = torch.stack();
    String build =
        torch.backend() == Torch.Backend.CUDA
            ? "built for NVIDIA GPUs (CUDA)"
            : "built for the CPU only";
    if (stack != null) {
      String rocm = "ROCm" + facts.runtime().map(release -> " " + release).orElse("");
      RocmStack.Library hip = stack.libraries().get("libamdhip64");
      build =
          stack.bundled()
              ? "with its own " + rocm
              : stack.sdk() != null
                  ? "with " + rocm + " from AMD's pip packages"
                  : hip == null
                      ? "built on " + rocm
                      : "with " + rocm + " from " + hip.path().getParent();
    }
    line(
        Area.TORCH,
        stack == null ? Mark.NEUTRAL : Mark.GOOD,
        torch.version() + place + ", " + build);
  }

  private void kernels(RocmStack stack) {
    DeviceCode code = stack.kernels();
    if (code == null) {
      line(Area.KERNELS, Mark.UNKNOWN, "unknown");
      return;
    }
    Set<GfxTarget> present = new TreeSet<>();
    Set<GfxTarget> absent = new TreeSet<>();
    Set<GfxTarget> noRocblas = new TreeSet<>();
    Set<GfxTarget> foreign = new TreeSet<>();
    for (Device device : diagnosis.prediction().visible()) {
      if (device
          .realTarget()
          .filter(
              real ->
                  OverrideRule.of(real, device.target().orElseThrow()).safety()
                      == OverrideRule.Safety.UNSAFE)
          .isPresent()) {
        foreign.add(device.realTarget().orElseThrow());
        continue;
      }
      KernelCoverage.now(facts, device)
          .ifPresent(
              coverage ->
                  (!coverage.inTorch() ? absent : coverage.inRocblas() ? present : noRocblas)
                      .add(device.target().orElseThrow()));
    }
    List<String> parts = new ArrayList<>();
    for (Map.Entry<String, Set<GfxTarget>> kind :
        List.of(
            Map.entry("PyTorch is made to run another GPU's code on ", foreign),
            Map.entry("PyTorch has no GPU code for ", absent),
            Map.entry("the matrix library rocBLAS has no GPU code for ", noRocblas),
            Map.entry(
                absent.isEmpty() ? "PyTorch has GPU code for " : "it has code for ", present))) {
      if (!kind.getValue().isEmpty()) {
        parts.add(kind.getKey() + Words.and(kind.getValue()));
      }
    }
    if (parts.isEmpty()) {
      line(
          Area.KERNELS,
          Mark.NEUTRAL,
          code.targets().isEmpty()
              ? "no GPU code is installed"
              : "PyTorch has GPU code for " + Words.list(code.targets()));
    } else {
      line(
          Area.KERNELS,
          foreign.isEmpty() && absent.isEmpty() && noRocblas.isEmpty() ? Mark.GOOD : Mark.BAD,
          String.join("; ", parts));
    }
  }

  private void build() {
    BuildRoots roots = BuildRoots.of(new CauseContext(facts, diagnosis.prediction())).orElse(null);
    if (roots == null) {
      screen.status(Area.BUILD.toString(), Mark.UNKNOWN, "not checked");
    } else if (roots.cmake().root().equals(roots.extension().root())
        && roots.cmake().why().equals(roots.extension().why())) {
      line(Area.BUILD, Mark.GOOD, "CMake and cpp_extension use " + root(roots.cmake()));
    } else {
      String extension = "; cpp_extension uses " + root(roots.extension());
      line(Area.BUILD, Mark.GOOD, "CMake uses " + root(roots.cmake()) + extension);
    }
  }

  private static String root(BuildRoots.Choice choice) {
    BuildTools.Sdk sdk = choice.sdk();
    String state =
        sdk == null
            ? "unreadable"
            : !sdk.exists()
                ? "missing"
                : sdk.release().map(release -> "ROCm " + release).orElse("version unknown");
    return choice.root() + " (" + state + "; from " + choice.why() + ")";
  }

  /** A finding of any area counts against a variable that it blames or that its remedy changes. */
  private Mark markOf(List<String> assignments) {
    Stream<Severity> severities =
        diagnosis.findings().stream()
            .filter(
                finding ->
                    assignments.stream().anyMatch(assignment -> isAbout(finding, assignment)))
            .map(Finding::severity);
    return Stream.concat(severities, diagnosis.worst(Area.SETTINGS).stream())
        .filter(severity -> severity != Severity.NOTE)
        .min(Comparator.naturalOrder())
        .map(Mark::of)
        .orElse(Mark.GOOD);
  }

  private static boolean isAbout(Finding finding, String assignment) {
    String name = assignment.substring(0, assignment.indexOf('='));
    return name.equals(finding.variable())
        || finding.remedy().actions().stream()
            .anyMatch(
                action ->
                    action instanceof Action.VariableChange change && change.name().equals(name))
        || finding.remedy().variables().contains(name);
  }

  private void settings() {
    List<String> set =
        facts.variables().values().entrySet().stream()
            .filter(
                variable ->
                    KnownVariable.named(variable.getKey())
                        .filter(known -> known.role() == KnownVariable.Role.CONTEXT)
                        .isEmpty())
            .filter(variable -> facts.variables().hook().applied(variable.getKey()).isEmpty())
            .map(variable -> Shell.assignment(variable.getKey(), variable.getValue()))
            .toList();
    if (!set.isEmpty()
        || diagnosis.worst(Area.SETTINGS).filter(worst -> worst != Severity.NOTE).isPresent()) {
      screen.status(
          Area.SETTINGS.toString(),
          markOf(set),
          set.isEmpty() ? "see below" : String.join(" ", set));
    }
    Map<Path, List<String>> scripts = new LinkedHashMap<>();
    for (Variables.Assignment line : facts.variables().scripts()) {
      scripts
          .computeIfAbsent(line.file(), _ -> new ArrayList<>())
          .add(line.name() + "=" + line.value() + " (line " + line.line() + ")");
    }
    String label = "Scripts";
    for (Map.Entry<Path, List<String>> script : scripts.entrySet().stream().limit(5).toList()) {
      screen.status(
          label,
          Mark.NEUTRAL,
          script.getKey().getFileName()
              + " sets "
              + Words.list(script.getValue().stream().limit(4).toList())
              + "; not checked here");
      label = "";
    }
    if (scripts.size() > 5) {
      screen.status(
          label, Mark.NEUTRAL, "and " + (scripts.size() - 5) + " more, which --json lists");
    }
  }
}
