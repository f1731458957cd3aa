package rocvet.causes.remedies;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rocvet.causes.CauseContext;
import rocvet.facts.Facts;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.PythonEnvironment.ProjectTool;
import rocvet.facts.PythonPackage;
import rocvet.facts.PythonSetup;
import rocvet.facts.Requirement;
import rocvet.facts.Torch;
import rocvet.findings.Remedy;
import rocvet.runtime.InstallPlan;
import rocvet.runtime.Pin;
import rocvet.tables.RocmRoute;
import rocvet.text.Shell;

/**
 * A tool that keeps its own record of an environment's torch, which only it may therefore change.
 */
public enum OtherManager {
  CONDA,
  POETRY,
  PIXI,
  VLLM;

  public static Optional<OtherManager> of(Facts facts) {
    PythonEnvironment environment = facts.python().environment();
    String prefix = environment == null ? "" : environment.prefix().toString();
    String installer =
        facts
            .python()
            .find("torch")
            .map(PythonPackage::installer)
            .orElse("")
            .toLowerCase(Locale.ROOT);
    ProjectTool tool = environment == null ? null : environment.tool();
    if (tool == ProjectTool.PIXI || prefix.contains("/.pixi/envs/") || installer.contains("pixi")) {
      return Optional.of(PIXI);
    }
    if (facts.torch().filter(torch -> !torch.condaPackages().isEmpty()).isPresent()) {
      return Optional.of(CONDA);
    }
    if (tool == ProjectTool.POETRY
        || prefix.contains("/pypoetry/virtualenvs/")
        || installer.startsWith("poetry")) {
      return Optional.of(POETRY);
    }
    return facts.python().find("vllm").map(_ -> VLLM);
  }

  /** Whether its next run would undo what pip installs. */
  boolean keepsALock() {
    return this == POETRY || this == PIXI;
  }

  /**
   * How to get these packages with that tool.
   *
   * @param brought the packages that they require and that only their index has
   */
  public Remedy remedy(
      CauseContext context, List<Requirement> pins, List<String> brought, String index) {
    Facts facts = context.facts();
    // pixi would refuse a pre-release, such as AMD's torchvision kernels, that a * allows.
    List<Requirement> all =
        Stream.concat(
                pins.stream(),
                brought.stream()
                    .map(name -> new Requirement(name, List.of(), List.of(">=0a0"), "")))
            .toList();
    String check = "`" + context.command("check") + "`";
    return switch (this) {
      case CONDA -> conda(facts, pins, brought, index);
      case POETRY ->
          Remedy.of(
              "Poetry manages this environment, and would put its own PyTorch back. To give it the"
                  + " ROCm build, run this in your project's folder, and then "
                  + check
                  + ":",
              "poetry source add --priority explicit rocm " + Shell.quote(index),
              all.stream()
                  .map(String::valueOf)
                  .map(Shell::quote)
                  .collect(Collectors.joining(" ", "poetry add --source rocm ", "")));
      case PIXI ->
          Remedy.of(
              "pixi manages this environment, and would put its own PyTorch back. In pixi.toml,"
                  + " remove the current lines for PyTorch, and put these under"
                  + " [pypi-dependencies], or in a pyproject.toml under"
                  + " [tool.pixi.pypi-dependencies]. Then run `pixi install` and "
                  + check
                  + ":",
              all.stream().map(pin -> pixiLine(pin, index)).toList());
      case VLLM -> {
        RocmRoute route = RocmRoute.of("vllm").getFirst();
        yield Remedy.of(
            "vLLM is installed here, and was built for the PyTorch that you have now. "
                + route.text(),
            Objects.requireNonNull(route.prepare()));
      }
    };
  }

  private static Remedy conda(
      Facts facts, List<Requirement> pins, List<String> brought, String index) {
    Torch torch = facts.torch().orElseThrow();
    Installer usual = Installer.of(facts.python());
    List<Pin> exact = new ArrayList<>();
    pins.forEach(
        pin -> pin.pinned().ifPresent(at -> exact.add(new Pin(pin.name(), pin.extras(), at))));
    List<String> stale =
        facts.python().installed(PythonSetup.TRITONS).stream()
            .map(PythonPackage::name)
            .filter(name -> !brought.isEmpty() && !brought.contains(name))
            .toList();
    return Remedy.of(
        "conda installed this PyTorch, so only conda can remove it. These commands download the"
            + " ROCm build first:",
        new Installer(usual.python(), false, usual.pip())
            .replaceCondaTorch(
                new InstallPlan(index, exact, List.of(), stale, List.of()),
                Objects.requireNonNull(facts.python().environment()),
                torch.condaPackages()));
  }

  private static String pixiLine(Requirement pin, String index) {
    String extras =
        pin.extras().stream().map(extra -> '"' + extra + '"').collect(Collectors.joining(", "));
    return "%s = { version = \"%s\", %sindex = \"%s\" }"
        .formatted(
            pin.name(),
            String.join(",", pin.clauses()),
            extras.isEmpty() ? "" : "extras = [" + extras + "], ",
            index);
  }
}
