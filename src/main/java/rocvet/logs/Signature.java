package rocvet.logs;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import rocvet.diagnosis.Catalog;

/**
 * An entry in logs/signatures, where format.txt explains each field.
 *
 * @param causes the most likely first
 * @param predicate what an error must say of a subject
 */
record Signature(
    String name,
    Kind kind,
    List<Lead> causes,
    Condition needs,
    String meaning,
    String source,
    List<MessagePattern> patterns,
    Optional<MessagePattern> predicate) {

  /** Whether its line reports a failure, whatever else the log holds. */
  boolean isSure() {
    return kind == Kind.ROOT || kind == Kind.ERROR;
  }

  /** Whether a program prints it, as opposed to a person who tells what happened. */
  boolean isPrinted() {
    return !name.startsWith("said-");
  }

  /** From ROOT to HINT, in the order in which they rank. */
  enum Kind {
    ROOT,
    ERROR,
    VAGUE,
    SUBJECT,
    SYMPTOM,
    WARNING,
    HINT,
    HARMLESS,
    SIGN;

    boolean isFatal() {
      return this == ROOT || this == ERROR || this == VAGUE || this == SUBJECT || this == SYMPTOM;
    }
  }

  /** A cause, where the log shows what the condition asks. */
  record Lead(Catalog cause, Condition when) {}

  /** Terms that must all hold: a sign, its absence after !, or one of several between bars. */
  record Condition(List<String> terms) {
    static Condition parse(String text) {
      return new Condition(text.isEmpty() ? List.of() : List.of(text.split("&", -1)));
    }

    boolean holds(Set<String> signs) {
      return terms.stream()
          .allMatch(
              term ->
                  term.startsWith("!")
                      ? !signs.contains(term.substring(1))
                      : Stream.of(term.split("\\|", -1)).anyMatch(signs::contains));
    }
  }
}
