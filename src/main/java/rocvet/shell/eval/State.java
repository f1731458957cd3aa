package rocvet.shell.eval;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rocvet.shell.Node;
import rocvet.shell.Word;

/** What is known of one shell at one moment, over all the ways that it can have come there. */
public final class State {
  private static final int LONGEST_VALUE = 1 << 16;
  private static final Node EITHER_WAY =
      new Node.Calculation(new Word(List.of(new Word.Opaque()), "", 0));

  /** Even code that cannot be read is taken to leave these. */
  private static final Set<String> STEADY =
      Set.of(
          "HOME",
          "USER",
          "PWD",
          "PATH",
          "VIRTUAL_ENV",
          "CONDA_PREFIX",
          "CONDA_EXE",
          "MAMBA_ROOT_PREFIX",
          "MODULEPATH");

  private final Map<String, Variable> variables = new HashMap<>();
  final Map<String, Function> functions = new HashMap<>();
  List<String> arguments = List.of(Unknown.WORDS);
  String folder = Unknown.TEXT;
  Truth status = Truth.TRUE;
  Truth exportsAll = Truth.FALSE;

  /** What has been printed; null unless a command substitution takes it. */
  @Nullable String output;

  @Nullable Fork fork;

  /** Whether no way leads here, as after {@code exit}. */
  boolean ended;

  private @Nullable Doubt unread;

  /** The outermost condition with no answer that leads here, and the shell as it was before. */
  public record Fork(Place place, State before) {}

  /** A function, and the file that defines it. Two are the same only as one object. */
  static final class Function {
    final Node body;
    final Path file;

    Function(Node body, Path file) {
      this.body = body;
      this.file = file;
    }
  }

  static State nowhere() {
    State state = new State();
    state.ended = true;
    return state;
  }

  public Map<String, Variable> variables() {
    return Collections.unmodifiableMap(variables);
  }

  public String folder() {
    return folder;
  }

  public @Nullable Fork fork() {
    return fork;
  }

  /** The first code that could not be read, and that may have set what is not set here. */
  public @Nullable Doubt unread() {
    return unread;
  }

  public boolean isCaptured() {
    return output != null;
  }

  public Variable get(String name) {
    return variables.getOrDefault(name, unread == null ? Variable.UNSET : Variable.UNKNOWN);
  }

  /** Empty if it is unset. */
  public String value(String name) {
    return Objects.requireNonNullElse(get(name).value(), "");
  }

  public void put(String name, Variable variable) {
    String value = variable.value();
    variables.put(
        name,
        value != null && value.length() > LONGEST_VALUE
            ? new Variable(Unknown.TEXT, variable.exported(), variable.place(), null)
            : variable);
  }

  /** As {@code name=value} does. */
  public void assign(String name, String value, Place place) {
    Truth exported = get(name).exported().or(exportsAll);
    put(
        name,
        get(name).elements() == null
            ? new Variable(value, exported, place, null)
            : new Variable(Unknown.TEXT, exported, place, List.of(Unknown.WORDS)));
  }

  public void export(String name, String value, Place place) {
    put(name, Variable.exported(value, place));
  }

  public void unset(String name, Place place) {
    put(name, new Variable(null, Truth.FALSE, place, null));
  }

  /** Puts an entry in front of a list such as PATH. */
  public void prepend(String name, String entry, Place place) {
    String rest = value(name);
    export(name, rest.isEmpty() ? entry : entry + ":" + rest, place);
  }

  public void moveTo(String other) {
    folder = other;
    put("PWD", Variable.exported(other, null));
  }

  public void print(String text) {
    if (output != null) {
      output = output.length() + text.length() > LONGEST_VALUE ? Unknown.TEXT : output + text;
    }
  }

  /** Starts afresh, as {@code env -i} and a container do. */
  public void clearVariables() {
    variables.clear();
    unread = null;
  }

