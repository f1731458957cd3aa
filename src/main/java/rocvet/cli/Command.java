package rocvet.cli;

import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;

/** One of rocvet's commands. */
public interface Command {
  int OK = 0;
  int FAULT = 1;
  int CANNOT = 2;

  String name();

  /** One line, for the list of commands. */
  String summary();

  /** Adds its options and parameters. */
  void declare(CommandSpec spec);

  /** Does the job, and returns the exit status. */
  int run(ParseResult arguments, Terminal terminal);

  /** The exit status for a command line that cannot be used, or a failure of rocvet's own. */
  default int failureStatus() {
    return CANNOT;
  }
}
