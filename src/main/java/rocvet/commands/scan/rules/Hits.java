package rocvet.commands.scan.rules;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;
import rocvet.commands.scan.syntax.Position;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;

/** Collects findings: one of a kind for each line, less those that a comment silences. */
public final class Hits {
  private final Queue<Held> held = new ConcurrentLinkedQueue<>();

  private record Held(Hit hit, BooleanSupplier stands) {}

  public void add(SourceFile file, int offset, Finding.Builder builder, Remedy... remedies) {
    addIf(file, offset, () -> true, builder, remedies);
  }

  /** Adds one that another file may yet withdraw, as by defining what is missing. */
  public void addIf(
      SourceFile file,
      int offset,
      BooleanSupplier stands,
      Finding.Builder builder,
      Remedy... remedies) {
    Position position = file.position(offset);
    String place = position.in(SourceFile.printable(file.origin.shown()));
    Finding finding = builder.seen(file.excerpt(offset), place).fix(remedies);
    if (!file.ignores(finding.id(), offset)) {
      held.add(new Held(new Hit(finding, file.origin, position), stands));
    }
  }

  /** Those that stand, once every file has been seen. */
  public List<Hit> list() {
    Map<List<Object>, Hit> byPlace = new LinkedHashMap<>();
    for (Held one : held) {
      Hit hit = one.hit();
      if (one.stands().getAsBoolean()) {
        byPlace.putIfAbsent(
            List.of(hit.path(), hit.position(), hit.finding().id(), hit.finding().summary()), hit);
      }
    }
    return List.copyOf(byPlace.values());
  }
}