  /** For code that sets up software: it adds to the search paths, and keeps what was set. */
  public void skipSetUp(Doubt doubt) {
    unread = unread == null ? doubt : unread;
    for (String name : List.of("LD_LIBRARY_PATH", "PYTHONPATH")) {
      variables.computeIfPresent(
          name,
          (_, old) ->
              Variable.exported(
                  Unknown.TEXT + (old.value() == null ? "" : ":" + old.value()), old.place()));
    }
  }

  /** For code of which nothing is known. */
  public void skipAnything(Doubt doubt) {
    unread = unread == null ? doubt : unread;
    // What the script has exported may well last, so its line stays known.
    variables
        .entrySet()
        .removeIf(
            each ->
                !STEADY.contains(each.getKey())
                    && (each.getValue().place() == null || each.getValue().passedOn() == null));
    variables.replaceAll(
        (name, old) ->
            STEADY.contains(name)
                ? old
                : new Variable(Unknown.TEXT, Truth.UNKNOWN, old.place(), null));
    prepend("PATH", Unknown.TEXT, doubt.place());
  }

  int size() {
    return variables.size() + functions.size() + arguments.size();
  }

  State copy() {
    State copy = new State();
    copy.variables.putAll(variables);
    copy.functions.putAll(functions);
    copy.arguments = arguments;
    copy.folder = folder;
    copy.status = status;
    copy.exportsAll = exportsAll;
    copy.output = output;
    copy.fork = fork;
    copy.ended = ended;
    copy.unread = unread;
    return copy;
  }

  /** Becomes what a new shell that this one starts has. */
  void keepExported() {
    functions.clear();
    exportsAll = Truth.FALSE;
    variables.replaceAll((_, old) -> old.passedOn() == null ? Variable.UNSET : old);
  }

  /** What is known where it is one of the two. It changes and may return either of them. */
  State either(State other, Budget budget) {
    if (ended || other.ended) {
      return ended ? other : this;
    }
    Set<String> names = new HashSet<>(variables.keySet());
    names.addAll(other.variables.keySet());
    budget.spend(names.size() + (long) functions.size() + other.functions.size());
    for (String name : names) {
      Variable mine = get(name);
      Variable theirs = other.get(name);
      if (!mine.equals(theirs)) {
        budget.characters(String.valueOf(mine.value()).length());
        variables.put(name, mine.either(theirs));
      }
    }
    functions.replaceAll((name, mine) -> either(mine, other.functions.get(name)));
    other.functions.forEach(
        (name, theirs) -> functions.computeIfAbsent(name, _ -> either(theirs, null)));
    arguments = either(arguments, other.arguments);
    folder = Unknown.either(folder, other.folder);
    status = status.either(other.status);
    exportsAll = exportsAll.either(other.exportsAll);
    output = output == null || other.output == null ? null : Unknown.either(output, other.output);
    unread = unread == null ? other.unread : unread;
    return this;
  }

  static List<String> either(List<String> one, List<String> other) {
    if (one.equals(other)) {
      return one;
    }
    List<String> common = new ArrayList<>();
    for (int i = 0; i < Math.min(one.size(), other.size()); i++) {
      if (!one.get(i).equals(other.get(i)) || Unknown.mayBeSeveral(one.get(i))) {
        break;
      }
      common.add(one.get(i));
    }
    common.add(Unknown.WORDS);
    return common;
  }

  private static Function either(Function one, @Nullable Function other) {
    if (one.equals(other)) {
      return one;
    }
    Node otherwise = other == null ? EITHER_WAY : other.body;
    return new Function(new Node.If(EITHER_WAY, one.body, otherwise, 1), one.file);
  }

  /** Whether another turn of a loop would start as the last did. */
  boolean isLike(State other) {
    return variables.equals(other.variables)
        && arguments.equals(other.arguments)
        && folder.equals(other.folder)
        && Objects.equals(output, other.output)
        && Objects.equals(unread, other.unread);
  }
}
