package rocvet.shell.eval;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A shell variable.
 *
 * @param value null if it is unset; where all of it is unknown, it may be unset too
 * @param place the line that last set or unset it; null if it is inherited
 * @param elements null unless it is an array, or with an unknown value may be one
 */
public record Variable(
    @Nullable String value,
    Truth exported,
    @Nullable Place place,
    @Nullable List<String> elements) {
  static final Variable UNSET = new Variable(null, Truth.FALSE, null, null);
  static final Variable UNKNOWN = new Variable(Unknown.TEXT, Truth.UNKNOWN, null, null);

  public static Variable exported(@Nullable String value, @Nullable Place place) {
    return new Variable(value, Truth.TRUE, place, null);
  }

  /** What a program that is started gets; null for nothing. No array is passed on. */
  public @Nullable String passedOn() {
    if (value == null || exported == Truth.FALSE || (elements != null && !Unknown.isIn(value))) {
      return null;
    }
    return exported == Truth.TRUE && elements == null ? value : Unknown.TEXT;
  }

  /** What is known where it is one of the two. */
  Variable either(Variable other) {
    if (equals(other)) {
      return this;
    }
    Place line = place == null ? other.place : place;
    if (elements != null || other.elements != null) {
      boolean arrays = elements != null && other.elements != null;
      return new Variable(
          Unknown.TEXT,
          exported.either(other.exported),
          line,
          arrays ? commonElements(other) : List.of(Unknown.WORDS));
    }
    String text =
        value == null || other.value == null
            ? Objects.equals(value, other.value) ? null : Unknown.TEXT
            : Unknown.either(value, other.value);
    return new Variable(text, exported.either(other.exported), line, null);
  }

  private List<String> commonElements(Variable other) {
    return State.either(Objects.requireNonNull(elements), Objects.requireNonNull(other.elements));
  }
}
