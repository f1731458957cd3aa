package rocvet.shell.eval;

/** The answer to a question that may have none. As an exit status, true is success. */
public enum Truth {
  TRUE,
  FALSE,
  UNKNOWN;

  public static Truth of(boolean value) {
    return value ? TRUE : FALSE;
  }

  Truth not() {
    return this == UNKNOWN ? this : of(this == FALSE);
  }

  Truth and(Truth other) {
    return this == FALSE || other == FALSE ? FALSE : either(other);
  }

  Truth or(Truth other) {
    return this == TRUE || other == TRUE ? TRUE : either(other);
  }

  /** What is known where it is one of the two. */
  Truth either(Truth other) {
    return this == other ? this : UNKNOWN;
  }
}
