package rocvet.survey.script;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rocvet.host.Host;
import rocvet.shell.eval.Call;
import rocvet.shell.eval.Doubt;
import rocvet.shell.eval.FileView;
import rocvet.shell.eval.State;
import rocvet.shell.eval.Unknown;
import rocvet.shell.eval.Variable;
import rocvet.survey.script.Launch.Python;
import rocvet.text.Shebang;

/** Which interpreter a command of a script comes to. */
final class Pythons {
  private static final Pattern INTERPRETER = Pattern.compile("(python|pypy)[0-9.]*t?");
  private static final Pattern TOOL =
      Pattern.compile(
          "torchrun|accelerate|deepspeed|torchx|tune|lightning|fabric|composer|colossalai|ipython3?"
              + "|jupyter(-\\w+)?|papermill|pytest|vllm|sglang|ray|comfy|invokeai(-web)?|streamlit"
              + "|gradio|uvicorn|gunicorn|axolotl|llamafactory-cli|trl|lm[_-]eval|whisper|yolo");

  private Pythons() {}

  static boolean isInterpreter(String program) {
    return INTERPRETER.matcher(program).matches();
  }

  /** Whether it is an interpreter, or a well-known program in Python. */
  static boolean isPython(String word) {
    String program = word.substring(word.lastIndexOf('/') + 1);
    return isInterpreter(program) || TOOL.matcher(program).matches();
  }

  static boolean hasShebang(String text) {
    return Shebang.python(text).isPresent() || Shebang.isThroughSh(text);
  }

  static Python of(Call call) {
    String word = call.words().getFirst();
    if (Unknown.isIn(word)) {
      return Python.unknown("its name is not known", call.place());
    }
    if (isInterpreter(call.program())) {
      return word.contains("/") ? byPath(call, word) : onPath(call, word);
    }
    String found = call.shell().files().find(call.state(), word);
    if (found.isEmpty() || Unknown.isIn(found)) {
      // A tool that is not installed is missing from the Python that the script means.
      return word.contains("/") ? byPath(call, word) : onPath(call, "python3");
    }
    String named =
        Shebang.python(start(call, Path.of(found))).orElse(found.replaceFirst("[^/]*$", "python"));
    return named.contains("/") ? byPath(call, named) : onPath(call, named);
  }

  /** The image's usual one, unless the script chooses another. */
  static Python inContainer(Call call) {
    String word = call.words().getFirst();
    Map<String, Variable> variables = call.state().variables();
    boolean chosen =
        Unknown.isIn(word)
            || (isPython(word) && word.contains("/"))
            || Stream.of("PATH", "PREPEND_PATH", "PYTHONPATH")
                .map(variables::get)
                .anyMatch(set -> set != null && set.place() != null && set.passedOn() != null);
    return chosen
        ? Python.unknown("it chooses one inside the container", call.place())
        : Python.USUAL;
  }

  /** For a script that starts no Python: the one that it has made the usual one, if any. */
  static Python activated(Call call) {
    return environment(call.state(), true).map(Pythons::in).orElse(Python.USUAL);
  }

  private static String start(Call call, Path file) {
    try {
      return call.shell().files().read(file);
    } catch (IOException e) {
      return "";
    }
  }

  private static Python byPath(Call call, String name) {
    Host host = call.shell().files().host();
    Path path = FileView.resolve(call.state(), name).map(Path::normalize).orElse(null);
    if (path == null) {
      return Python.unknown("the folder that the script is in by then is not known", call.place());
    }
    return host.exists(path) || isVenv(host, path.resolveSibling(""))
        ? Python.at(path)
        : Python.unknown(path + " does not exist here", call.place());
  }

  private static Python onPath(Call call, String name) {
    State state = call.state();
    Host host = call.shell().files().host();
    for (String entry : state.value("PATH").split(":", -1)) {
      Path folder = FileView.resolve(state, entry.isEmpty() ? "." : entry).orElse(null);
      if (folder == null) {
        // Whatever else has come in front, a script means the environment that it activates.
        return environment(state, true).map(Pythons::in).orElseGet(() -> unknownPath(call));
      }
      call.shell().budget().spend(8);
      if (host.isExecutable(folder.resolve(name))) {
        return Python.at(folder.normalize().resolve(name));
      }
      // An environment that has lost its interpreter is still the one that is meant.
      if (name.matches("python3?") && isVenv(host, folder)) {
        return Python.at(folder.normalize().resolve("python"));
      }
    }
    return environment(state, false)
        .filter(host::isDirectory)
        .map(Pythons::in)
        .orElse(Python.unknown("there is no `" + name + "` on its PATH here", call.place()));
  }

  private static Python unknownPath(Call call) {
    Doubt unread = call.state().unread();
    return Python.unknown(
        unread == null ? "its PATH is not known" : "it depends on " + unread.what(),
        unread == null ? call.place() : unread.place());
  }

  private static boolean isVenv(Host host, Path bin) {
    return bin.endsWith("bin") && host.exists(bin.resolveSibling("pyvenv.cfg"));
  }

  private static Optional<Path> environment(State state, boolean byScript) {
    return Stream.of("VIRTUAL_ENV", "CONDA_PREFIX")
        .filter(name -> !byScript || state.get(name).place() != null)
        .filter(name -> !state.value(name).isEmpty())
        .findFirst()
        .flatMap(name -> FileView.resolve(state, state.value(name)));
  }

  private static Python in(Path prefix) {
    return Python.at(prefix.resolve("bin/python"));
  }

  /** What an interpreter's arguments ask of it: "-c", the name of a module, or a file. */
  static String task(List<String> arguments) {
    Flags flags = Flags.of(arguments, name -> name.matches("-[cmWX]"));
    if (flags.has("-V", "--version", "-h", "--help")) {
      return "--version";
    }
    return flags.all().stream()
        .filter(flag -> flag.name().matches("-[cm]"))
        .findFirst()
        .map(flag -> flag.name().equals("-c") ? "-c" : flag.value())
        .orElse(arguments.isEmpty() || arguments.contains("-") ? "-c" : "a file");
  }
}
