package rocvet.causes.workload;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.findings.Finding;
import rocvet.tables.KnownVariable;

public final class DebugVariableSet implements Cause {
  private static final Pattern NUMBER = Pattern.compile("\\s*\\+?([0-9]{1,9})");

  @Override
  public Outcome judge(CauseContext context) {
    List<Finding> findings = new ArrayList<>();
    for (KnownVariable known : KnownVariable.ALL) {
      String name = known.name();
      if (known.role() == KnownVariable.Role.DEBUG
          && level(context.variables().get(name).orElse("")) >= known.slowFrom()) {
        findings.add(
            warning(name + " is on, and slows down all work on the GPU")
                .effect("It is only for debugging, and can make your program several times slower.")
                .variable(name)
                .seen(context.setting(name))
                .fix(context.unsetVariable("Remove it when you have finished debugging.", name)));
      }
    }
    return Outcome.of(findings, "no debugging variable is on");
  }

  /** As atoi reads it: anything else counts as 0. */
  private static int level(String value) {
    Matcher match = NUMBER.matcher(value);
    return match.lookingAt() ? Integer.parseInt(match.group(1)) : 0;
  }
}
