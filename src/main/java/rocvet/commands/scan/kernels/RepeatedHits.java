package rocvet.commands.scan.kernels;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import rocvet.commands.scan.rules.Hit;
import rocvet.diagnosis.Catalog;
import rocvet.findings.Finding;
import rocvet.text.Words;

/** Folds many hits that call for one decision into the first, with the others as its evidence. */
public final class RepeatedHits {
  private static final int MOST_LISTED = 3;

  private RepeatedHits() {}

  /**
   * One hit of a kind for each line, and for a library's headers one for each file. Kernels that
   * are built on CUTLASS have to be rewritten, so their details are left out.
   */
  public static List<Hit> distinct(List<Hit> sorted) {
    Set<Object> seen = new HashSet<>();
    List<Hit> hits =
        sorted.stream()
            .filter(
                hit ->
                    seen.add(
                        List.of(
                            hit.path(),
                            isHeader(hit) ? "" : hit.position(),
                            hit.finding().summary())))
            .toList();
    List<Hit> cutlass =
        hits.stream()
            .filter(hit -> hit.finding().summary().endsWith(" CUTLASS") && isHeader(hit))
            .toList();
    Set<String> rewritten =
        cutlass.size() > MOST_LISTED
            ? cutlass.stream().map(Hit::file).collect(Collectors.toSet())
            : Set.of();
    return hits.stream()
        .filter(hit -> !isKernel(hit) || !rewritten.contains(hit.file()) || cutlass.contains(hit))
        .toList();
  }

  /** Keeps the order. */
  public static List<Hit> merge(List<Hit> hits) {
    Map<Object, List<Hit>> groups = hits.stream().collect(Collectors.groupingBy(RepeatedHits::key));
    List<Hit> merged = new ArrayList<>();
    for (Hit hit : hits) {
      List<Hit> same = groups.getOrDefault(key(hit), List.of());
      if (same.size() <= MOST_LISTED) {
        merged.add(hit);
      } else if (same.getFirst().equals(hit)) {
        merged.add(fold(same));
      }
    }
    return merged;
  }

  private static Object key(Hit hit) {
    if (isHeader(hit)) {
      return List.of(hit.finding().summary(), hit.finding().severity());
    }
    return isKernel(hit) || Catalog.NVCC_ONLY_FLAG.is(hit.finding())
        ? List.of(hit.file(), hit.finding().summary(), hit.finding().severity())
        : hit;
  }

  private static Hit fold(List<Hit> same) {
    Hit first = same.getFirst();
    Finding finding = first.finding();
    String count = Words.count(same.size(), isHeader(first) ? "file" : "place");
    Finding all =
        Finding.of(finding.id(), finding.severity(), finding.summary() + " (" + count + ")")
            .effect(finding.effect())
            .seen(same.stream().flatMap(hit -> hit.finding().evidence().stream()).toList())
            .fix(finding.remedies());
    return new Hit(all, first.origin(), first.position());
  }

  private static boolean isKernel(Hit hit) {
    return KernelHitFilter.CAUSES.contains(Catalog.of(hit.finding()));
  }

  private static boolean isHeader(Hit hit) {
    return Catalog.NVIDIA_ONLY_HEADER.is(hit.finding());
  }
}
