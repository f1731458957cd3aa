package rocvet.snapshot;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.diagnosis.Scope;
import rocvet.host.Disk;
import rocvet.snapshot.ComparedFacts.ComparedFact;

/** What differs between two machines, leaving out what differs between any two. */
public final class Differences {
  private final Snapshot first;
  private final Map<String, ComparedFact> plain;
  private @Nullable Map<String, ComparedFact> hidden;

  /** From this one to many others, with it judged only once. Any thread may then use it. */
  public Differences(Snapshot first) {
    this.first = first;
    plain = ComparedFacts.of(first, diagnose(first));
  }

  /** What matters most comes first. */
  public static List<Difference> between(Snapshot first, Snapshot second) {
    return new Differences(first).to(second, () -> diagnose(second));
  }

  /** The diagnosis that is compared. */
  public static Diagnosis diagnose(Snapshot snapshot) {
    return snapshot.diagnose(IgnoredCauses.NOTHING, Scope.MACHINE);
  }

  /** The supplier gives the second's {@link #diagnose}, which the caller may have at hand. */
  public List<Difference> to(Snapshot second, Supplier<Diagnosis> diagnosis) {
    // What one of them hides can be compared only once it is hidden in both.
    return first.redacted() || second.redacted()
        ? compare(hiddenFirst(), hide(second))
        : compare(plain, ComparedFacts.of(second, diagnosis.get()));
  }

  private synchronized Map<String, ComparedFact> hiddenFirst() {
    if (hidden == null) {
      hidden = hide(first);
    }
    return hidden;
  }

  private static Map<String, ComparedFact> hide(Snapshot snapshot) {
    Snapshot redacted = Redaction.ofAll(snapshot).snapshot();
    return ComparedFacts.of(redacted, diagnose(redacted));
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
    return key(snapshot, diagnose(snapshot));
  }

  /** Likewise, where its {@link #diagnose} is at hand. */
  public static String key(Snapshot snapshot, Diagnosis diagnosis) {
    StringBuilder text = new StringBuilder();
    new TreeMap<>(ComparedFacts.of(snapshot, diagnosis))
        .forEach(
            (subject, fact) -> {
              for (String part : List.of(subject, fact.compared())) {
                text.append(part.length()).append(':').append(part);
              }
            });
    return Disk.sha256(text.toString().getBytes(StandardCharsets.UTF_8));
  }
}
