package rocvet.shell.eval;

/** A script is past one of the limits on size, nesting and work. */
public final class LimitException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public LimitException(String why) {
    super(why, null, false, false);
  }
}
