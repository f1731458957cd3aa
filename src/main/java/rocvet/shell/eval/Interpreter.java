package rocvet.shell.eval;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rocvet.shell.Node;
import rocvet.shell.Parser;
import rocvet.shell.Token;
import rocvet.shell.Tokenizer;
import rocvet.shell.Word;

/** Follows a script command by command, as bash would run it with arguments that are not known. */
public final class Interpreter {
  /** Of nodes, of which a command in a function or a branch takes several. */
  private static final int DEEPEST = 6 * Tokenizer.DEEPEST;

  private static final Pattern SET_BY_BASH =
      Pattern.compile(
          "[$!_]|BASH.*|S?RANDOM|SECONDS|EPOCH.*|LINENO|E?UID|PPID|GROUPS|HOST(NAME|TYPE)|MACHTYPE"
              + "|FUNCNAME|PIPESTATUS|OPT(ARG|IND)|REPLY|MAPFILE|SHLVL|SHELLOPTS|IFS");

  private final FileView files;
  private final Budget budget;
  private final Programs programs;
  private final Expander expander = new Expander(this);
  private final Assignments assignments = new Assignments(this);
  private final Flow flow = new Flow(this);
  private State state = new State();
  private Path file = Path.of("/");
  private String zero = Unknown.TEXT;
  private int depth;

  /** What the running command of a pipeline is given. */
  private String input = Unknown.TEXT;

  /** The status of the last command substitution. */
  private Truth captured = Truth.TRUE;

  /** What the running function's local variables hide; null outside a function. */
  private @Nullable Map<String, Hidden> hidden;

  /** A variable that {@code local} hides, and the open condition under which it did so. */
  private record Hidden(Variable variable, State.@Nullable Fork fork) {}

  /** Starts with the variables and the folder of the files' host. */
  public Interpreter(FileView files, Budget budget, Programs programs) {
    this.files = files;
    this.budget = budget;
    this.programs = programs;
    files
        .host()
        .variables()
        .forEach((name, value) -> state.put(name, Variable.exported(value, null)));
    state.moveTo(files.host().workingDirectory().toString());
  }

  public State state() {
    return state;
  }

  public FileView files() {
    return files;
  }

  public Budget budget() {
    return budget;
  }

  /**
   * Follows the main script, whose {@code $0} is that name.
   *
   * @return the line at which it is sure to fail and exit; null if there is none
   */
  public @Nullable Place follow(Path script, String name, Node commands) {
    file = script;
    zero = name;
    run(commands);
    Place exit = flow.finish();
    return state.status == Truth.FALSE ? exit : null;
  }

  /** Follows a new shell that the script starts, on a file or, with -c, on a text. */
  public Truth shell(Call call, @Nullable Path script, String text, List<String> arguments) {
    return shell(call, script, script == null ? Unknown.TEXT : script.toString(), text, arguments);
  }

  /** Likewise, with that name as its {@code $0}. */
  public Truth shell(
      Call call, @Nullable Path script, String name, String text, List<String> arguments) {
    String outerZero = zero;
    Map<String, Hidden> outerHidden = hidden;
    hidden = null;
    zero = name;
    Truth status =
        subshell(
            () -> {
              state.keepExported();
              state.arguments = arguments;
              within(script == null ? file : script, parse(text, script == null ? call : null));
              return state.status;
            });
    zero = outerZero;
    hidden = outerHidden;
    return status;
  }

  /** Follows something whose changes to variables and the folder end with it. */
  public Truth subshell(Supplier<Truth> body) {
    State end = flow.apart(() -> deeper(() -> finishWith(body.get())));
    state.output = end.ended && state.output != null ? Unknown.TEXT : end.output;
    return end.ended ? Truth.UNKNOWN : end.status;
  }

  /** Follows something that runs later, so that neither its output nor its status comes back. */
  public void later(Runnable body) {
    flow.apart(
        () -> {
          state.output = null;
          deeper(body);
        });
  }

  /** Follows a program, which no function or built-in command stands in for. */
  public Truth start(Call call) {
    budget.step();
    Truth[] status = {Truth.UNKNOWN};
    deeper(() -> status[0] = programs.run(call));
    return status[0];
  }

  /** Does what {@code source} does, for a program that is a function and so can. */
  public void source(Call call, Path other) {
    Inclusion.source(call.with(List.of("source", other.toString())));
  }

  Place place(int line) {
    return new Place(file, line);
  }

