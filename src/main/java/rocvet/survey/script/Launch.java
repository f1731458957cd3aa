package rocvet.survey.script;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.facts.NoGpuMask;
import rocvet.facts.Variables;
import rocvet.shell.eval.Doubt;
import rocvet.shell.eval.Place;
import rocvet.shell.eval.Unknown;
import rocvet.shell.eval.Variable;
import rocvet.tables.KnownVariable;

/**
 * A command of a script, and what it would be started with.
 *
 * @param variables the shell's, those that are not exported included
 * @param folder null if it is not known
 * @param unread code before it that could not be read, and that may set what is not set here
 * @param condition a condition with no answer that it stands under; null for none
 * @param job null unless a scheduler runs it, on a node of its choice
 * @param installs whether the script installs packages before it
 */
public record Launch(
    Place place,
    Rank rank,
    String program,
    Python python,
    Map<String, Variable> variables,
    @Nullable Path folder,
    @Nullable Doubt unread,
    @Nullable Place condition,
    @Nullable Container container,
    @Nullable JobRequest job,
    boolean installs) {
  private static final Pattern LIST =
      Pattern.compile("(|PYTHON|C|\\w*(LIBRARY|INCLUDE|PREFIX|CONFIG)_)PATH|LD_PRELOAD");

  /** How sure it is that the script is there to start this. Only the best rank is judged. */
  public enum Rank {
    /** A Python program. */
    MAIN,
    /** A one-liner, or a container for who knows what. */
    MINOR,
    /** Another program, which gets variables of its own. */
    OTHER,
    /** Nothing: this is the shell as the script leaves it. */
    END
  }

  /**
   * Its interpreter, or why that is not known. With neither, it is the usual one of the shell or
   * the image.
   */
  public record Python(@Nullable Path interpreter, @Nullable Doubt doubt) {
    static final Python USUAL = new Python(null, null);

    static Python at(Path interpreter) {
      return new Python(interpreter, null);
    }

    static Python unknown(String why, Place place) {
      return new Python(null, new Doubt("which Python the script starts", why, place));
    }
  }

  /** The line that gives the command that variable, or takes it away; empty if none does. */
  public Optional<Place> placeOf(String name) {
    return Optional.ofNullable(variables.get(name)).map(Variable::place);
  }

  /** What the command gets; null for nothing. It may be partly unknown. */
  public @Nullable String value(String name) {
    Variable variable = variables.get(name);
    return variable == null ? null : variable.passedOn();
  }

  /** All that it is known to get. Of a list of folders, that is the entries that are known. */
  public Map<String, String> knownValues() {
    Map<String, String> known = new HashMap<>();
    for (String name : variables.keySet()) {
      String value = value(name);
      if (value != null && Unknown.isIn(value)) {
        String rest =
            Stream.of(value.split(":", -1))
                .filter(entry -> !Unknown.isIn(entry) && LIST.matcher(name).matches())
                .collect(Collectors.joining(":"));
        value = rest.isEmpty() ? null : rest;
      }
      if (value != null) {
        known.put(name, value);
      }
    }
    return known;
  }

  /** Whether the script gives it a value that is not known. */
  public boolean isUnknown(String name) {
    String value = value(name);
    return value != null && Unknown.isIn(value);
  }

  /** Likewise, or code that was not read may have. */
  public boolean mayBeAnything(String name) {
    return isUnknown(name) || (unread != null && !variables.containsKey(name));
  }

  /** Whether the script sets it, and forgets to export it. */
  public boolean isUnexported(String name) {
    Variable variable = variables.get(name);
    return variable != null && variable.value() != null && variable.passedOn() == null;
  }

  /** Whether a visibility variable keeps it from every GPU on purpose. */
  public boolean wantsNoGpu() {
    return NoGpuMask.NAMES.stream()
        .filter(name -> value(name) != null)
        .anyMatch(
            name ->
                NoGpuMask.is(
                    Variables.of(Map.of(name, Objects.requireNonNull(value(name)))), name));
  }

  /**
   * The command in its container, once the image has been read and found to set those variables.
   * What names files stays unknown, since folders that are mounted can hold anything.
   */
  public Launch inImage(Set<String> setByImage) {
    Container inside = Objects.requireNonNull(container);
    Map<String, Variable> left = new HashMap<>(variables);
    left.keySet().removeIf(name -> inside.inherited().contains(name) && setByImage.contains(name));
    left.replaceAll(
        (name, variable) ->
            variable.passedOn() != null
                    && KnownVariable.named(name).filter(known -> known.role().isPath()).isPresent()
                ? Variable.exported(Unknown.TEXT, variable.place())
                : variable);
    for (String name : List.of("LD_LIBRARY_PATH", "LD_PRELOAD", "PYTHONPATH")) {
      left.put(name, Variable.exported(Unknown.TEXT, null));
    }
    Doubt other = unread == null || unread.place().equals(inside.place()) ? null : unread;
    return new Launch(
        place, rank, program, python, left, folder, other, condition, container, job, installs);
  }

  Launch with(Python other) {
    return new Launch(
        place, rank, program, other, variables, folder, unread, condition, container, job,
        installs);
  }
}
