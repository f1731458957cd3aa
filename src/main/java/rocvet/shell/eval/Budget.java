package rocvet.shell.eval;

/** Bounds the work, and with it the memory, that one script may take. */
public final class Budget {
  private static final int MOST_STEPS = 50_000;

  /** A command costs as much as copying that many variables. */
  private static final int STEP = 40;

  private static final int CHARACTERS_PER_VARIABLE = 8;

  private long left = (long) MOST_STEPS * STEP;

  void step() {
    spend(STEP);
  }

  public void characters(long count) {
    spend(1 + count / CHARACTERS_PER_VARIABLE);
  }

  public void spend(long variables) {
    left -= variables;
    if (left < 0) {
      throw new LimitException("following it takes more than 50,000 steps, which is the limit");
    }
  }
}
