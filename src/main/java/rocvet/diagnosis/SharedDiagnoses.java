package rocvet.diagnosis;

import java.lang.ref.SoftReference;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.facts.Facts;
import rocvet.facts.Hardware;

/**
 * Diagnoses many machines, with nothing ignored and in {@link Scope#MACHINE}. Those that differ
 * only in their GPUs' ids and readings share the work of all causes but health's, which alone read
 * these. Any thread may use it.
 */
public final class SharedDiagnoses {
  static final int MOST_KINDS = 128;

  /** Soft, so that a few huge snapshots cannot fill the heap. */
  private SoftReference<Map<Facts, Diagnosis>> memory = new SoftReference<>(new HashMap<>());

  public Diagnosis of(Facts facts) {
    Diagnosis common = common(steady(facts));
    CauseContext context = CauseContext.of(facts);
    Map<Catalog, Outcome> outcomes = new EnumMap<>(common.outcomes());
    outcomes.replaceAll(
        (cause, outcome) ->
            cause.has(Trait.HEALTH)
                ? Outcome.judged(cause.rule().orElseThrow(), context)
                : outcome);
    Scope scope = Scope.MACHINE.on(facts);
    return Diagnosis.findingsOf(outcomes).equals(Diagnosis.findingsOf(common.outcomes()))
        ? Diagnosis.showing(common.findings(), context, outcomes, scope)
        : Diagnosis.of(context, outcomes, IgnoredCauses.NOTHING, scope);
  }

  /** How many kinds of machine are remembered. */
  synchronized int size() {
    return known().size();
  }

  /** The key is the very value that is diagnosed, so nothing of one machine reaches another. */
  private Diagnosis common(Facts steady) {
    Diagnosis diagnosis = recall(steady);
    if (diagnosis == null) {
      diagnosis = Diagnosis.of(steady, IgnoredCauses.NOTHING, Scope.MACHINE);
      remember(diagnosis);
    }
    return diagnosis;
  }

  private synchronized @Nullable Diagnosis recall(Facts steady) {
    return known().get(steady);
  }

  private synchronized void remember(Diagnosis diagnosis) {
    Map<Facts, Diagnosis> known = known();
    if (known.size() == MOST_KINDS) {
      known.clear();
    }
    known.put(diagnosis.facts(), diagnosis);
  }

  private Map<Facts, Diagnosis> known() {
    Map<Facts, Diagnosis> known = memory.get();
    if (known == null) {
      known = new HashMap<>();
      memory = new SoftReference<>(known);
    }
    return known;
  }

  /** The ids stay wherever a variable could choose a GPU by one, even a misspelled variable. */
  private static Facts steady(Facts facts) {
    Hardware hardware = facts.hardware().withoutReadings();
    boolean byId =
        facts.variables().values().values().stream()
            .anyMatch(value -> value.toUpperCase(Locale.ROOT).contains("GPU-"));
    return facts.with(byId ? hardware : hardware.withoutIds());
  }
}
