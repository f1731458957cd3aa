package rocvet.commands.run;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rocvet.text.BadInputException;
import rocvet.text.Shell;
import rocvet.text.Words;

/**
 * What a command gets that its user's shell did not give it. Each source of changes adds to it in
 * turn, and a later change to a variable replaces an earlier one. The launcher's run.bash carries
 * it out.
 */
public final class LaunchPlan {
  /** The exit status by which the launcher knows that the output is a plan. */
  public static final int READY = 100;

  private final Map<String, String> original;
  private final Map<String, Change> changes = new LinkedHashMap<>();
  private final List<String> firstSteps = new ArrayList<>();
  private final List<String> remarks = new ArrayList<>();
  private final List<Integer> descriptors = new ArrayList<>();

  /** A null value unsets the variable. A prefix goes before the value that the user had. */
  private record Change(@Nullable String value, boolean prefix, String reason) {}

  /** For a user with these variables. */
  public LaunchPlan(Map<String, String> original) {
    this.original = original;
  }

  /** The value that the command would get now. */
  public Optional<String> value(String name) {
    Change change = changes.get(name);
    if (change == null) {
      return Optional.ofNullable(original.get(name));
    }
    String rest = change.prefix() ? original.getOrDefault(name, "") : "";
    return Optional.ofNullable(change.value())
        .map(value -> rest.isEmpty() ? value : value + ":" + rest);
  }

  /** A null value unsets the variable. */
  void set(String name, @Nullable String value, String reason) {
    changes.remove(name);
    if (!Objects.equals(original.get(name), value)) {
      changes.put(name, new Change(value, false, reason));
    }
  }

  /** Original variables that the launcher does not have. They may be secrets, so none is shown. */
  void startWith(Map<String, String> variables, String source) {
    variables.forEach((name, value) -> firstSteps.add("set:" + escaped(name + "=" + value)));
    if (!variables.isEmpty()) {
      remark("set " + Words.and(List.copyOf(variables.keySet())) + " (from " + source + ")");
    }
  }

  /** Takes back any change to the variable. */
  void leave(String name) {
    changes.remove(name);
  }

  /** Puts a folder first in a search path. The launcher joins them, so the rest keeps its bytes. */
  public void prepend(String name, Path folder, String reason) {
    if (folder.toString().contains(":")) {
      throw new BadInputException(folder + " cannot go on " + name + ", since it has a colon");
    }
    Change earlier = changes.get(name);
    String rest = earlier == null || earlier.value() == null ? "" : ":" + earlier.value();
    changes.put(
        name,
        earlier == null
            ? new Change(folder.toString(), true, reason)
            : new Change(folder + rest, earlier.prefix(), earlier.reason() + "; " + reason));
  }

  /** Tells the user something that is not a change. */
  public void remark(String text) {
    remarks.add(text);
  }

  /** Leaves one of the launcher's lock files open in the command. */
  void keep(int descriptor) {
    descriptors.add(descriptor);
  }

  /** For the user: a line for each change, then the remarks. */
  public List<String> lines() {
    List<String> lines = new ArrayList<>();
    changes.forEach(
        (name, change) -> {
          String what =
              change.value() == null
                  ? "unset " + name
                  : "set "
                      + Shell.assignment(name, change.value())
                      + (change.prefix() ? ":$" + name : "");
          lines.add(what + " (" + change.reason() + ")");
        });
    lines.addAll(remarks);
    return lines;
  }

  /** For the launcher, whose last arguments, so many of them, are the command. */
  public List<String> steps(int commandWords) {
    List<String> steps = new ArrayList<>(firstSteps);
    changes.forEach(
        (name, change) ->
            steps.add(
                change.value() == null
                    ? "unset:" + escaped(name)
                    : (change.prefix() ? "prepend:" : "set:")
                        + escaped(name + "=" + change.value())));
    descriptors.forEach(descriptor -> steps.add("keep:" + descriptor));
    steps.add("command:" + commandWords);
    return steps;
  }

  /** One word of ASCII, for printf's %b. */
  private static String escaped(String text) {
    StringBuilder word = new StringBuilder();
    for (byte unit : text.getBytes(StandardCharsets.UTF_8)) {
      if (unit > ' ' && unit < 0x7f && unit != '\\') {
        word.append((char) unit);
      } else {
        word.append("\\x").append(HexFormat.of().toHexDigits(unit));
      }
    }
    return word.toString();
  }
}
