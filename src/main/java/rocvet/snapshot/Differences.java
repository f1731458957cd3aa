package rocvet.snapshot;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import rocvet.host.Disk;
import rocvet.snapshot.ComparedFacts.ComparedFact;

/** What differs between two machines, leaving out what differs between any two. */
public final class Differences {
  private Differences() {}

  /** What matters most comes first. */
  public static List<Difference> between(Snapshot first, Snapshot second) {
    return from(first).apply(second);
  }

  /** Likewise for many others, with the first judged only once. */
  public static Function<Snapshot, List<Difference>> from(Snapshot first) {
    Map<String, ComparedFact> ours = ComparedFacts.of(first);
    // What one of them hides can be compared only once it is hidden in both.
    return second ->
        first.redacted() || second.redacted()
            ? compare(hidden(first), hidden(second))
            : compare(ours, ComparedFacts.of(second));
  }

  private static Map<String, ComparedFact> hidden(Snapshot snapshot) {
    return ComparedFacts.of(Redaction.ofAll(snapshot).snapshot());
  }

  private static List<Difference> compare(
      Map<String, ComparedFact> ours, Map<String, ComparedFact> theirs) {
    Map<String, ComparedFact> all = new LinkedHashMap<>(ours);
    theirs.forEach(all::putIfAbsent);
    List<Difference> differences = new ArrayList<>();
    all.forEach(
        (subject, fact) -> {
          ComparedFact one = ours.get(subject);
          ComparedFact other = theirs.get(subject);
          if (one == null || other == null || !one.compared().equals(other.compared())) {
            differences.add(
                new Difference(
                    fact.topic(),
                    subject,
                    one == null ? null : one.shown(),
                    other == null ? null : other.shown()));
          }
        });
    differences.sort(
        Comparator.comparing(Difference::topic)
            .thenComparing(each -> each.topic().isAlphabetical() ? each.subject() : ""));
    return List.copyOf(differences);
  }

  /** A short digest, which two snapshots share exactly when nothing differs between them. */
  public static String key(Snapshot snapshot) {
    StringBuilder text = new StringBuilder();
    new TreeMap<>(ComparedFacts.of(snapshot))
        .forEach(
            (subject, fact) -> {
              for (String part : List.of(subject, fact.compared())) {
                text.append(part.length()).append(':').append(part);
              }
            });
    return Disk.sha256(text.toString().getBytes(StandardCharsets.UTF_8));
  }
}
