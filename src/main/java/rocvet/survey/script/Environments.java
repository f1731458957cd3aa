package rocvet.survey.script;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.host.Host;
import rocvet.shell.eval.Call;
import rocvet.shell.eval.FileView;
import rocvet.shell.eval.Place;
import rocvet.shell.eval.State;
import rocvet.shell.eval.Truth;
import rocvet.shell.eval.Unknown;
import rocvet.shell.eval.Variable;
import rocvet.survey.python.CondaEnvironments;
import rocvet.survey.variables.CondaState;

/** Activates venvs and conda environments. */
final class Environments {
  /** Other activation scripts, such as those of compilers, are long and change nothing of note. */
  private static final Pattern BEARS_ON_TORCH =
      Pattern.compile(
          "HSA_|HIP_|ROC[MRB]|MIOPEN|TORCH|_VISIBLE_|LD_LIBRARY_PATH|LD_PRELOAD|PYTHONPATH");

  private final Launches launches;
  private final Set<Path> following = new HashSet<>();

  /** The conda that the script has set up; null for the shell's own. */
  private @Nullable Path condaRoot;

  Environments(Launches launches) {
    this.launches = launches;
  }

  /** Prints what a version manager's hook comes to: another Python may now be first on PATH. */
  static Truth printHook(Call call) {
    call.state().print("PATH=$(hook):$PATH");
    return Truth.TRUE;
  }

  /** False for a file that is not an environment's or conda's. */
  boolean source(Path file, Call call) {
    Host host = call.shell().files().host();
    if (file.endsWith("etc/profile.d/conda.sh") || file.endsWith("etc/profile.d/mamba.sh")) {
      condaRoot = file.isAbsolute() ? file.resolve("../../..").normalize() : condaRoot;
      return true;
    }
    if (!file.endsWith("activate") || following.contains(file)) {
      return false;
    }
    Path prefix = file.resolve("../..").normalize();
    if (host.exists(prefix.resolve("pyvenv.cfg")) && call.argument(1).contains("/")) {
      venv(call, prefix, file);
      return true;
    }
    boolean byName = call.argument(1).equals("activate") && !host.exists(file);
    if (byName || host.exists(prefix.resolve("conda-meta"))) {
      condaRoot = byName ? condaRoot : prefix;
      activate(
          call, call.words().size() > 2 ? call.argument(2) : byName ? "base" : prefix.toString());
      return true;
    }
    return false;
  }

  /** Its activate script is followed, since people add their variables to it. */
  private void venv(Call call, Path prefix, Path script) {
    State before = call.state();
    Variable active = before.get("VIRTUAL_ENV");
    if (call.shell().files().host().isFile(script)) {
      following.add(script);
      call.shell().source(call, script);
      following.remove(script);
    }
    Variable now = call.state().get("VIRTUAL_ENV");
    if (now.equals(active) || now.value() == null || Unknown.isIn(now.value())) {
      enter(call, prefix);
    }
  }

  static void enter(Call call, Path venv) {
    call.state().export("VIRTUAL_ENV", venv.toString(), call.place());
    call.state().prepend("PATH", venv.resolve("bin").toString(), call.place());
  }

  /** For an environment that cannot be found, so that no other is taken for it. */
  static void enterUnknown(Call call, int words, String why) {
    call.state().skipSetUp(call.doubt(words, why));
    call.state().export("VIRTUAL_ENV", Unknown.TEXT, call.place());
    call.state().prepend("PATH", Unknown.TEXT, call.place());
  }

  /** virtualenvwrapper's. */
  static void workOn(Call call) {
    State state = call.state();
    String stated = state.variables().containsKey("WORKON_HOME") ? state.value("WORKON_HOME") : "";
    String folder = stated.isEmpty() ? state.value("HOME") + "/.virtualenvs" : stated;
    FileView.resolve(state, folder + "/" + call.argument(1))
        .filter(prefix -> call.shell().files().host().exists(prefix.resolve("pyvenv.cfg")))
        .ifPresentOrElse(
            prefix -> {
              enter(call, prefix);
              Path own = prefix.resolve("bin/postactivate");
              if (call.shell().files().host().isFile(own)) {
                call.shell().source(call, own);
              }
            },
            () -> enterUnknown(call, 2, "there is no such environment here"));
  }

