package rocvet.causes.remedies;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.causes.CauseContext;
import rocvet.facts.Facts;
import rocvet.facts.GfxTarget;
import rocvet.facts.NativePackage;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.PythonPackage;
import rocvet.facts.PythonSetup;
import rocvet.facts.Torch;
import rocvet.facts.Version;
import rocvet.findings.Action;
import rocvet.findings.Install;
import rocvet.findings.Install.Kind;
import rocvet.findings.Remedy;
import rocvet.runtime.InstallPlan;
import rocvet.runtime.WheelChoice;
import rocvet.runtime.WheelFit;
import rocvet.tables.Chip;
import rocvet.tables.KnownBad;
import rocvet.tables.TorchBuild;
import rocvet.text.Shell;
import rocvet.text.Words;

/** The remedy that puts a fitting ROCm torch where this Python will find it. */
public final class Reinstall {
  /** Where a new environment is advised. */
  public static final String NEW_VENV = "~/venvs/rocm";

  private static final String ACTIVATE = "source " + NEW_VENV + "/bin/activate";
  private static final Installer ON_TOP = new Installer(NEW_VENV + "/bin/python", false, null);

  private final CauseContext context;
  private final Facts facts;
  private final Installer installer;
  private final @Nullable Torch torch;
  private final @Nullable PythonEnvironment environment;

  private Reinstall(CauseContext context) {
    this.context = context;
    facts = context.facts();
    installer = Installer.of(facts.python());
    torch = facts.python().torch();
    environment = facts.python().environment();
  }

  /** For a torch that is absent, damaged, or no ROCm build. */
  public static Remedy forGpus(CauseContext context) {
    return of(context, context.wheel());
  }

  /** For a ROCm torch that does not serve the GPUs in use. */
  public static Remedy replacing(CauseContext context) {
    return of(context, WheelChoice.replacing(context.facts(), context.wantedTargets()));
  }

  public static Remedy of(CauseContext context, WheelFit fit) {
    Reinstall reinstall = new Reinstall(context);
    Optional<Remedy> uncover = reinstall.uncoverHiddenTorch();
    if (uncover.isPresent()) {
      return uncover.get();
    }
    return switch (fit) {
      case WheelFit.Build build -> reinstall.replace(build);
      case WheelFit.OtherPython other -> reinstall.withOtherPython(other);
      case WheelFit.OtherPlatform other ->
          Remedy.of(
              "No ROCm build of PyTorch exists for this system. The builds need "
                  + other.needs()
                  + ", and this system has "
                  + other.has()
                  + ". Use a container or another machine, or build PyTorch from source.");
      case WheelFit.NoBuild none -> noBuild(none);
    };
  }

  /**
   * Commands that install these packages, in an environment on top if this one cannot be changed.
   *
   * @param variables assignments to stand before the installer
   */
  public static Remedy adding(
      CauseContext context, String text, Install install, String variables) {
    Reinstall reinstall = new Reinstall(context);
    Installer installer = reinstall.installer;
    return reinstall.canInstallHere()
        ? GuardLift.first(
            context.facts(),
            installer.remedy(text, install, variables + installer.install(install.arguments())))
        : reinstall.onTop(text, install, variables);
  }

  /**
   * Likewise for a plan that keeps the installed torch.
   *
   * @param damaged whether its packages are on record, so that only force brings their files back
   */
  static Remedy completing(CauseContext context, String text, InstallPlan plan, boolean damaged) {
    Reinstall reinstall = new Reinstall(context);
    if (!reinstall.canInstallHere() || !isOwn(context.facts().torch().orElseThrow())) {
      return adding(
          context, text, new Install(Kind.SAME_TORCH, reinstall.argumentsForOtherFolder(plan)), "");
    }
    Installer installer = reinstall.installer;
    List<String> options = reinstall.options();
    String line =
        damaged ? installer.reinstall(plan, options, false) : installer.replace(plan, options);
    Install install = new Install(Kind.SAME_TORCH, plan.arguments(options));
    return GuardLift.first(context.facts(), installer.remedy(text, install, line));
  }

