package rocvet.commands.fleet;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.facts.Gap;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Verdict;
import rocvet.snapshot.TestRecord;

/** What a node's facts and, if it ran kernels, their results come to together. */
record NodeVerdict(Verdict verdict, List<Finding> findings, List<Gap> unknown) {

  static NodeVerdict of(Diagnosis diagnosis, @Nullable TestRecord tested, IgnoredCauses ignored) {
    if (tested == null) {
      return new NodeVerdict(diagnosis.verdict(), diagnosis.findings(), diagnosis.unknown());
    }
    List<Finding> named = tested.faults().stream().map(NodeVerdict::finding).toList();
    List<Finding> findings = new ArrayList<>(diagnosis.findings());
    named.stream()
        .filter(fault -> !ignored.silences(fault))
        .filter(fault -> diagnosis.findings().stream().noneMatch(known -> covers(known, fault)))
        .forEach(findings::add);
    findings.sort(Comparator.comparing(Finding::severity));
    // A step can fail for no cause that rocvet knows, and then there is nothing to ignore.
    boolean unexplained =
        tested.verdict() == Verdict.BROKEN && named.stream().noneMatch(Finding::isError);
    List<Gap> unknown = new ArrayList<>(diagnosis.unknown());
    if (tested.verdict() == Verdict.UNKNOWN) {
      unknown.add(Gap.decisive("whether kernels run", "`rocvet test` could not tell", null));
    }
    Verdict verdict = unexplained ? Verdict.BROKEN : Verdict.of(findings, unknown);
    return new NodeVerdict(verdict, List.copyOf(findings), List.copyOf(unknown));
  }

  private static boolean covers(Finding known, Finding fault) {
    return known.id().equals(fault.id()) && known.severity().compareTo(fault.severity()) <= 0;
  }

  /** A snapshot keeps only the first line of what the test found. */
  private static Finding finding(TestRecord.Fault fault) {
    return Finding.of(fault.id(), fault.severity(), fault.summary())
        .seen("found by running kernels", "rocvet test")
        .fix(Remedy.of("Run the test on that node to see the details and the fix.", "rocvet test"));
  }
}
