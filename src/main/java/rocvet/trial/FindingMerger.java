package rocvet.trial;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.causes.CauseContext;
import rocvet.causes.remedies.Reinstall;
import rocvet.diagnosis.Diagnosis;
import rocvet.facts.Variables;
import rocvet.findings.Evidence;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.text.Words;
import rocvet.trial.FailureClassifier.Failure;

/** Turns the causes of single steps into one finding for each cause. */
final class FindingMerger {
  private FindingMerger() {}

  static List<Finding> findings(
      Diagnosis check, List<Failure> failures, List<OverrideRetry> retries) {
    Map<String, List<Failure>> byCause = new LinkedHashMap<>();
    for (Failure failure : failures) {
      Finding finding = failure.finding();
      String key = finding.id() + " " + finding.gpus() + " " + pkg(failure);
      byCause.computeIfAbsent(key, _ -> new ArrayList<>()).add(failure);
    }
    return byCause.values().stream().map(same -> merge(check, same, retries)).toList();
  }

  private static @Nullable String pkg(Failure failure) {
    return failure.finding().pkg() == null ? failure.step().task().pkg() : failure.finding().pkg();
  }

  private static Finding merge(Diagnosis check, List<Failure> same, List<OverrideRetry> retries) {
    Failure first = same.getFirst();
    Finding finding = first.finding();
    List<PendingStep> tasks =
        same.stream().map(failure -> failure.step().task()).distinct().toList();
    Set<Evidence> evidence = new LinkedHashSet<>(List.of(FallbackFindings.evidence(first.step())));
    if (tasks.size() > 1) {
      String others =
          tasks.size() > 4
              ? Words.count(tasks.size() - 1L, "more step")
              : Words.and(tasks.subList(1, tasks.size()));
      evidence.add(new Evidence("the same cause stopped " + others, FallbackFindings.SOURCE));
    }
    for (Evidence each : finding.evidence()) {
      if (!each.source().endsWith("the log")) {
        evidence.add(each);
      } else if (!first.step().detail().contains(each.fact())) {
        evidence.add(new Evidence(each.fact(), "the step's output"));
      }
    }
    List<Remedy> remedies = finding.remedies();
    for (OverrideRetry retry :
        retries.stream().filter(each -> tasks.contains(each.step().task())).toList()) {
      evidence.add(
          new Evidence(retry.change() + ", " + retry.step().headline(), FallbackFindings.SOURCE));
      remedies = after(retry, remedies, check);
    }
    List<Integer> gpus =
        finding.gpus().isEmpty()
            ? same.stream().flatMap(failure -> Stream.ofNullable(failure.gpu())).distinct().toList()
            : finding.gpus();
    return finding
        .withSeverity(Severity.ERROR)
        .withSubject(gpus, pkg(first))
        .withEvidence(List.copyOf(evidence))
        .withRemedies(remedies);
  }

  /** An override that cured the step comes first, and one that did not is not offered. */
  private static List<Remedy> after(OverrideRetry retry, List<Remedy> remedies, Diagnosis check) {
    List<Remedy> others =
        remedies.stream()
            .filter(
                remedy ->
                    remedy.commands().stream()
                        .noneMatch(
                            line ->
                                line.startsWith("export " + Variables.OVERRIDE)
                                    || retry.remedy().commands().contains(line)))
            .toList();
    if (retry.cured()) {
      return Stream.concat(Stream.of(retry.remedy()), others.stream()).toList();
    }
    return others.isEmpty() ? List.of(Reinstall.replacing(CauseContext.of(check.facts()))) : others;
  }
}
