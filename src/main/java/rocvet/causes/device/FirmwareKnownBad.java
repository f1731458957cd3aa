package rocvet.causes.device;

import java.util.ArrayList;
import java.util.List;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.GpuGroup;
import rocvet.causes.Outcome;
import rocvet.facts.Gpu;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.tables.BadFirmware;

public final class FirmwareKnownBad implements Cause {
  @Override
  public Outcome judge(CauseContext context) {
    List<Finding> findings = new ArrayList<>();
    for (GpuGroup group : GpuGroup.alike(context.inUse())) {
      Gpu gpu = group.first().gpu();
      Long mes = gpu.firmware().mes();
      if (mes == null) {
        continue;
      }
      BadFirmware bad = gpu.target().flatMap(target -> BadFirmware.of(target, mes)).orElse(null);
      if (bad != null) {
        findings.add(
            finding(group, Severity.WARNING, group + " runs firmware that is known to hang")
                .effect("Programs stop with \"Memory access fault by GPU\" or \"GPU Hang\".")
                .seen(
                    "its MES firmware is 0x" + Long.toHexString(mes & 0xfff),
                    gpu.source() + "/fw_version/mes_fw_version")
                .fix(
                    Remedy.of(
                        "It came with the package linux-firmware "
                            + bad.release()
                            + ". Install "
                            + bad.good()
                            + ". Then rebuild the boot image (initramfs), and reboot.")));
      }
    }
    return Outcome.of(findings, "no GPU runs firmware that is known to be bad");
  }
}
