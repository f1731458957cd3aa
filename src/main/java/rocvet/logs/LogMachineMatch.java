package rocvet.logs;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.facts.Facts;
import rocvet.facts.GfxTarget;
import rocvet.facts.PythonPackage;
import rocvet.facts.TargetId;
import rocvet.facts.Torch;
import rocvet.facts.Variables;
import rocvet.findings.Evidence;
import rocvet.findings.Finding;
import rocvet.text.Shell;
import rocvet.text.Words;

/** How the machine that wrote a log compares with the one that is asked about it. */
final class LogMachineMatch {
  private final Facts here;
  private final LogFacts log;
  private final Diagnosis asRun;

  LogMachineMatch(Diagnosis diagnosis, LogFacts log) {
    this.here = diagnosis.facts();
    this.log = log;
    Facts facts =
        overrideOfTheLog()
            .map(value -> here.with(here.variables().with(Variables.OVERRIDE, value)))
            .orElse(here);
    if (!knowsTarget() && log.targets().size() == 1 && here.stack().isPresent()) {
      facts = facts.assuming(List.of(new TargetId(log.targets().getFirst().toString())));
    }
    asRun = facts.equals(here) ? diagnosis : Diagnosis.of(facts, IgnoredCauses.NOTHING);
  }

  /** The diagnosis with the log's override, and with the log's GPU if there is none here. */
  Diagnosis asTheLogRan() {
    return asRun;
  }

  boolean hasOwnGpu() {
    return here.assumed().isEmpty()
        && (!here.hardware().gpus().isEmpty()
            || !here.hardware().withheldNodes().isEmpty()
            || here.platform().wsl() != null);
  }

  boolean knowsTarget() {
    return !here.assumed().isEmpty()
        || here.hardware().gpus().stream().anyMatch(gpu -> gpu.target().isPresent());
  }

  String whyNoGpu() {
    if (!here.assumed().isEmpty()) {
      return "the GPU is only assumed";
    }
    return hasOwnGpu()
        ? "the GPU's target is not known; name it with --gfx"
        : "this machine has no AMD GPU to check it on";
  }

  /** Says so if the log names GPUs, and this machine has none of them, even in disguise. */
  Optional<String> otherGpu() {
    List<GfxTarget> own =
        asRun.prediction().devices().stream()
            .flatMap(
                device -> Stream.concat(device.realTarget().stream(), device.target().stream()))
            .distinct()
            .toList();
    List<GfxTarget> named = log.targets().isEmpty() ? log.byProduct() : log.targets();
    return own.isEmpty() || named.isEmpty() || named.stream().anyMatch(own::contains)
        ? Optional.empty()
        : Optional.of(
            "the log names "
                + Words.and(named)
                + " and this machine has "
                + Words.and(own)
                + ", so it is from another machine or ran under an override");
  }

  /** Says so if the log shows another version or build of torch than this environment's. */
  Optional<String> otherTorch() {
    Torch torch = here.python().torch();
    if (torch == null) {
      return Optional.empty();
    }
    boolean same =
        log.backend().map(torch.backend()::equals).orElse(true)
            && log.torchVersion().map(version -> agree(version, torch.version())).orElse(true);
    return same
        ? Optional.empty()
        : Optional.of(
            "the log shows torch "
                + log.torchVersion().orElseGet(() -> "for " + log.backend().orElseThrow())
                + " and this environment has "
                + torch.version());
  }

  /** The finding, with an override that only the log shows put down to the log. */
  Finding credited(Finding finding) {
    String setting =
        overrideOfTheLog().map(value -> Shell.assignment(Variables.OVERRIDE, value)).orElse("");
    return finding.withEvidence(
        finding.evidence().stream()
            .map(each -> each.fact().equals(setting) ? new Evidence(setting, "the log") : each)
            .toList());
  }

  private Optional<String> overrideOfTheLog() {
    return Optional.ofNullable(log.variables().get(Variables.OVERRIDE))
        .filter(
            value ->
                value.matches("\\d+\\.\\d+\\.\\d+")
                    && !here.variables().is(Variables.OVERRIDE, value));
  }

  /** pip leaves out a version's local part in places, and AMD's wheels shorten theirs. */
  private static boolean agree(String one, String other) {
    String ours = PythonPackage.localPart(one);
    String theirs = PythonPackage.localPart(other);
    return PythonPackage.publicPart(one).equals(PythonPackage.publicPart(other))
        && (ours.startsWith(theirs)
            || theirs.startsWith(ours)
            || ours.startsWith("git")
            || theirs.startsWith("git"));
  }
}
