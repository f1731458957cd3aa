package rocvet.commands.scan;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import rocvet.commands.scan.kernels.RepeatedHits;
import rocvet.commands.scan.rules.Hit;
import rocvet.commands.scan.tree.Coverage;
import rocvet.commands.scan.tree.ProjectRoot;
import rocvet.commands.scan.tree.Selection;
import rocvet.commands.scan.tree.SourceTree;
import rocvet.facts.Gap;
import rocvet.findings.Finding;
import rocvet.findings.Verdict;
import rocvet.host.Host;

/**
 * What a scan found.
 *
 * @param places a hit for each place, sorted by file, line and id
 * @param inBaseline how many more places a baseline had
 * @param filesRead how many source files were read
 * @param gaps what could not be read; decisive for a named path that cannot be opened
 */
public record ScanResult(
    List<Hit> places, int inBaseline, int filesRead, List<Coverage.Unread> unread, List<Gap> gaps) {

  /** Scans each named path as a part of its project. It only reads. */
  public static ScanResult of(Host host, Selection selection) {
    Map<ProjectRoot, List<Path>> projects = new LinkedHashMap<>();
    List<Path> folders = selection.paths().stream().filter(host::isDirectory).toList();
    for (Path path : selection.paths()) {
      // What lies in another named folder goes with that one, so that it is read once.
      Path outermost = folders.stream().filter(path::startsWith).sorted().findFirst().orElse(path);
      projects.computeIfAbsent(ProjectRoot.of(host, outermost), _ -> new ArrayList<>()).add(path);
    }
    Coverage coverage = new Coverage();
    List<Hit> hits = new ArrayList<>();
    projects.forEach(
        (project, paths) -> {
          SourceTree tree = new SourceTree(host, project, paths, selection, coverage);
          hits.addAll(new SourceScanner(tree, coverage).run());
        });
    hits.sort(SourceScanner.ORDER);
    return new ScanResult(hits, 0, coverage.filesRead(), coverage.unread(), coverage.gaps());
  }

  /** The places, with those that call for one decision folded into one. */
  public List<Hit> hits() {
    return RepeatedHits.merge(places);
  }

  public List<Finding> findings() {
    return hits().stream().map(Hit::finding).toList();
  }

  public Verdict verdict() {
    if (places.stream().anyMatch(hit -> hit.finding().isError())) {
      return Verdict.BROKEN;
    }
    return gaps.stream().anyMatch(Gap::decisive) ? Verdict.UNKNOWN : Verdict.OK;
  }

  ScanResult without(Predicate<Finding> silenced) {
    List<Hit> kept = places.stream().filter(hit -> !silenced.test(hit.finding())).toList();
    return new ScanResult(kept, inBaseline, filesRead, unread, gaps);
  }

  /** With only those places, since a baseline has the others. */
  ScanResult since(List<Hit> fresh) {
    return new ScanResult(fresh, places.size() - fresh.size(), filesRead, unread, gaps);
  }

  ScanResult with(Gap gap) {
    List<Gap> all = Stream.concat(Stream.of(gap), gaps.stream()).toList();
    return new ScanResult(places, inBaseline, filesRead, unread, all);
  }
}
