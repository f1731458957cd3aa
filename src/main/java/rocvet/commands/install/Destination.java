package rocvet.commands.install;

import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import rocvet.causes.CauseContext;
import rocvet.causes.remedies.OtherManager;
import rocvet.causes.remedies.Reinstall;
import rocvet.facts.Facts;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.Torch;
import rocvet.findings.Remedy;
import rocvet.host.Host;
import rocvet.repair.InstallFolder;

/** The folder that packages go into, and the environments that are not rocvet's to change. */
final class Destination {
  private Destination() {}

  /** With its links resolved. A torch in the user's own site is replaced there. */
  static Path site(Host host, Facts facts) {
    PythonEnvironment environment = Objects.requireNonNull(facts.python().environment());
    return host.real(
        facts
            .torch()
            .filter(torch -> torch.placement() == Torch.Placement.USER_SITE)
            .filter(_ -> !environment.kind().isVirtual())
            .map(torch -> torch.path().resolveSibling(""))
            .or(() -> Optional.ofNullable(environment.site()))
            .orElseThrow(
                () ->
                    Refusal.failed(
                        "This Python did not say where it keeps its packages.",
                        CauseContext.of(facts).command("check"))));
  }

  /** Fails, with what to do in its place, unless the plan may be carried out there. */
  static void require(Host host, Facts facts, Path site, Plan plan) {
    CauseContext context = CauseContext.of(facts);
    PythonEnvironment environment = Objects.requireNonNull(facts.python().environment());
    Optional<OtherManager> manager =
        OtherManager.of(facts).or(() -> byItsFiles(host, environment.prefix()));
    if (manager.isPresent() && plan.pins().isEmpty()) {
      throw Refusal.because(
          "This PyTorch can stay, and another tool manages it. Add the other packages with that.");
    }
    if (manager.isPresent()) {
      Remedy remedy =
          manager.get().remedy(facts, plan.pins(), plan.brought(), plan.index().toString());
      throw Refusal.because(remedy.text(), remedy.commands());
    }
    if (facts
        .torch()
        .filter(torch -> torch.placement() == Torch.Placement.PYTHONPATH)
        .isPresent()) {
      throw Refusal.because(
          "The torch on PYTHONPATH would still win. Take it off, or unload the module that adds"
              + " it, and run this again.",
          Reinstall.withoutTorchOnPath(facts),
          context.command("install"));
    }
    Path base = InstallFolder.baseOf(site);
    boolean usual =
        site.getNameCount() >= 3
            && !base.equals(Path.of("/usr"))
            && (!environment.kind().isVirtual() || base.equals(host.real(environment.prefix())));
    Path nearest = site.resolveSibling("");
    while (!host.exists(nearest) && nearest.getParent() != null) {
      nearest = nearest.getParent();
    }
    boolean writable = host.isWritable(nearest) && (!host.exists(site) || host.isWritable(site));
    if (environment.managed() || !writable || !usual) {
      throw Refusal.because(
          (environment.managed() || (!usual && !environment.kind().isVirtual())
                  ? "This Python belongs to the system"
                  : usual
                      ? "This environment is read-only"
                      : "This environment's packages lie outside it")
              + ", so install into a new environment:",
          context.command("install") + " --venv " + Reinstall.NEW_VENV);
    }
  }

  /** pip may have installed this torch, and the next run of the other tool would undo the work. */
  private static Optional<OtherManager> byItsFiles(Host host, Path prefix) {
    if (host.exists(prefix.resolve("conda-meta/pixi"))) {
      return Optional.of(OtherManager.PIXI);
    }
    return host.value(prefix.resolveSibling("poetry.lock"))
        .filter(lock -> prefix.endsWith(".venv") && lock.contains("name = \"torch\""))
        .map(_ -> OtherManager.POETRY);
  }
}
