package rocvet.commands.scan.rules;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;
import rocvet.commands.scan.syntax.Position;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.findings.Evidence;
import rocvet.findings.Finding;

/** Collects findings, less those that a comment silences. */
public final class Hits {
  private final Queue<Held> held = new ConcurrentLinkedQueue<>();

  private record Held(Hit hit, BooleanSupplier stands) {}

  public void add(SourceFile file, int offset, Message message) {
    addIf(file, offset, () -> true, message);
  }

  /** Adds one that another file may yet withdraw, as by defining what is missing. */
  public void addIf(SourceFile file, int offset, BooleanSupplier stands, Message message) {
    Position position = file.position(offset);
    String place = position.in(SourceFile.printable(file.origin.shown()));
    Finding finding = message.finding(file.language, new Evidence(file.excerpt(offset), place));
    if (!file.ignores(finding.id(), offset)) {
      held.add(new Held(new Hit(finding, file.origin, position), stands));
    }
  }

  /** Those that stand, once every file has been seen. */
  public List<Hit> list() {
    return held.stream().filter(one -> one.stands().getAsBoolean()).map(Held::hit).toList();
  }
}