  /**
   * The arguments for another folder than the present torch's. pip would take that torch for the
   * one asked for, and AMD's packages work only in their torch's own folder.
   */
  private List<String> argumentsForOtherFolder(InstallPlan plan) {
    boolean mistaken =
        torch != null
            && (torch.isAmds() || torch.version().equals(plan.pins().getFirst().version()));
    return plan.arguments(mistaken ? List.of("--ignore-installed") : List.of());
  }

  private List<String> options() {
    boolean user =
        torch != null && torch.placement() == Torch.Placement.USER_SITE && !installer.uv();
    return user ? List.of("--user") : List.of();
  }

  private static Remedy noBuild(WheelFit.NoBuild none) {
    String gpus = none.targets().isEmpty() ? "this GPU" : Words.and(none.targets());
    String never = "No build of PyTorch 2 exists for " + gpus;
    for (GfxTarget target : none.targets()) {
      if (Chip.of(target).filter(Chip::onlyNightly).isPresent()) {
        return Remedy.of(
            never
                + " in any release, and no setting makes it work safely. AMD's nightly index has"
                + " untested builds, as torch[device-"
                + target
                + "]: "
                + TorchBuild.AMD_NIGHTLY_INDEX);
      }
    }
    return Remedy.of(
        none.newerThanTable()
            ? "rocvet knows of no build for "
                + gpus
                + ", which is newer than rocvet's list of GPUs. Look for it on AMD's index: "
                + TorchBuild.AMD_INDEX
            : never
                + ", from PyTorch or from AMD, and no setting makes it work safely. Use the CPU or"
                + " another GPU.");
  }

  /** Where this torch only stands in the way of a ROCm build, nothing needs to be fetched. */
  private Optional<Remedy> uncoverHiddenTorch() {
    PythonSetup.Nearby hidden = facts.python().nearby().stream().findFirst().orElse(null);
    if (torch == null || hidden == null || !mayServe(hidden)) {
      return Optional.empty();
    }
    if (torch.placement() == Torch.Placement.PYTHONPATH) {
      return Optional.of(
          Remedy.of(
              "This PyTorch is on PYTHONPATH, and hides the environment's own "
                  + hidden.version()
                  + ". "
                  + takeOffThePath()
                  + " Then check again.",
              withoutTorchOnPath(facts)));
    }
    if (torch.stack() != null || !isOwn(torch) || !canInstallHere() || isFromConda(torch)) {
      return Optional.empty();
    }
    List<String> names = new ArrayList<>(List.of("torch"));
    Stream.of(PythonSetup.COMPANIONS, PythonSetup.TRITONS)
        .flatMap(some -> facts.python().installed(some).stream())
        .filter(found -> found.metadata().startsWith(torch.path().getParent()))
        .forEach(found -> names.add(found.name()));
    return Optional.of(
        installer.removal(
            "This PyTorch hides the ROCm build "
                + hidden.version()
                + " in "
                + hidden.prefix()
                + ". Remove it, and Python will find that one.",
            names));
  }

  private String takeOffThePath() {
    return "Remove it from PYTHONPATH"
        + CauseContext.unlessImage(facts, ", or unload the module that adds it")
        + ".";
  }

  /** Its kernels were not read, but its runtime must at least know the GPUs. */
  private boolean mayServe(PythonSetup.Nearby hidden) {
    Optional<Version> rocm =
        Version.parse(PythonPackage.localPart(hidden.version()).replaceFirst("^.*rocm", ""));
    return hidden.version().contains("rocm")
        && context.wantedTargets().stream().noneMatch(target -> Chip.isTooNewFor(target, rocm));
  }

