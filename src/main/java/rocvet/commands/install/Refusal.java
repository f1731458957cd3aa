package rocvet.commands.install;

import java.util.List;
import rocvet.cli.Command;
import rocvet.findings.Remedy;

/** Why an install does not go on, and what to do in its place. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int status;
  private final transient Remedy advice;

  private Refusal(int status, Remedy advice) {
    super(advice.text());
    this.status = status;
    this.advice = advice;
  }

  /** It would be wrong to go on. */
  static Refusal because(String text, String... commands) {
    return because(text, List.of(commands));
  }

  static Refusal because(String text, List<String> commands) {
    return new Refusal(Command.FAULT, Remedy.of(text, commands));
  }

  /** It could not be done. */
  static Refusal failed(String text, String... commands) {
    return new Refusal(Command.CANNOT, Remedy.of(text, commands));
  }

  int status() {
    return status;
  }

  Remedy advice() {
    return advice;
  }
}
