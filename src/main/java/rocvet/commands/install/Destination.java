package rocvet.commands.install;

import java.nio.file.Path;
import java.util.Optional;
import rocvet.causes.CauseContext;
import rocvet.causes.remedies.InstallTarget;
import rocvet.causes.remedies.OtherManager;
import rocvet.causes.remedies.Reinstall;
import rocvet.facts.Facts;
import rocvet.findings.Remedy;
import rocvet.host.Host;

/** The folder that packages go into, and the refusal of one that is not rocvet's to change. */
final class Destination {
  private Destination() {}

  /** With its links resolved. */
  static Path site(Host host, Facts facts) {
    return host.real(
        InstallTarget.site(facts)
            .orElseThrow(
                () ->
                    Refusal.failed(
                        "This Python did not say where it keeps its packages.",
                        CauseContext.of(facts).command("check"))));
  }

  /** Fails, with what to do in its place, unless the plan may be carried out there. */
  static void require(Host host, Facts facts, Path site, Plan plan, InstallRequest request) {
    CauseContext context = CauseContext.of(facts);
    Optional<InstallTarget.Obstacle> obstacle =
        InstallTarget.obstacle(context).or(() -> noRoomBeside(host, site));
    if (obstacle.isEmpty()) {
      return;
    }
    throw switch (obstacle.get()) {
      case InstallTarget.Managed(OtherManager tool) -> leftTo(tool, context, plan);
      case InstallTarget.Shadowed _ ->
          Refusal.because(
              "The torch on PYTHONPATH would still win. Take it off, or unload the module that adds"
                  + " it, and run this again.",
              Reinstall.withoutTorchOnPath(facts),
              request.command(context));
      case InstallTarget.Closed(String why) ->
          Refusal.because(why + ", so install into a new environment:", request.inNewVenv(context));
    };
  }

  private static Refusal leftTo(OtherManager tool, CauseContext context, Plan plan) {
    if (plan.pins().isEmpty()) {
      return Refusal.because(
          "This PyTorch can stay, and another tool manages it. Add the other packages with that.");
    }
    String index = plan.index().withoutLogin().orElse(plan.index().toString());
    Remedy remedy = tool.remedy(context, plan.pins(), plan.brought(), index);
    return Refusal.because(remedy.text(), remedy.commands());
  }

  /** The old packages are kept in the folder above the site. */
  private static Optional<InstallTarget.Obstacle> noRoomBeside(Host host, Path site) {
    Path above = site.resolveSibling("");
    return host.exists(above) && !host.isWritable(above)
        ? Optional.of(new InstallTarget.Closed(above + " is read-only"))
        : Optional.empty();
  }
}
