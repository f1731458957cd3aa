package rocvet.causes.wheel;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.causes.remedies.ProjectToml;
import rocvet.facts.ProjectLock;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.PythonSetup;
import rocvet.facts.Requirement;
import rocvet.facts.Torch;
import rocvet.findings.Install;
import rocvet.findings.Remedy;
import rocvet.runtime.WheelChoice;

public final class LockfileRestoresCuda implements Cause {
  @Override
  public Outcome judge(CauseContext context) {
    PythonSetup python = context.facts().python();
    PythonEnvironment environment = python.environment();
    Torch torch = python.torch();
    if (environment == null || torch == null || torch.backend() != Torch.Backend.ROCM) {
      return context.withoutRocmTorch();
    }
    ProjectLock lock = environment.locked();
    Optional<Requirement> other =
        (lock == null ? List.<String>of() : lock.pins())
            .stream()
                .flatMap(pin -> Requirement.parse(pin).stream())
                .filter(pin -> replaces(pin, python, torch))
                .findFirst();
    if (lock == null || other.isEmpty()) {
      return Outcome.absent("no project's lock file has another build of torch");
    }
    Requirement pin = other.get();
    String build = pin.toString().contains("+cpu") ? "CPU" : "CUDA";
    return Outcome.present(
        warning(
                "this project's uv.lock will put the "
                    + build
                    + " build of "
                    + pin.name()
                    + " back")
            .effect("The next `uv run` or `uv sync` replaces the one that works on your AMD GPU.")
            .seen("it has " + pin + ", which is no ROCm build", lock.file())
            .fix(remedies(context, torch, lock)));
  }

  /** A torch that was built from source has no "rocm" in its version, and may be the locked one. */
  private static boolean replaces(Requirement pin, PythonSetup python, Torch torch) {
    return python
        .find(pin.name())
        .map(
            now ->
                !pin.pinned().equals(Optional.of(now.version()))
                    && (pin.name().equals("torch") || now.version().contains("rocm")))
        .orElse(pin.name().equals("torch") && torch.placement() != Torch.Placement.PYTHONPATH);
  }

  private static List<Remedy> remedies(CauseContext context, Torch torch, ProjectLock lock) {
    List<Requirement> pins =
        context.facts().python().packages().values().stream()
            .filter(each -> ProjectToml.isRocms(each.name(), each.version()))
            .map(each -> ProjectToml.pin(each.name(), each.version()))
            .sorted(Comparator.comparing(pin -> !pin.name().startsWith("torch")))
            .toList();
    // An image has no rocvet in it, and install leaves a project's own sources alone.
    boolean editable = !lock.sourced() && context.facts().origin().image() == null;
    List<Remedy> remedies = new ArrayList<>();
    WheelChoice.indexOf(torch)
        .filter(_ -> !pins.isEmpty())
        .map(index -> new ProjectToml(pins, index, false).lines())
        .map(lines -> Remedy.of("Have the project name the ROCm build, which you can keep.", lines))
        .map(
            remedy ->
                editable
                    ? remedy
                        .installing(new Install(Install.Kind.OTHER_PACKAGE, List.of()))
                        .offering(context.command("install"))
                    : remedy)
        .ifPresent(remedies::add);
    remedies.add(
        Remedy.of(
            "Have `uv run` leave the packages as they are, and do not run `uv sync`.",
            "export UV_NO_SYNC=1"));
    return remedies;
  }
}