  Expander expander() {
    return expander;
  }

  Assignments assignments() {
    return assignments;
  }

  Flow flow() {
    return flow;
  }

  Programs programs() {
    return programs;
  }

  void become(State other) {
    state = other;
  }

  State copy() {
    budget.spend(state.size());
    return state.copy();
  }

  void deeper(Runnable body) {
    if (++depth > DEEPEST) {
      throw new LimitException(
          "its functions, sourced files and branches nest more than "
              + Tokenizer.DEEPEST
              + " deep, which is the limit");
    }
    body.run();
    depth--;
  }

  void run(Node node) {
    if (!state.ended) {
      deeper(() -> execute(node));
    }
  }

  private void execute(Node node) {
    budget.spend(4);
    switch (node) {
      case Node.Simple simple -> simple(simple);
      case Node.Sequence(List<Node> commands) -> {
        state.status = commands.isEmpty() ? Truth.TRUE : state.status;
        commands.forEach(this::run);
      }
      case Node.Chain chain -> flow.chain(chain);
      case Node.Not(Node command) -> {
        run(command);
        state.status = state.status.not();
      }
      case Node.Parallel(List<Node> commands) when Filters.areAll(commands) -> pipe(commands);
      case Node.Parallel(List<Node> commands) -> {
        commands.forEach(command -> flow.apart(() -> run(command)));
        state.print(Unknown.TEXT);
        state.status = Truth.UNKNOWN;
      }
      case Node.Subshell(Node command) -> finishWith(subshell(() -> statusOf(command)));
      case Node.Redirected redirected -> redirected(redirected);
      case Node.If branch -> {
        Truth condition = statusOf(branch.condition());
        flow.branch(
            condition,
            place(branch.line()),
            () -> run(branch.then()),
            () -> run(branch.otherwise()));
      }
      case Node.Case cases -> flow.cases(cases);
      case Node.For loop -> flow.forLoop(loop);
      case Node.While loop -> flow.whileLoop(loop);
      case Node.Function(String name, Node body) -> {
        state.functions.put(name, new State.Function(body, file));
        state.status = Truth.TRUE;
      }
      case Node.Test test -> finishWith(Condition.ofWords(this, test.words()));
      case Node.Calculation(Word expression) -> {
        OptionalLong value = expander.calculate(expression);
        state.status = value.isEmpty() ? Truth.UNKNOWN : Truth.of(value.getAsLong() != 0);
      }
      case Node.Broken(String why, int line) -> {
        state.skipAnything(new Doubt("the rest of " + file.getFileName(), why, place(line)));
        state.status = Truth.UNKNOWN;
      }
    }
  }

  private void pipe(List<Node> commands) {
    String outer = input;
    Truth earlier = Truth.TRUE;
    Truth last = Truth.TRUE;
    for (Node command : commands) {
      State end =
          flow.apart(
              () -> {
                state.output = "";
                run(command);
              });
      input = end.output == null ? Unknown.TEXT : end.output;
      earlier = earlier.and(last);
      last = end.status;
    }
    state.print(input);
    input = outer;
    // Under pipefail, an earlier failure counts too.
    state.status = last == Truth.TRUE ? last.either(earlier) : last;
  }

  String input() {
    return input;
  }

  Truth statusOf(Node command) {
    run(command);
    return state.status;
  }

  private void finishWith(Truth status) {
    state.status = status;
  }

  private void redirected(Node.Redirected node) {
    for (Word target : node.files()) {
      if (!target.written().matches("[0-9-]")) {
        String name = expander.text(target);
        files.change(state, name);
      }
    }
    String printed = state.output;
    run(node.command());
    if (node.takesOutput()) {
      state.output = printed;
    }
  }

