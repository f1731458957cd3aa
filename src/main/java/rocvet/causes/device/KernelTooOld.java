package rocvet.causes.device;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.GpuGroup;
import rocvet.causes.Outcome;
import rocvet.facts.Facts;
import rocvet.facts.Hardware;
import rocvet.facts.Platform;
import rocvet.facts.Version;
import rocvet.findings.Evidence;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.runtime.MissingNodeReason;
import rocvet.runtime.StrixHalo;
import rocvet.tables.Chip;

public final class KernelTooOld implements Cause {
  @Override
  public Outcome judge(CauseContext context) {
    Facts facts = context.facts();
    if (facts.platform().kernel() == null) {
      return Outcome.unknown("the version of Linux could not be read");
    }
    List<Finding> findings = new ArrayList<>();
    context
        .lost(MissingNodeReason.KERNEL_TOO_OLD)
        .forEach(group -> findings.add(unknownChip(context, group)));
    for (GpuGroup group : context.groups()) {
      if (StrixHalo.kernelIsFixed(facts, group.first()).equals(Optional.of(false))) {
        findings.add(
            finding(
                    group,
                    Severity.WARNING,
                    "this version of Linux is known to be unstable with " + group.product())
                .effect(
                    "Long jobs hang or crash, because it gives ROCm a wrong size for the memory"
                        + " that holds paused GPU work.")
                .seen(context.linuxVersion())
                .fix(
                    newerKernel(
                        facts,
                        "Boot Linux 6.18.4 or later (on Ubuntu, HWE 6.17.0-19 or OEM 6.14.0-1018),"
                            + " and use a PyTorch built for ROCm 7.2.1 or later.")));
      }
    }
    return Outcome.of(findings, "this version of Linux knows every GPU");
  }

  private Finding unknownChip(CauseContext context, GpuGroup group) {
    Facts facts = context.facts();
    Version needed =
        group.first().realTarget().flatMap(Chip::of).map(Chip::firstKernel).orElseThrow();
    boolean own = facts.driver().outOfTree();
    Evidence running =
        own
            ? new Evidence(
                "AMD's driver is " + facts.driver().version(), "/sys/module/amdgpu/version")
            : context.linuxVersion();
    return finding(
            group,
            context.weightOfLosing(group),
            "this " + (own ? "driver" : "version of Linux") + " is too old for " + group.product())
        .effect("The driver does not know this GPU, so PyTorch will not see it.")
        .seen(running)
        .seen("the driver does not list the GPU as ready for computing", Hardware.NODES)
        .fix(
            own
                ? Remedy.of(
                    "Install amdgpu-dkms "
                        + needed
                        + " or later. Or remove it, and boot Linux "
                        + needed
                        + " or later.")
                : newerKernel(
                    facts,
                    "Boot Linux "
                        + needed
                        + " or later with a current linux-firmware, or install AMD's"
                        + " amdgpu-dkms."));
  }

  private static Remedy newerKernel(Facts facts, String text) {
    Platform.Distribution system = facts.platform().distribution();
    Matcher release =
        Pattern.compile("Ubuntu (2[24]\\.04).*").matcher(system == null ? "" : system.name());
    return release.matches() && facts.platform().container() == null
        ? Remedy.of(text, "sudo apt install linux-generic-hwe-" + release.group(1))
        : Remedy.of(text);
  }
}
