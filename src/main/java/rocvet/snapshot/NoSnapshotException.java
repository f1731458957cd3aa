package rocvet.snapshot;

import rocvet.text.BadInputException;

/** The input is text with no trace of a snapshot. It may still describe a machine in other ways. */
public final class NoSnapshotException extends BadInputException {
  private final String text;

  NoSnapshotException(String message, String text) {
    super(message);
    this.text = text;
  }

  public String text() {
    return text;
  }
}