  private Remedy replace(WheelFit.Build fit) {
    InstallPlan plan = InstallPlan.of(fit, facts.python());
    Kind kind = isInstalled(fit) ? Kind.SAME_TORCH : Kind.OTHER_TORCH;
    List<Action> settings = BuildSettings.of(context, fit);
    List<String> first = List.of();
    String text = describe(fit, plan);
    if (torch != null && torch.placement() == Torch.Placement.PYTHONPATH) {
      text += " Python would still use the PyTorch on PYTHONPATH. " + takeOffThePath();
      // First, or pip would take that torch for this environment's and remove it.
      first = List.of(withoutTorchOnPath(facts));
    }
    OtherManager tool = OtherManager.of(facts).filter(OtherManager::keepsALock).orElse(null);
    if (tool != null && kind == Kind.OTHER_TORCH && first.isEmpty() && canInstallHere()) {
      Install install = new Install(kind, plan.arguments(List.of()));
      boolean vision = plan.pins().stream().anyMatch(pin -> pin.name().equals("torchvision"));
      Remedy own =
          tool.remedy(
              context, install.requirements(), InstallPlan.brought(fit, vision), plan.index());
      return own.withText(text + " " + own.text()).installing(install);
    }
    if (!canInstallHere()) {
      return onTop(text, new Install(kind, argumentsForOtherFolder(plan), settings), "")
          .after(first);
    }
    Installer used = installer;
    String line;
    if (torch != null && environment != null && isFromConda(torch)) {
      used = new Installer(installer.python(), false, installer.pip());
      line = used.replaceCondaTorch(plan, environment, torch.condaPackages());
    } else if (isInstalled(fit)
        && Objects.requireNonNull(torch).placement() != Torch.Placement.PYTHONPATH) {
      boolean bundled = fit.build().layout() == TorchBuild.Layout.BUNDLED;
      line = installer.reinstall(plan, options(), bundled);
    } else {
      line = installer.replace(plan, options());
      if (!plan.sharing().isEmpty()) {
        text +=
            " The old "
                + (plan.stale().getFirst().contains("triton") ? "Triton shares" : "GPU code shares")
                + " files with the new one, so the last step puts those files back.";
      }
    }
    if (environment != null && environment.lockFile() != null) {
      text += " Name that index for torch in pyproject.toml too, or `uv sync` will undo this.";
    }
    Install install = new Install(kind, plan.arguments(options()), settings);
    return GuardLift.first(facts, used.remedy(text, install, line)).after(first);
  }

  private String describe(WheelFit.Build fit, InstallPlan plan) {
    StringBuilder text = new StringBuilder();
    for (KnownBad fault : fit.faults()) {
      if (fault.settings().isEmpty()) {
        text.append(fault.effect()).append(' ').append(fault.wayOut()).append(' ');
      }
    }
    text.append(
            fit.build().layout() == TorchBuild.Layout.AMD
                ? "Install AMD's build of PyTorch for " + Words.and(fit.served())
                : "Install the build of PyTorch for AMD GPUs (ROCm)")
        .append(isInstalled(fit) ? " again." : ".");
    if (fit.override() != null) {
      text.append(" Your GPU also needs one safe setting.");
    }
    if (!fit.leftOut().isEmpty()) {
      text.append(" No build also supports ").append(Words.and(fit.leftOut())).append('.');
    }
    if (!plan.unavailable().isEmpty()) {
      text.append(" Its index has no ")
          .append(Words.and(plan.unavailable()))
          .append(", and the installed one would not load.");
    }
    List<String> bound =
        isInstalled(fit) || facts.stack().isEmpty() ? List.of() : boundToTorch(facts);
    if (!bound.isEmpty()) {
      text.append(" This will break ")
          .append(Words.and(bound))
          .append(", built for the PyTorch that you have now. To avoid that, use a new venv.");
    }
    return text.toString();
  }

  /** The working add-ons that pin the present torch, or have GPU code that was built with it. */
  public static List<String> boundToTorch(Facts facts) {
    Stream<String> compiled =
        Optional.ofNullable(facts.python().nativeCode()).stream()
            .flatMap(code -> code.packages().stream())
            .filter(found -> found.related() && !found.kernels().isEmpty())
            .map(NativePackage::name);
    Stream<String> pinning =
        facts.python().packages().values().stream()
            .filter(found -> found.pin("torch").isPresent())
            .map(PythonPackage::name);
    return Stream.concat(pinning, compiled)
        .filter(name -> !name.matches("torch|_?rocm.*") && !PythonSetup.COMPANIONS.contains(name))
        .distinct()
        .toList();
  }

