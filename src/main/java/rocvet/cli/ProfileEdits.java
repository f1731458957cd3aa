package rocvet.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rocvet.facts.Facts;
import rocvet.facts.Variables;
import rocvet.findings.Action;
import rocvet.findings.Remedy;
import rocvet.host.Host;
import rocvet.output.FindingsText;
import rocvet.output.Screen;
import rocvet.text.Shell;

/** Writes the commands that make a change to a variable last. rocvet never runs them. */
public final class ProfileEdits {
  private static final Pattern SOLE =
      Pattern.compile("(\\s*)export \\w+=(?:\"[^\"]*+\"|'[^']*+'|[^\\s;&|\"'\\\\])*+\\s*(?:#.*)?");

  private ProfileEdits() {}

  /** The text of findings about this machine, with those commands. */
  public static FindingsText text(Host host, Screen screen, Facts facts) {
    return add(new FindingsText(screen, facts), host, facts);
  }

  public static FindingsText add(FindingsText text, Host host, Facts facts) {
    // An image's lines are in its own files.
    return facts.origin().image() != null
        ? text
        : text.withProfileEdits(remedy -> of(host, facts.variables(), remedy));
  }

  /**
   * Only for a line of a sh script that does nothing else; for others, the remedy names the line.
   */
  private static List<String> of(Host host, Variables variables, Remedy remedy) {
    List<String> commands = new ArrayList<>();
    for (Action action : remedy.actions()) {
      String name =
          switch (action) {
            case Action.SetVariable set -> set.name();
            case Action.UnsetVariable unset -> unset.name();
            default -> "";
          };
      for (Variables.Assignment origin : variables.origins(name)) {
        edit(host, origin, action).ifPresent(commands::add);
      }
    }
    return commands;
  }

  private static Optional<String> edit(Host host, Variables.Assignment origin, Action action) {
    String line;
    try {
      line =
          Stream.of(host.text(origin.file()).split("\n", -1))
              .skip(origin.line() - 1L)
              .findFirst()
              .orElse("");
    } catch (IOException e) {
      return Optional.empty();
    }
    Matcher sole = SOLE.matcher(line);
    if (!sole.matches() || origin.value().contains("$")) {
      return Optional.empty();
    }
    // Unsetting in place keeps the line numbers, and leaves no "if" with an empty body.
    String replacement = (sole.group(1) + action.command()).replaceAll("[\\\\&|]", "\\\\$0");
    return Optional.of(
        (host.isWritable(origin.file()) ? "" : "sudo ")
            + "sed -i.bak --follow-symlinks "
            + Shell.quote(origin.line() + "s|.*|" + replacement + "|")
            + " "
            + Shell.quote(origin.file()));
  }
}
