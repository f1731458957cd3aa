package rocvet.commands.run;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rocvet.causes.CauseContext;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.facts.Facts;
import rocvet.facts.Gap;
import rocvet.facts.Hook;
import rocvet.facts.Variables;
import rocvet.host.Host;
import rocvet.monitor.GpuMonitor;
import rocvet.repair.BuildVariables;
import rocvet.survey.python.PythonChoice;
import rocvet.survey.variables.SmiStandIn;
import rocvet.text.NotUtf8Exception;

/** Builds the plan for one command, a source of changes at a time. */
final class LaunchPlanner {
  private final Host host;
  private final LaunchPlan plan;
  private @Nullable Diagnosis diagnosis;
  private SickGpus sick = SickGpus.NONE;

  /** If --python names a Jupyter kernel, its variables are judged, and so the command gets them. */
  LaunchPlanner(Host own, Optional<String> python) {
    Optional<PythonChoice> choice = python.map(name -> PythonChoice.named(own, name, "--python"));
    host = choice.map(found -> found.asStarted(own)).orElse(own);
    plan = new LaunchPlan(host.variables());
    choice.ifPresent(found -> plan.startWith(found.additions(own), found.why()));
  }

  /** The program that a command line starts, if that is a Python. */
  static Optional<Path> interpreter(Host host, String program) {
    if (!program.substring(program.lastIndexOf('/') + 1).matches("(python|pypy)[0-9.]*t?")) {
      return Optional.empty();
    }
    if (NotUtf8Exception.affects(program) && !host.exists(host.absolute(program))) {
      throw new NotUtf8Exception(program);
    }
    return program.contains("/")
        ? Optional.of(host.absolute(program)).filter(host::isExecutable)
        : host.whichInShell(program);
  }

  LaunchPlan plan() {
    return plan;
  }

  /** Adds the remedies that consist of variables. */
  void applyRemedies(Facts facts, IgnoredCauses ignored) {
    GpuMasks masks = new GpuMasks(facts.variables());
    Optional<String> noGpu = masks.noGpu();
    Optional<String> mistyped =
        noGpu.isEmpty() && masks.isAnySet()
            ? masks.widenedIn(
                VariableRemedies.apply(new LaunchPlan(host.variables()), facts, ignored))
            : Optional.empty();
    boolean kept = noGpu.isPresent() || mistyped.isPresent();
    diagnosis = VariableRemedies.apply(plan, facts, kept ? GpuMasks.alsoIn(ignored) : ignored);
    sick = SickGpus.of(diagnosis, ignored);
    if (noGpu.isPresent()) {
      // Any other of these could overrule it.
      GpuMasks.NAMES.forEach(plan::leave);
      if (diagnosis.prediction().visible().isEmpty()) {
        plan.remark("left as it is: " + noGpu.get() + " hides every GPU");
      }
    }
    mistyped.ifPresent(
        mask ->
            plan.remark(
                "not fixed: "
                    + GpuMasks.CAUSE
                    + ": "
                    + mask
                    + " is wrong, and without it the command would get more GPUs than it names;"
                    + " see `"
                    + CauseContext.of(facts).command("check")
                    + "`"));
    passOnHook(diagnosis.facts().variables());
    diagnosis.unknown().stream()
        .filter(Gap::decisive)
        .findFirst()
        .ifPresent(gap -> plan.remark("not checked: " + gap.what() + ": " + gap.reason()));
  }

  /** Adds what a build needs. It comes after {@link #applyRemedies}, with facts about builds. */
  void addBuild(boolean dryRun) {
    if (diagnosis == null) {
      return;
    }
    for (BuildVariables.Value value : BuildVariables.of(host, diagnosis, dryRun)) {
      if (value.name().equals("PATH")) {
        prependToPath(Path.of(value.value()), value.reason());
      } else if (!plan.value(value.name()).equals(Optional.of(value.value()))) {
        plan.set(value.name(), value.value(), value.reason());
      }
    }
  }

  /**
   * Picks and locks GPUs. It comes after {@link #applyRemedies}, which decides what there is to
   * pick.
   */
  void pickGpus(GpuRequest wanted) {
    GpuMonitor monitor =
        diagnosis == null ? GpuMonitor.of(host) : new GpuMonitor(host, diagnosis.facts());
    String python = diagnosis == null ? "" : CauseContext.of(diagnosis.facts()).pythonOption();
    new GpuPicker(monitor, plan, sick, python)
        .pick(
            wanted, diagnosis == null ? List.of() : diagnosis.findings(), new GpuLocks(host, plan));
  }

  /** For a command that gets every visible GPU. */
  void nameSickGpus() {
    if (diagnosis != null) {
      sick.remark(plan, List.of(), diagnosis.prediction().visible());
    }
  }

  /** Puts the nvidia-smi stand-in on PATH. */
  void addStandIn() {
    prependToPath(SmiStandIn.folder(host), "the nvidia-smi stand-in");
  }

  /** The diagnosis counts on the start-up hook, which only a Python of that environment runs. */
  private void passOnHook(Variables variables) {
    for (Hook.Entry entry : variables.hook().entries()) {
      if (entry.setting().scope() == Hook.Scope.PROGRAM) {
        // No diagnosis counts on that one.
        continue;
      }
      String name = entry.setting().name();
      if (entry.state() == Hook.State.APPLIED && !variables.has(name)) {
        plan.set("ROCVET_HOOK", "0", "the setting from `rocvet fix` would set " + name);
      } else if (entry.state() == Hook.State.APPLIED
          && variables.is(name, entry.setting().value())) {
        plan.set(name, entry.setting().value(), "as `rocvet fix` has set it");
        plan.set(
            Hook.MARK + name,
            entry.setting().value(),
            "so that another environment can set its own");
      }
    }
  }

  private void prependToPath(Path folder, String reason) {
    if (plan.value("PATH").filter(path -> !path.isEmpty()).isEmpty()) {
      plan.set("PATH", "/usr/bin:/bin", "it was not set");
    }
    plan.prepend("PATH", folder, reason);
  }
}
