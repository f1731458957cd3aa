package rocvet.shell.eval;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** The shell's own commands. */
final class Builtins {
  /** Hidden from the script, since it is no name. It holds the folders that pushd has left. */
  private static final String STACK = "dirs stack";

  private Builtins() {}

  /** The status; empty if the command is not built in. */
  static Optional<Truth> run(Call call) {
    State state = call.state();
    Interpreter shell = call.shell();
    List<String> arguments = call.arguments();
    Truth status = Truth.TRUE;
    switch (call.words().getFirst()) {
      case ":", "true", "trap", "umask", "ulimit", "shopt", "alias", "unalias", "disown" -> {}
      case "false" -> status = Truth.FALSE;
      case "wait", "kill" -> status = Truth.UNKNOWN;
      case "test" -> status = Condition.ofArguments(shell, arguments);
      case "[" ->
          status =
              call.words().getLast().equals("]")
                  ? Condition.ofArguments(shell, arguments.subList(0, arguments.size() - 1))
                  : Truth.UNKNOWN;
      case "export", "declare", "typeset", "local", "readonly" -> shell.assignments().declare(call);
      case "unset" -> unset(call);
      case "set" -> set(state, arguments);
      case "shift" -> status = shift(call);
      case "cd", "pushd", "popd" -> status = move(call);
      case "read", "readarray", "mapfile", "getopts", "let" -> status = read(call);
      case "source", "." -> status = Inclusion.source(call);
      case "eval" -> status = Inclusion.evaluate(call);
      case "exit", "return", "break", "continue" -> status = shell.flow().jump(call);
      case "exec" -> status = exec(call);
      case "command", "builtin" -> status = command(call);
      default -> {
        return Utilities.run(call).or(() -> Filters.run(call));
      }
    }
    return Optional.of(status);
  }

  private static void unset(Call call) {
    for (String name : call.operands()) {
      if (Unknown.isIn(name)) {
        call.state().skipAnything(call.doubt(1, "its names are not known"));
      } else if (call.arguments().contains("-f")) {
        call.state().functions.remove(name);
      } else if (name.contains("[")) {
        call.state().assign(name.substring(0, name.indexOf('[')), Unknown.TEXT, call.place());
      } else {
        call.shell().assignments().unset(name, call.place());
      }
    }
  }

  private static void set(State state, List<String> words) {
    for (int i = 0; i < words.size(); i++) {
      String word = words.get(i);
      if (word.equals("--") || !word.matches("[-+]\\w*")) {
        state.arguments = words.subList(word.equals("--") ? i + 1 : i, words.size());
        return;
      }
      boolean named = word.endsWith("o") && i + 1 < words.size();
      if (word.contains("a") || (named && words.get(i + 1).equals("allexport"))) {
        state.exportsAll = Truth.of(word.startsWith("-"));
      }
      i += named ? 1 : 0;
    }
  }

  private static Truth shift(Call call) {
    State state = call.state();
    OptionalLong count = Arithmetic.number(call.arguments().isEmpty() ? "1" : call.argument(1));
    long places = count.orElse(-1);
    if (places < 0 || state.arguments.stream().limit(places).anyMatch(Unknown::mayBeSeveral)) {
      state.arguments = List.of(Unknown.WORDS);
      return Truth.UNKNOWN;
    }
    if (places > state.arguments.size()) {
      return Truth.FALSE;
    }
    state.arguments = List.copyOf(state.arguments.subList((int) places, state.arguments.size()));
    return Truth.TRUE;
  }

  /** A folder that the script may have made is taken to be there. */
  private static Truth move(Call call) {
    State state = call.state();
    List<String> named = call.operands();
    String name = named.isEmpty() ? state.value("HOME") : named.getFirst();
    Variable stack = state.variables().getOrDefault(STACK, Variable.UNSET);
    String left = stack.value() == null ? "" : stack.value();
    if (call.program().equals("popd")) {
      int last = left.lastIndexOf('\n');
      name = last < 0 || Unknown.isIn(left) ? Unknown.TEXT : left.substring(last + 1);
      left = last < 0 ? left : left.substring(0, last);
    } else if (call.program().equals("pushd")) {
      left += "\n" + state.folder;
    } else if (call.arguments().contains("-")) {
      name = state.value("OLDPWD");
    }
    Optional<Path> folder = FileView.resolve(state, name.isEmpty() ? "." : name);
    FileView files = call.shell().files();
    if (folder.filter(path -> files.test('d', path.normalize()) == Truth.FALSE).isPresent()) {
      return Truth.FALSE;
    }
    if (!call.program().equals("cd") || call.arguments().contains("-")) {
      state.print(Unknown.TEXT);
    }
    boolean physical = call.arguments().contains("-P");
    state.put(STACK, new Variable(left, Truth.FALSE, null, null));
    state.put("OLDPWD", Variable.exported(state.folder, null));
    state.moveTo(
        folder
            .map(path -> (physical ? files.host().real(path) : path.normalize()).toString())
            .orElse(Unknown.TEXT));
    return Truth.TRUE;
  }

  private static Truth read(Call call) {
    for (String word : call.operands()) {
      if (call.program().equals("let")) {
        Arithmetic.evaluate(call.state(), word, call.place());
      } else if (Expander.isName(word)) {
        call.state().assign(word, Unknown.TEXT, call.place());
      }
    }
    return Truth.UNKNOWN;
  }

  private static Truth exec(Call call) {
    List<String> rest = call.arguments().stream().dropWhile(word -> word.startsWith("-")).toList();
    if (rest.isEmpty()) {
      return Truth.TRUE;
    }
    Truth status = call.shell().start(call.with(rest));
    call.state().status = status;
    return call.shell().flow().jump(call.with(List.of("exit")));
  }

  private static Truth command(Call call) {
    if (call.argument(1).matches("-[vV]")) {
      return Utilities.which(call, true);
    }
    Call rest = call.with(call.arguments().stream().dropWhile(w -> w.startsWith("-")).toList());
    return rest.words().isEmpty() ? Truth.TRUE : call.shell().dispatch(rest, false);
  }
}
