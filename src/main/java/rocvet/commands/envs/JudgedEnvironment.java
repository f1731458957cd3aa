package rocvet.commands.envs;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Gap;
import rocvet.facts.Torch;
import rocvet.findings.Finding;
import rocvet.findings.Severity;
import rocvet.findings.Verdict;

/**
 * What {@code check} would say of one environment or kernel.
 *
 * @param kind "kernel", or what made the environment
 * @param usual whether it is the one that rocvet takes here with no --python
 * @param torch null if it is absent or unknown
 */
record JudgedEnvironment(
    String name,
    Path path,
    String kind,
    @Nullable Path interpreter,
    boolean usual,
    @Nullable Torch torch,
    Verdict verdict,
    List<Finding> findings,
    List<Gap> unknown) {

  /** How near it is to working, the best first. */
  enum Standing {
    WORKS,
    WARNED,
    FIXABLE,
    UNSURE,
    BROKEN,
    NOT_ROCM,
    UNREAD,
    NO_TORCH
  }

  Standing standing() {
    if (torch == null) {
      return unknown.stream().anyMatch(Gap::decisive) ? Standing.UNREAD : Standing.NO_TORCH;
    }
    if (torch.backend() != Torch.Backend.ROCM && verdict != Verdict.OK) {
      return Standing.NOT_ROCM;
    }
    return switch (verdict) {
      case OK -> worst().isPresent() ? Standing.WARNED : Standing.WORKS;
      case UNKNOWN -> Standing.UNSURE;
      case BROKEN ->
          findings.stream().filter(Finding::isError).allMatch(error -> error.remedy().fix() != null)
              ? Standing.FIXABLE
              : Standing.BROKEN;
    };
  }

  /** The first error or warning. */
  Optional<Finding> worst() {
    return findings.stream().filter(finding -> finding.severity() != Severity.NOTE).findFirst();
  }
}
