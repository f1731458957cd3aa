package rocvet.commands.fleet;

import java.util.List;
import rocvet.commands.fleet.slurm.HostList;
import rocvet.facts.Gap;
import rocvet.findings.Finding;
import rocvet.findings.Severity;
import rocvet.findings.Verdict;
import rocvet.snapshot.Difference;
import rocvet.snapshot.TestRecord;

/**
 * Nodes between which {@code rocvet diff} finds nothing. The findings are worded for the first.
 *
 * @param nodes in Slurm's order
 * @param outline the GPUs, kernel and torch, in a few words
 * @param steps of {@code rocvet test}; none if it was not run
 * @param differences from the largest group, whose value is the first of each
 */
record NodeGroup(
    List<String> nodes,
    String outline,
    Verdict verdict,
    List<Finding> findings,
    List<Gap> unknown,
    List<TestRecord.Ran> steps,
    List<Difference> differences) {

  String range() {
    return HostList.fold(nodes);
  }

  List<TestRecord.Ran> failedSteps() {
    return steps.stream().filter(TestRecord.Ran::failed).toList();
  }

  boolean hasWarning() {
    return findings.stream().anyMatch(finding -> finding.severity() == Severity.WARNING);
  }

  /** Whether it has an error or, if strict, a warning. */
  boolean isBad(boolean strict) {
    return verdict == Verdict.BROKEN || (strict && hasWarning());
  }
}
