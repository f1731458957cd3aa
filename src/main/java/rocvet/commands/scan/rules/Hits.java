package rocvet.commands.scan.rules;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import rocvet.commands.scan.syntax.Position;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;

/** Collects findings: one of a kind for each line, less those that a comment silences. */
public final class Hits {
  private final List<Hit> found = new ArrayList<>();
  private final Set<List<Object>> places = new HashSet<>();

  /** Findings that another file may yet withdraw, as by defining what is missing. */
  public static final class Deferred {
    private final Map<Hit, BooleanSupplier> held = new LinkedHashMap<>();

    public synchronized void add(
        SourceFile file,
        int offset,
        BooleanSupplier stands,
        Finding.Builder builder,
        Remedy remedy) {
      hit(file, offset, builder, remedy).ifPresent(hit -> held.put(hit, stands));
    }

    public synchronized void moveTo(Hits hits) {
      held.entrySet().stream()
          .filter(e -> e.getValue().getAsBoolean())
          .forEach(e -> hits.add(e.getKey()));
      held.clear();
    }
  }

  public void add(SourceFile file, int offset, Finding.Builder builder, Remedy... remedies) {
    hit(file, offset, builder, remedies).ifPresent(this::add);
  }

  private synchronized void add(Hit hit) {
    if (places.add(
        List.of(hit.path(), hit.position(), hit.finding().id(), hit.finding().summary()))) {
      found.add(hit);
    }
  }

  private static Optional<Hit> hit(
      SourceFile file, int offset, Finding.Builder builder, Remedy... remedies) {
    Position position = file.position(offset);
    String place = position.in(SourceFile.printable(file.origin.shown()));
    Finding finding = builder.seen(file.excerpt(offset), place).fix(remedies);
    return file.ignores(finding.id(), offset)
        ? Optional.empty()
        : Optional.of(new Hit(finding, file.origin, position));
  }

  public synchronized List<Hit> list() {
    return List.copyOf(found);
  }
}
