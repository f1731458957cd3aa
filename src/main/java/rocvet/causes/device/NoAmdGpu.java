package rocvet.causes.device;

import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.facts.Facts;
import rocvet.facts.Hardware;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.text.Words;

public final class NoAmdGpu implements Cause {
  @Override
  public Outcome judge(CauseContext context) {
    Facts facts = context.facts();
    Hardware hardware = facts.hardware();
    if (!hardware.gpus().isEmpty() || !hardware.withheldNodes().isEmpty()) {
      return Outcome.absent("there is an AMD GPU");
    }
    if (facts.platform().wsl() != null || !hardware.cardsKnown() || !hardware.nodesKnown()) {
      return Outcome.unknown("the GPUs cannot be listed here");
    }
    boolean assumed = context.isAssumed();
    String site = facts.origin().site();
    String check = context.command("check");
    String text =
        facts.platform().slurmJob() != null
            ? "This job's node has no AMD GPU. Ask for a node that has one:"
            : "On a cluster's login node, run the check inside a GPU job. Or name the GPU that the"
                + " job will have, such as MI250X, 'RX 7900 XTX' or gfx942:";
    return Outcome.present(
        finding(
                assumed || context.isAboutBuilds() ? Severity.NOTE : Severity.ERROR,
                "this machine has no AMD GPU")
            .effect(
                (assumed
                        ? "The environment was checked for "
                            + Words.and(facts.assumed())
                            + (site == null ? "." : ", from " + site + ".")
                        : "rocvet still checked the Python environment.")
                    + (hardware.nvidia() ? " There is an NVIDIA GPU, but ROCm cannot use it." : ""))
            .seen("no AMD graphics card or accelerator is on the PCI bus", "/sys/bus/pci/devices")
            .seen("the driver lists no GPU", Hardware.NODES)
            .fix(
                assumed
                    ? Remedy.of(
                        "Run rocvet on the GPU's machine too, to check its driver and permissions.")
                    : facts.platform().slurmJob() != null
                        ? Remedy.of(text, "srun --gres=gpu:1 " + check)
                        : Remedy.of(text, "srun --gres=gpu:1 " + check, check + " --gfx GPU")));
  }
}