  private void simple(Node.Simple node) {
    budget.step();
    List<Word.Assignment> prefix =
        node.words().stream()
            .map(Word::assignment)
            .takeWhile(Optional::isPresent)
            .map(Optional::orElseThrow)
            .toList();
    List<Word> rest = node.words().subList(prefix.size(), node.words().size());
    Place place = place(rest.isEmpty() ? node.line() : rest.getFirst().line());
    if (!rest.isEmpty() && Assignments.COMMANDS.contains(rest.getFirst().written())) {
      assignments.declare(rest.getFirst().written(), rest.subList(1, rest.size()), place);
      state.status = Truth.TRUE;
      return;
    }
    List<String> words = expander.fields(rest);
    Map<String, Variable> before = new HashMap<>();
    for (Word.Assignment assignment : prefix) {
      Assignments.Change change = assignments.expand(assignment);
      before.putIfAbsent(change.name(), state.get(change.name()));
      assignments.apply(change);
      if (!words.isEmpty()) {
        state.export(change.name(), state.value(change.name()), change.place());
      }
    }
    if (words.isEmpty()) {
      boolean substituted =
          node.words().stream().anyMatch(word -> word.written().matches("(?s).*(\\$\\(|`).*"));
      state.status = substituted ? captured : Truth.TRUE;
      return;
    }
    Map<String, Integer> declared = new HashMap<>();
    before.keySet().forEach(name -> declared.put(name, assignments.shadow(name)));
    finishWith(dispatch(new Call(this, words, place, node.words()), true));
    // A function that exports such a variable makes it last.
    before.forEach(
        (name, old) ->
            state.put(
                name,
                Objects.equals(declared.get(name), assignments.unshadow(name))
                    ? old
                    : old.either(Variable.UNKNOWN)));
  }

  Truth dispatch(Call call, boolean functions) {
    String name = call.words().getFirst();
    State.Function function = functions ? state.functions.get(name) : null;
    if (function == null || programs.replaces(name)) {
      Truth[] status = {Truth.UNKNOWN};
      deeper(() -> status[0] = Builtins.run(call).orElseGet(() -> start(call)));
      return status[0];
    }
    List<String> outerArguments = state.arguments;
    Map<String, Hidden> outerHidden = hidden;
    State.Fork fork = state.fork;
    Map<String, Hidden> own = new HashMap<>();
    hidden = own;
    state.arguments = call.arguments();
    flow.returning(() -> within(function.file, function.body));
    own.forEach(
        (local, old) ->
            state.put(
                local,
                Objects.equals(old.fork(), fork)
                    ? old.variable()
                    : old.variable().either(state.get(local))));
    own.keySet().forEach(assignments::unshadow);
    hidden = outerHidden;
    state.arguments = outerArguments;
    return state.status;
  }

  /** A local variable starts unset, but a program may still get the value that it hides. */
  void makeLocal(String name, Place place) {
    Variable old = state.get(name);
    if (hidden != null && hidden.putIfAbsent(name, new Hidden(old, state.fork)) == null) {
      assignments.shadow(name);
      String value = old.passedOn() == null ? null : Unknown.TEXT;
      state.put(name, new Variable(value, old.exported(), place, null));
    }
  }

  /** The lines of a text that a command was given are counted from that command's. */
  Node parse(String text, @Nullable Call given) {
    budget.spend(text.length() / 2);
    return Parser.parse(text, given == null ? 1 : given.place().line());
  }

  void within(Path other, Node commands) {
    Path outer = file;
    file = other;
    run(commands);
    file = outer;
  }

  /** The output of a command substitution. */
  String capture(List<Token> tokens) {
    budget.spend(tokens.size());
    State end =
        flow.apart(
            () -> {
              state.output = "";
              run(Parser.parse(tokens));
            });
    captured = end.ended ? Truth.UNKNOWN : end.status;
    // $(< file) has no words, and prints the file.
    boolean reads = !tokens.isEmpty() && tokens.getFirst() instanceof Token.Redirection;
    String text = end.output == null || reads ? Unknown.TEXT : end.output;
    int length = text.length();
    while (length > 0 && text.charAt(length - 1) == '\n') {
      length--;
    }
    return text.substring(0, length);
  }

  /** Null if it is unset. */
  @Nullable String lookUp(String name) {
    Variable variable = state.variables().get(name);
    if (variable != null && (variable.place() != null || !SET_BY_BASH.matcher(name).matches())) {
      return variable.value();
    }
    return switch (name) {
      case "0" -> zero;
      case "BASH_SOURCE" -> file.toString();
      case "?" -> state.status == Truth.TRUE ? "0" : Unknown.TEXT;
      case "#" ->
          state.arguments.stream().anyMatch(Unknown::mayBeSeveral)
              ? Unknown.TEXT
              : Integer.toString(state.arguments.size());
      case "-" -> "hB";
      case "OSTYPE" -> "linux-gnu";
      default ->
          SET_BY_BASH.matcher(name).matches() || programs.maySet(name)
              ? Unknown.TEXT
              : state.get(name).value();
    };
  }
}
