package rocvet.commands.scan;

import java.util.List;
import rocvet.commands.scan.rules.Hit;
import rocvet.facts.Gap;
import rocvet.findings.Finding;
import rocvet.findings.Verdict;

/**
 * What a scan found.
 *
 * @param hits sorted by file, line and id
 * @param filesRead how many source files were read
 * @param notebooks how many Jupyter notebooks were not read
 * @param gaps what could not be read; decisive if that is the folder or file that was asked for
 */
public record ScanResult(List<Hit> hits, int filesRead, int notebooks, List<Gap> gaps) {

  public List<Finding> findings() {
    return hits.stream().map(Hit::finding).toList();
  }

  public Verdict verdict() {
    return findings().stream().anyMatch(Finding::isError) ? Verdict.BROKEN : Verdict.OK;
  }
}
