package rocvet.commands.run;

import java.util.List;
import java.util.Optional;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.findings.Finding;
import rocvet.runtime.Device;

/** The errors and warnings of the cards' health, the worst first. */
record SickGpus(List<Finding> findings) {
  static final SickGpus NONE = new SickGpus(List.of());

  /** A diagnosis for torch shows no warnings of health, though they tell which card is better. */
  static SickGpus of(Diagnosis diagnosis, IgnoredCauses ignored) {
    return new SickGpus(
        diagnosis.healthFaults().stream().filter(finding -> !ignored.silences(finding)).toList());
  }

  boolean hasError(Device device) {
    return worst(device).filter(Finding::isError).isPresent();
  }

  boolean hasAny(Device device) {
    return worst(device).isPresent();
  }

  /** Says of each sick card among the candidates whether the command gets it. */
  void remark(LaunchPlan plan, List<Device> candidates, List<Device> given) {
    for (Finding finding : findings) {
      boolean gets = given.stream().anyMatch(device -> isAbout(finding, device));
      boolean could = candidates.stream().anyMatch(device -> isAbout(finding, device));
      if (gets ? finding.isError() : could) {
        plan.remark(
            (gets ? "this run uses a faulty GPU: " : "skipped a GPU: ")
                + finding.id()
                + ": "
                + finding.summary()
                + "; see `rocvet health`");
      }
    }
  }

  private Optional<Finding> worst(Device device) {
    return findings.stream().filter(finding -> isAbout(finding, device)).findFirst();
  }

  private static boolean isAbout(Finding finding, Device device) {
    return device.number() != null && finding.gpus().contains(device.number());
  }
}
