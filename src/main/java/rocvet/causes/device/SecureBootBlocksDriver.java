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
      return Outcome.absent("Linux has no reason to refuse the driver's signature");
    }
    if (dkms.keyEnrolled() == null && !driver.blockers().isEmpty()) {
      return Outcome.unknown("amdgpu is blacklisted, so its signature has not been tried");
    }
    Finding.Builder finding =
        error("Secure Boot stops AMD's driver from loading")
            .effect(
                "PyTorch will see no GPU. There is no /dev/kfd, and modprobe says \"Key was"
                    + " rejected by service\".")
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
                "Tell Secure Boot to trust the driver's key. Then reboot, and choose \"Enroll MOK\""
                    + " on the machine's own screen.",
                commands),
            Remedy.of(
                "Remove the package amdgpu-dkms. The driver that comes with Linux is signed, and is"
                    + " enough for PyTorch.")));
  }
}
