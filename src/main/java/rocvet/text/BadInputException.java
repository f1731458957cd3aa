package rocvet.text;

/** What the user asked for cannot be done. The message is the one line that tells them why. */
public class BadInputException extends RuntimeException {
  public BadInputException(String message) {
    super(message);
  }
}
