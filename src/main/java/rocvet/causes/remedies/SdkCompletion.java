package rocvet.causes.remedies;

import java.util.List;
import java.util.Optional;
import rocvet.causes.CauseContext;
import rocvet.facts.Facts;
import rocvet.facts.GfxTarget;
import rocvet.facts.Torch;
import rocvet.findings.Remedy;
import rocvet.runtime.BuildMatch;
import rocvet.runtime.InstallPlan;
import rocvet.runtime.MachineMatch;
import rocvet.runtime.WheelChoice;
import rocvet.tables.Chip;
import rocvet.tables.TorchBuild;

/** The remedy for a torch whose ROCm packages are missing or out of step. */
public final class SdkCompletion {
  private SdkCompletion() {}

  /**
   * Asking for the installed torch again brings what it requires. Anything else is replaced.
   *
   * @param lacking packages whose files are missing, whether or not they are on record
   */
  public static Remedy remedy(CauseContext context, List<String> lacking) {
    Facts facts = context.facts();
    Torch torch = facts.torch().orElseThrow();
    List<GfxTarget> targets = context.wantedTargets();
    Optional<String> index = WheelChoice.indexOf(torch);
    boolean nightly = TorchBuild.night(torch.version()).isPresent();
    boolean published =
        targets.stream()
            .flatMap(target -> Chip.of(target).stream())
            .allMatch(chip -> chip.inTheRock() || (nightly && chip.onlyNightly()));
    boolean condemned =
        new MachineMatch(facts, targets)
            .rows(BuildMatch.of(facts, torch)).stream()
                .anyMatch(row -> row.warns() && row.dependsOnBuild() && row.settings().isEmpty());
    if (index.isEmpty() || condemned || (torch.isAmds() && (targets.isEmpty() || !published))) {
      return Reinstall.forGpus(context);
    }
    return Reinstall.completing(
        context,
        torch.isAmds()
            ? "Install PyTorch together with all the packages for your GPU."
            : "Install this PyTorch again, together with all the packages that it needs.",
        InstallPlan.completing(torch, index.get(), targets, facts.python()),
        !facts.python().installed(lacking).isEmpty());
  }
}
