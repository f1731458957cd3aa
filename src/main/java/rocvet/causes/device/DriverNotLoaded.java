package rocvet.causes.device;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.GpuGroup;
import rocvet.causes.Outcome;
import rocvet.facts.DeviceAccess;
import rocvet.facts.Driver;
import rocvet.facts.Facts;
import rocvet.facts.Gpu;
import rocvet.facts.Hardware;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.runtime.Device;
import rocvet.runtime.MissingNodeReason;
import rocvet.text.Words;

public final class DriverNotLoaded implements Cause {
  static final String KERNEL_LOG = "sudo dmesg | grep -iE 'amdgpu|kfd'";

  @Override
  public Outcome judge(CauseContext context) {
    if (!context.facts().hardware().nodesKnown()) {
      return Outcome.unknown("the driver's list of GPUs could not be read in full");
    }
    List<Finding> findings = new ArrayList<>();
    List<Device> driverless =
        context.lost(MissingNodeReason.DRIVER_ABSENT).stream()
            .flatMap(group -> group.devices().stream())
            .toList();
    DeviceAccess.Node kfd = context.facts().access().kfd();
    if (!driverless.isEmpty()) {
      findings.add(absent(context.facts(), new GpuGroup(driverless)));
    } else if (kfd != null && kfd.state() == DeviceAccess.State.FAILED && !context.isAssumed()) {
      findings.add(
          error("the GPU driver does not let programs connect")
              .effect("torch.cuda.is_available() will be False.")
              .seenAbout(
                  "opening it fails: "
                      + Objects.requireNonNullElse(kfd.error(), "input or output error"),
                  kfd.path())
              .fix(
                  Remedy.of(
                      "The driver failed on a GPU, or a GPU is being reset. A reboot often fixes"
                          + " it. The system log says what happened:",
                      KERNEL_LOG)));
    }
    context
        .lost(MissingNodeReason.OTHER_DRIVER)
        .forEach(group -> findings.add(taken(context, group)));
    context.lost(MissingNodeReason.DRIVER_FAILED).stream()
        .filter(group -> !AmdgpuProbeFailed.accountsFor(context.facts(), group))
        .forEach(group -> findings.add(failed(context, group)));
    return Outcome.of(findings, "the amdgpu driver controls every GPU that it can");
  }

  private Finding absent(Facts facts, GpuGroup group) {
    Driver driver = facts.driver();
    Finding.Builder finding =
        error("the GPU driver, amdgpu, is not loaded")
            .effect(
                "torch.cuda.is_available() will be False, because there is no /dev/kfd without the"
                    + " driver.")
            .gpus(group.numbers())
            .seen(group.first().gpu().name() + " is on the PCI bus", group.first().gpu().source())
            .seen("the module is not running", "/sys/module/amdgpu");
    driver.blockers().forEach(blocker -> finding.seen(blocker.text(), blocker.source()));
    List<String> commands = new ArrayList<>(DriverLoading.unblock(driver));
    String text =
        commands.isEmpty()
            ? "Load the driver. If that fails, the system log (dmesg) says why."
            : "Remove the driver from the blacklist, and load it.";
    if (Boolean.FALSE.equals(driver.onDisk())) {
      finding.seen("this kernel has no amdgpu module", "/lib/modules/" + facts.platform().kernel());
      text = "Install this kernel's extra modules, and load the driver.";
      if (facts.platform().isLike("ubuntu")) {
        commands.add("sudo apt install linux-modules-extra-" + facts.platform().kernel());
      }
    }
    commands.add("sudo modprobe amdgpu");
    if (driver.dkms() == null) {
      text +=
          DriverLoading.newerKernelNeeded(facts)
              .map(needed -> " This GPU also needs Linux " + needed + " or later, or amdgpu-dkms.")
              .orElse("");
    }
    String place =
        facts.platform().container() == null
            ? ""
            : " Do this on the host, not inside the container.";
    return finding.fix(bootParameters(driver).orElse(Remedy.of(text + place, commands)));
  }

  private static Optional<Remedy> bootParameters(Driver driver) {
    List<String> parameters =
        driver.blockers().stream()
            .filter(Driver.Blocker::isKernelParameter)
            .map(Driver.Blocker::text)
            .toList();
    return parameters.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Remedy.of(
                "Remove "
                    + Words.and(parameters)
                    + " from the boot options in /etc/default/grub. Then run update-grub, and"
                    + " reboot.",
                DriverLoading.unblock(driver)));
  }

  private Finding taken(CauseContext context, GpuGroup group) {
    Gpu gpu = group.first().gpu();
    Severity severity =
        context.weightOfLosing(group) == Severity.ERROR ? Severity.ERROR : Severity.NOTE;
    return finding(severity, group + " uses the driver " + gpu.driver() + " instead of amdgpu")
        .effect("PyTorch will not see it.")
        .gpus(group.numbers())
        .seen("its driver is " + gpu.driver(), gpu.source() + "/driver")
        .fix(
            Remedy.of(
                "If no virtual machine needs it, remove the setting that gives it to that driver,"
                    + " and reboot. This finds the setting:",
                "grep -rE 'vfio|pci-stub' /proc/cmdline /etc/modprobe.d /etc/driverctl.d"));
  }

  private Finding failed(CauseContext context, GpuGroup group) {
    Gpu gpu = group.first().gpu();
    Driver driver = context.facts().driver();
    Finding.Builder finding =
        finding(
                group,
                context.weightOfLosing(group),
                "the driver did not start " + group + " for computing")
            .effect("PyTorch will not see it.")
            .seen(
                gpu.driver() == null
                    ? "no driver controls it"
                    : "the driver does not list it as ready for computing",
                gpu.driver() == null ? gpu.source() : Hardware.NODES);
    driver.blockers().forEach(blocker -> finding.seen(blocker.text(), blocker.source()));
    return finding.fix(
        bootParameters(driver)
            .orElse(
                Remedy.of(
                    "Most often the firmware is missing (update linux-firmware), or this Linux is"
                        + " older than the GPU. The system log says why:",
                    KERNEL_LOG)));
  }
}