  private boolean isInstalled(WheelFit.Build fit) {
    return torch != null && torch.version().equals(fit.build().torch());
  }

  private boolean isFromConda(Torch old) {
    return environment != null && environment.conda() != null && !old.condaPackages().isEmpty();
  }

  private static boolean isOwn(Torch old) {
    return old.placement() == Torch.Placement.ENVIRONMENT
        || old.placement() == Torch.Placement.USER_SITE;
  }

  public static boolean canInstallHere(CauseContext context) {
    return new Reinstall(context).canInstallHere();
  }

  private boolean canInstallHere() {
    if (environment == null) {
      return true;
    }
    if (torch == null || !isOwn(torch)) {
      return !environment.managed() && environment.writable();
    }
    return !environment.managed()
        && torch.writable()
        && torch.flavour() != Torch.Flavour.DISTRIBUTION;
  }

  private Remedy onTop(String text, Install install, String variables) {
    PythonEnvironment base = Objects.requireNonNull(environment);
    List<String> commands = new ArrayList<>();
    commands.add(Shell.quote(base.interpreter()) + " -m venv --system-site-packages " + NEW_VENV);
    // A venv made from a venv sees only the Python below both.
    if (base.kind().isVirtual() && base.site() != null && base.version() != null) {
      String pth = NEW_VENV + "/lib/python" + base.version().series() + "/site-packages/base.pth";
      commands.add("printf '%s\\n' " + Shell.quote(base.site()) + " > " + pth);
    }
    commands.add(variables + ON_TOP.install(install.arguments()));
    commands.add(ACTIVATE);
    String why =
        base.managed() ? " This Python belongs to the system" : " This environment is read-only";
    String way =
        facts.platform().modules() == null
            ? ", so create your own environment (a venv) on top of it."
            : ", so load a module with a ROCm build of PyTorch (see `module avail`), or create a"
                + " venv on top of it.";
    return Remedy.of(text + why + way, commands).installing(install);
  }

  private Remedy withOtherPython(WheelFit.OtherPython other) {
    String conda = environment == null ? null : environment.conda();
    List<String> arguments = InstallPlan.of(other.build(), facts.python()).arguments(List.of());
    List<String> commands = new ArrayList<>();
    commands.add(
        conda == null
            ? "uv venv --python " + other.python() + " " + NEW_VENV
            : conda + " create -y -p " + NEW_VENV + " python=" + other.python() + " pip");
    commands.add(new Installer(ON_TOP.python(), conda == null, null).install(arguments));
    commands.add(conda == null ? ACTIVATE : conda + " activate " + NEW_VENV);
    String text =
        "The ROCm builds for this machine are for Python "
            + other.oldest()
            + " to "
            + other.python()
            + (other.newerThanTable() ? ", as far as rocvet knows" : "")
            + ". There is none for this Python. Create an environment with one of those versions"
            + (conda == null
                ? ". uv downloads it without root. To get uv, run `pipx install uv`."
                : ".");
    List<Action> settings = BuildSettings.of(context, other.build());
    return Remedy.of(text, commands).installing(new Install(Kind.OTHER_TORCH, arguments, settings));
  }

  /** The command that takes the present torch's folder off PYTHONPATH. */
  public static String withoutTorchOnPath(Facts facts) {
    Torch old = facts.torch().orElseThrow();
    String rest =
        Stream.of(facts.variables().get("PYTHONPATH").orElse("").split(":", -1))
            .filter(
                entry ->
                    entry.startsWith("/")
                        && !Path.of(entry).normalize().equals(old.path().getParent()))
            .collect(Collectors.joining(":"));
    return Action.VariableChange.toRest("PYTHONPATH", rest).command();
  }
}
