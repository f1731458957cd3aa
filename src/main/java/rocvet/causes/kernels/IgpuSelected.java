package rocvet.causes.kernels;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.GpuGroup;
import rocvet.causes.KernelCoverage;
import rocvet.causes.Outcome;
import rocvet.causes.remedies.HideGpusRemedy;
import rocvet.facts.Variables;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.runtime.Device;
import rocvet.tables.OverrideRule;
import rocvet.tables.TorchBuild;

public final class IgpuSelected implements Cause {
  @Override
  public Outcome judge(CauseContext context) {
    List<Device> visible = context.prediction().visible();
    List<Device> igpus = visible.stream().filter(device -> device.gpu().isIntegrated()).toList();
    List<Device> cards = visible.stream().filter(device -> isUsableCard(context, device)).toList();
    List<Device> hiddenCards =
        context.prediction().devices().stream()
            .filter(
                device ->
                    isUsableCard(context, device)
                        && (device.fate() == Device.Fate.HIDDEN_BY_HIP
                            || device.fate() == Device.Fate.HIDDEN_BY_ROCR))
            .toList();
    if (igpus.isEmpty() || (cards.isEmpty() && hiddenCards.isEmpty())) {
      return Outcome.absent(
          "PyTorch does not see an integrated GPU on a machine with a graphics card");
    }
    return Outcome.present(describe(context, igpus, cards, hiddenCards));
  }

  /**
   * A card that no release serves is no better than the iGPU, unless this torch was built for it.
   */
  private static boolean isUsableCard(CauseContext context, Device device) {
    return !device.gpu().isIntegrated()
        && (device.realTarget().filter(TorchBuild::noneServes).isEmpty()
            || context.hasKernels(device, device.realTarget()));
  }

  private Finding describe(
      CauseContext context, List<Device> igpus, List<Device> cards, List<Device> hiddenCards) {
    Device igpu = igpus.getFirst();
    GpuGroup group = new GpuGroup(igpus);
    boolean first = Objects.equals(igpu.index(), 0);
    Optional<KernelCoverage> coverage = KernelCoverage.now(context.facts(), igpu);
    boolean noCode = coverage.filter(known -> !known.inTorch() || !known.inRocblas()).isPresent();
    // HIP loads torch's kernels for one GPU after another, and stops at the first that has none.
    boolean stopsCard =
        coverage.filter(known -> !known.inTorch()).isPresent()
            && cards.stream()
                .anyMatch(
                    card ->
                        Objects.requireNonNull(card.index())
                            > Objects.requireNonNull(igpu.index()));
    boolean foreign =
        igpu.realTarget()
            .filter(real -> OverrideRule.of(real, igpu.target().orElseThrow()).isUnsafe())
            .isPresent();
    Severity severity =
        stopsCard || (first && (noCode || foreign))
            ? Severity.ERROR
            : first || foreign || noCode ? Severity.WARNING : Severity.NOTE;
    String effect;
    if (noCode) {
      effect =
          "This PyTorch was not built for the integrated GPU"
              + (stopsCard
                  ? ", so work fails on it, and on every GPU after it too."
                  : first
                      ? "."
                      : ". Work on the card is not affected, but programs that use all GPUs will"
                          + " fail.");
    } else if (foreign) {
      effect =
          "HSA_OVERRIDE_GFX_VERSION makes it run another GPU's code, so any work on it can freeze"
              + " the machine.";
    } else {
      effect =
          first
              ? "Your programs will run on the integrated GPU, which is slow."
              : "Programs that use all GPUs will put work on it.";
    }
    Finding.Builder finding =
        finding(
                severity,
                "PyTorch sees the CPU's integrated GPU "
                    + (cards.isEmpty()
                        ? "and not your graphics card"
                        : first ? "first, as cuda:0" : "as well as your graphics card"))
            .effect(effect)
            .gpus(group.numbers())
            .seen(
                group
                    + " is the integrated "
                    + igpu.gpu().name()
                    + igpu.realTarget().map(target -> ", " + target).orElse(""),
                igpu.gpu().source());
    Device card = (cards.isEmpty() ? hiddenCards : cards).getFirst();
    finding.seen(
        "GPU " + card.number() + " is the graphics card " + card.gpu().name(), card.gpu().source());
    context.prediction().masks().forEach(mask -> finding.seen(context.setting(mask.variable())));
    return finding.fix(remedy(context, cards.isEmpty() ? hiddenCards : cards));
  }

  private static Remedy remedy(CauseContext context, List<Device> cards) {
    String text = "Let PyTorch see only your graphics card.";
    Optional<Remedy> byHip = HideGpusRemedy.allBut(context, cards, text);
    if (byHip.isPresent()) {
      return byHip.get();
    }
    if (context.facts().platform().slurmJob() != null) {
      return Remedy.of(
          "Slurm gave this job the integrated GPU. Ask the cluster's administrator to remove it"
              + " from gres.conf.");
    }
    List<Device> nodes =
        context.prediction().devices().stream().filter(gpu -> gpu.nodeNumber() != null).toList();
    List<String> places = cards.stream().map(nodes::indexOf).map(String::valueOf).toList();
    return context.setVariable(text, Variables.ROCR_VISIBLE, String.join(",", places));
  }
}
