package rocvet.text;

/** A path whose bytes are not UTF-8. The JVM has replaced those, so it cannot open the path. */
public final class NotUtf8Exception extends BadInputException {
  /** The subject says where the path is from, and what it is. */
  public NotUtf8Exception(String subject) {
    super(
        subject
            + ": this path is not valid UTF-8, the only encoding that rocvet reads; rename it, or"
            + " use a link to it that has a plain name");
  }

  /** Whether the text has the character that stands for a byte that could not be decoded. */
  public static boolean affects(Object text) {
    return text.toString().indexOf('\uFFFD') >= 0;
  }
}
