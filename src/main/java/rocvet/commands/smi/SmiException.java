package rocvet.commands.smi;

/** A question that gets no answer, with the status that nvidia-smi exits with. */
final class SmiException extends RuntimeException {
  static final int BAD_ARGUMENT = 2;
  static final int NOT_AVAILABLE = 3;
  static final int NO_PERMISSION = 4;
  static final int NOT_FOUND = 6;
  static final int NO_DRIVER = 9;

  private final int status;
  private final boolean onStdout;

  /** For stderr, since some callers parse stdout whatever the status. */
  SmiException(int status, String message) {
    this(status, message, false);
  }

  private SmiException(int status, String message, boolean onStdout) {
    super(message);
    this.status = status;
    this.onStdout = onStdout;
  }

  /** In nvidia-smi's words and on its stream, since callers look for them to drop the field. */
  static SmiException unknownField(String name) {
    return new SmiException(
        BAD_ARGUMENT, "Field \"" + name + "\" is not a valid field to query.", true);
  }

  int status() {
    return status;
  }

  boolean isOnStdout() {
    return onStdout;
  }
}
