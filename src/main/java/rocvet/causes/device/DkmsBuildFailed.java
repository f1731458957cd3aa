package rocvet.causes.device;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.facts.Driver;
import rocvet.facts.Facts;
import rocvet.facts.Version;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.runtime.MissingNodeReason;

public final class DkmsBuildFailed implements Cause {
  @Override
  public Outcome judge(CauseContext context) {
    Facts facts = context.facts();
    Driver.Dkms dkms = facts.driver().dkms();
    if (dkms == null
        || dkms.module() != null
        || context.isAssumed()
        || facts.hardware().gpus().isEmpty()) {
      return Outcome.absent("AMD's DKMS driver is built, or is not in use");
    }
    boolean harmful = !context.lost(MissingNodeReason.DRIVER_ABSENT).isEmpty();
    String kernel = String.valueOf(facts.platform().kernel());
    Finding.Builder finding =
        finding(
                harmful ? Severity.ERROR : Severity.NOTE,
                "AMD's driver was not built for Linux " + kernel)
            .effect(
                harmful
                    ? "No GPU driver is running, so PyTorch will see no GPU, and there is no"
                        + " /dev/kfd."
                    : "The amdgpu driver that comes with Linux runs instead.")
            .seen("amdgpu " + dkms.version() + " has no module for this kernel", dkms.folder());
    if (dkms.firstError() != null) {
      finding.seen(dkms.firstError().value(), dkms.firstError().source());
    }
    boolean debian =
        facts.platform().isLike("debian")
            || facts.platform().isLike("ubuntu")
            || facts.platform().distribution() == null;
    List<String> load = new ArrayList<>(DriverLoading.unblock(facts.driver()));
    load.add("sudo modprobe amdgpu");
    if (!dkms.headers() && dkms.firstError() == null) {
      load.addAll(
          0,
          List.of(
              debian
                  ? "sudo apt install linux-headers-" + kernel
                  : "sudo dnf install kernel-devel-" + kernel,
              "sudo dkms autoinstall"));
      return Outcome.present(
          finding
              .seen("this kernel's headers are missing", "/lib/modules/" + kernel + "/build")
              .fix(Remedy.of("Install the Linux headers, and build the driver again.", load)));
    }
    Remedy pair =
        Remedy.of(
            "Boot a version of Linux that this driver supports, or install a driver that supports"
                + " this Linux.");
    Optional<Version> needed = DriverLoading.newerKernelNeeded(facts);
    if (needed.isPresent()) {
      return Outcome.present(
          finding.fix(
              pair,
              Remedy.of(
                  "Boot Linux "
                      + needed.get()
                      + " or later. Its own amdgpu driver knows this GPU, and the one in this Linux"
                      + " does not.")));
    }
    load.addFirst(debian ? "sudo apt purge amdgpu-dkms" : "sudo dnf remove amdgpu-dkms");
    return Outcome.present(
        finding.fix(
            Remedy.of(
                "Go back to the amdgpu driver that comes with Linux. It is enough for PyTorch.",
                load),
            pair));
  }
}
