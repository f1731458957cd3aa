package rocvet.trial;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import rocvet.diagnosis.Diagnosis;
import rocvet.facts.PciAddress;
import rocvet.facts.TargetId;
import rocvet.facts.Variables;
import rocvet.findings.Finding;
import rocvet.findings.Verdict;
import rocvet.runtime.Device;
import rocvet.text.Words;

/** Holds what check predicted, and what rocminfo lists, against what ran. */
final class Disagreements {
  private static final String CHECK = "check";

  private final Diagnosis check;
  private final ObservedGpus observed;
  private final CheckFindingsReview review;
  private final List<Disagreement> found = new ArrayList<>();

  Disagreements(Diagnosis check, ObservedGpus observed, CheckFindingsReview review) {
    this.check = check;
    this.observed = observed;
    this.review = review;
  }

  List<Disagreement> all(List<FailureClassifier.Failure> failures, Optional<Rocminfo> rocminfo) {
    // Under WSL no file shows the GPUs, so nothing was predicted.
    if (check.facts().platform().wsl() == null) {
      countAndOrder();
    }
    outcome(failures);
    rocminfo.ifPresent(
        info -> observed.byHip().or(observed::byTorch).ifPresent(count -> rocminfo(info, count)));
    return List.copyOf(found);
  }

  private void add(String with, String about, String said, String ran) {
    found.add(new Disagreement(with, about, said, ran));
  }

  private void countAndOrder() {
    List<Device> predicted =
        check.prediction().blocker() == null ? check.prediction().visible() : List.of();
    List<String> counts = new ArrayList<>();
    observed
        .byHip()
        .filter(count -> count != predicted.size())
        .ifPresent(count -> counts.add("HIP found " + count));
    observed
        .byTorch()
        .filter(count -> count != predicted.size())
        .ifPresent(count -> counts.add("torch found " + count));
    if (!counts.isEmpty()) {
      add(
          CHECK,
          "count",
          "predicted " + Words.count(predicted.size(), "visible GPU"),
          Words.and(counts));
      return;
    }
    for (SeenGpu gpu : observed.gpus()) {
      PciAddress expected =
          gpu.index() < predicted.size() ? predicted.get(gpu.index()).gpu().pci() : null;
      // The partitions of one card differ in the function alone.
      if (gpu.pci() != null
          && expected != null
          && !gpu.pci().withFunction(0).equals(expected.withFunction(0))) {
        add(
            CHECK,
            "order",
            "predicted that cuda:" + gpu.index() + " is " + expected,
            "it is " + gpu.pci());
      }
    }
  }

  private void outcome(List<FailureClassifier.Failure> failures) {
    if (check.verdict() == Verdict.OK && !failures.isEmpty()) {
      add(CHECK, "outcome", "found no error", failures.getFirst().step().headline());
    }
    for (Finding finding : review.refuted()) {
      add(
          CHECK,
          "outcome",
          "reports the error " + finding.id(),
          "the steps that it would break passed");
    }
  }

  private void rocminfo(Rocminfo info, int count) {
    Variables variables = check.facts().variables();
    // rocminfo obeys ROCR_VISIBLE_DEVICES, but not these.
    boolean masked = variables.has(Variables.HIP_VISIBLE) || variables.has(Variables.CUDA_VISIBLE);
    if (count > info.targets().size() || (count < info.targets().size() && !masked)) {
      add("rocminfo", "count", info.says(), "the run found " + Words.count(count, "GPU"));
      return;
    }
    for (SeenGpu gpu : observed.gpus()) {
      if (gpu.target() != null
          && !info.targets().contains(new TargetId(gpu.target()).processor())) {
        add("rocminfo", "target", info.says(), "cuda:" + gpu.index() + " is " + gpu.target());
      }
    }
  }
}
