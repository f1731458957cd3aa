package rocvet.cli;

/** One of rocvet's commands. */
public abstract class Command {
  public static final int OK = 0;
  public static final int FAULT = 1;
  public static final int CANNOT = 2;

  private final String name;
  private final String summary;

  /** The summary is one line, for the list of commands. */
  protected Command(String name, String summary) {
    this.name = name;
    this.summary = summary;
  }

  public String name() {
    return name;
  }

  public String summary() {
    return summary;
  }

  /** Adds its options and parameters. */
  public abstract void declare(Options options);

  /** Does the job, and returns the exit status. */
  public abstract int run(Invocation call);

  /** The exit status for a command line that cannot be used, or a failure of rocvet's own. */
  public int failureStatus() {
    return CANNOT;
  }
}
