package rocvet.commands.scan.rules;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;

/** Collects findings: one of a kind for each line, less those that a comment silences. */
public final class Hits {
  private final List<Hit> found = new ArrayList<>();
  private final Set<String> places = new HashSet<>();

  synchronized void add(SourceFile file, int offset, Finding.Builder builder, Remedy... remedies) {
    int line = file.line(offset);
    String place = SourceFile.printable(file.path) + ":" + line;
    Finding finding = builder.seen(file.excerpt(offset), place).fix(remedies);
    if (!file.ignores(finding.id(), offset)
        && places.add(place + finding.id() + finding.summary())) {
      found.add(new Hit(finding, Path.of(file.path), line));
    }
  }

  public synchronized List<Hit> list() {
    return List.copyOf(found);
  }
}
