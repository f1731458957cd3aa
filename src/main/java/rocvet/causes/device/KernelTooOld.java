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
      return Outcome.unknown("the kernel's version could not be read");
    }
    List<Finding> findings = new ArrayList<>();
    context
        .lost(MissingNodeReason.KERNEL_TOO_OLD)
        .forEach(group -> findings.add(unknownChip(context, group)));
    for (GpuGroup group : context.groups()) {
      if (StrixHalo.kernelIsFixed(facts, group.first()).equals(Optional.of(false))) {
        findings.add(
            finding(group, Severity.WARNING, "this kernel is known to be unstable with gfx1151")
                .effect(
                    "It gives the runtime a wrong size for the area where waves are saved, so long"
                        + " jobs hang or fault.")
                .seen(context.linuxVersion())
                .fix(
                    newerKernel(
                        facts,
                        "Boot Linux 6.18.4 or later (on Ubuntu, HWE 6.17.0-19 or OEM 6.14.0-1018),"
                            + " and use a torch on ROCm 7.2.1 or later.")));
      }
    }
    return Outcome.of(findings, "the kernel knows every GPU");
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
            "this " + (own ? "driver" : "kernel") + " is too old for " + group)
        .effect("Its compute driver does not know the chip, so torch will not see it.")
        .seen(running)
        .seen("it has no node of the compute driver", Hardware.NODES)
        .fix(
            own
                ? Remedy.of(
                    "Install amdgpu-dkms "
                        + needed
                        + " or later; or remove it, and boot Linux "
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