  Truth conda(Call call) {
    String program = call.words().getFirst();
    if (program.startsWith("/") && !Unknown.isIn(program) && program.endsWith("/conda")) {
      condaRoot = Path.of(program).resolve("../..").normalize();
    }
    List<String> operands = call.operands();
    switch (operands.isEmpty() ? "" : operands.getFirst()) {
      case "activate" -> activate(call, operands.size() > 1 ? operands.get(1) : "base");
      case "deactivate" -> {
        leave(call);
        call.state().prepend("PATH", Unknown.TEXT, call.place());
      }
      case "run" -> {
        return call.shell().subshell(() -> run(call));
      }
      default -> {
        List<Path> base =
            call.arguments().equals(List.of("info", "--base")) ? find(call, "base") : List.of();
        if (base.size() == 1) {
          call.state().print(base.getFirst() + "\n");
          return Truth.TRUE;
        }
        if (operands.contains("hook")) {
          return printHook(call);
        }
        if (operands.stream().anyMatch(word -> word.matches("install|create|update"))) {
          launches.install(call);
        }
        call.state().print(Unknown.TEXT);
        return Truth.UNKNOWN;
      }
    }
    return Truth.TRUE;
  }

  private Truth run(Call call) {
    List<String> words = call.words().subList(call.words().indexOf("run") + 1, call.words().size());
    Flags flags = Flags.of(words, name -> name.matches("-[npr]|--(name|prefix|cwd|root-prefix)"));
    flags.value("-n", "--name").ifPresent(name -> activate(call, name));
    flags
        .value("-p", "--prefix")
        .ifPresent(path -> activate(call, path.contains("/") ? path : "./" + path));
    flags.value("--cwd").ifPresent(folder -> Wrappers.moveTo(call.state(), folder));
    return Wrappers.start(call, flags.rest());
  }

  private void activate(Call call, String name) {
    List<Path> found = Unknown.isIn(name) ? List.of() : find(call, name);
    if (found.size() != 1) {
      String why =
          Unknown.isIn(name)
              ? "the environment's name is not known"
              : found.isEmpty()
                  ? "there is no such environment here"
                  : "several environments have that name";
      leave(call);
      enterUnknown(call, 3, why);
      return;
    }
    Path prefix = found.getFirst();
    leave(call);
    State state = call.state();
    // conda leaves VIRTUAL_ENV, but its Python now comes first.
    state.put("VIRTUAL_ENV", Variable.exported(state.get("VIRTUAL_ENV").passedOn(), null));
    state.export("CONDA_PREFIX", prefix.toString(), call.place());
    state.export("CONDA_DEFAULT_ENV", name, call.place());
    state.prepend("PATH", prefix.resolve("bin").toString(), call.place());
    CondaState.read(call.shell().files().host(), prefix)
        .forEach(
            line -> state.export(line.name(), line.value(), new Place(line.file(), line.line())));
    hooks(call, prefix.resolve("etc/conda/activate.d"));
  }

  private List<Path> find(Call call, String name) {
    Host own = call.shell().files().host();
    call.shell().budget().spend(2000);
    if (name.contains("/")) {
      return FileView.resolve(call.state(), name).map(Path::normalize).stream()
          .filter(prefix -> own.exists(prefix.resolve("conda-meta")))
          .toList();
    }
    Map<String, String> known =
        call.state().variables().keySet().stream()
            .filter(each -> !Unknown.isIn(call.state().value(each)))
            .collect(Collectors.toMap(each -> each, call.state()::value));
    Host host = own.as(known, own.workingDirectory());
    return condaRoot == null
        ? CondaEnvironments.named(host, name)
        : CondaEnvironments.named(host, name, condaRoot);
  }

  /** Takes back what the active conda environment has set. */
  private static void leave(Call call) {
    Optional<Path> active = FileView.resolve(call.state(), call.state().value("CONDA_PREFIX"));
    if (active.isPresent()) {
      hooks(call, active.get().resolve("etc/conda/deactivate.d"));
      State state = call.state();
      String bin = active.get().resolve("bin").toString();
      CondaState.read(call.shell().files().host(), active.get())
          .forEach(line -> state.unset(line.name(), call.place()));
      String rest =
          Stream.of(state.value("PATH").split(":", -1))
              .filter(entry -> !entry.equals(bin))
              .collect(Collectors.joining(":"));
      state.export("PATH", rest, call.place());
      state.unset("CONDA_PREFIX", call.place());
    }
  }

  private static void hooks(Call call, Path folder) {
    Host host = call.shell().files().host();
    for (Path script : host.children(folder, name -> name.endsWith(".sh"))) {
      if (host.value(script).filter(BEARS_ON_TORCH.asPredicate()).isPresent()) {
        call.shell().source(call, script);
      }
    }
  }
}
