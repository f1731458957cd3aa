package rocvet.commands.scan.rules;

import rocvet.commands.scan.syntax.Origin;
import rocvet.commands.scan.syntax.Position;
import rocvet.findings.Finding;

/** A finding at a place in the source. */
public record Hit(Finding finding, Origin origin, Position position) {
  /** From the project's folder. */
  public String path() {
    return origin.path();
  }

  /** As the user is told. */
  public String file() {
    return origin.shown();
  }

  public int line() {
    return position.line();
  }

  public String place() {
    return position.in(file());
  }
}
