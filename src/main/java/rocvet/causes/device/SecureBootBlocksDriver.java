package rocvet.causes.device;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.facts.Driver;
import rocvet.facts.Sourced;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.runtime.MissingNodeReason;
import rocvet.text.Shell;

public final class SecureBootBlocksDriver implements Cause {
  @Override
  public Outcome judge(CauseContext context) {
    Driver driver = context.facts().driver();
    Driver.Dkms dkms = driver.dkms();
    Sourced<String> enforced = driver.signatureEnforced();
    if (context.lost(MissingNodeReason.DRIVER_ABSENT).isEmpty()) {
      return Outcome.absent("the driver is not missing");
    }
    if (enforced == null
        || dkms == null
        || dkms.module() == null
        || Boolean.TRUE.equals(dkms.keyEnrolled())) {
      return Outcome.absent("the kernel has no reason to refuse the module's signature");
    }
    if (dkms.keyEnrolled() == null && !driver.blockers().isEmpty()) {
      return Outcome.unknown("amdgpu is blacklisted, so its signature has not been tried");
    }
    Finding.Builder finding =
        error("Secure Boot keeps AMD's driver from loading")
            .effect(
                "modprobe says \"Key was rejected by service\", there is no /dev/kfd, and torch"
                    + " will see no GPU.")
            .seen(enforced.value(), enforced.source())
            .seen("amdgpu was built here, and is not loaded", dkms.module());
    if (dkms.key() != null && dkms.keyEnrolled() != null) {
      finding.seenAbout("its signing key is not enrolled", dkms.key());
    }
    List<String> commands = new ArrayList<>(DriverLoading.unblock(driver));
    commands.add(
        "sudo mokutil --import "
            + Shell.quote(
                Objects.requireNonNullElse(dkms.key(), Path.of("/var/lib/dkms/mok.pub"))));
    return Outcome.present(
        finding.fix(
            Remedy.of(
                "Enrol the key that DKMS signs with, then reboot and choose \"Enroll MOK\" at the"
                    + " console.",
                commands),
            Remedy.of(
                "Remove the package amdgpu-dkms: the kernel's own amdgpu is signed, and is enough"
                    + " for PyTorch.")));
  }
}
