package rocvet.survey.script;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rocvet.host.Host;
import rocvet.shell.eval.Call;
import rocvet.shell.eval.FileView;
import rocvet.shell.eval.State;
import rocvet.shell.eval.Truth;
import rocvet.shell.eval.Unknown;

/** {@code uv run}, and its like in the other managers of projects. */
record Projects(Launches launches) {
  private static final Pattern VALUED =
      Pattern.compile(
          "-[pweC]|--(project|directory|python|with(-editable|-requirements)?|(no-)?extra|package"
              + "|(no-|only-)?group|env-file|(default-)?index|(extra-)?index-url|index-strategy"
              + "|cache-dir|config-file|link-mode|python-preference|prerelease|environment)");

  Truth run(Call call) {
    Flags before = Flags.of(call.arguments(), VALUED);
    if (before.rest().isEmpty() || !before.rest().getFirst().equals("run")) {
      if (call.arguments().stream().anyMatch(word -> word.matches("install|sync|add"))) {
        launches.install(call);
      }
      call.shell().files().makeAny();
      return Wrappers.start(call, List.of());
    }
    List<String> words = new ArrayList<>(call.arguments());
    words.remove("run");
    return call.shell().subshell(() -> run(call, Flags.of(words, VALUED)));
  }

  private Truth run(Call call, Flags flags) {
    State state = call.state();
    flags.value("--directory", "-C").ifPresent(folder -> Wrappers.moveTo(state, folder));
    flags.values("--env-file").forEach(name -> VariablesFile.UV.read(call, name));
    boolean own =
        flags.has("--isolated", "--python", "-p", "--with-requirements")
            || flags.values("--with", "-w").stream().anyMatch(name -> name.contains("torch"));
    Optional<Path> environment = own ? Optional.empty() : environment(call, flags);
    if (environment.isPresent()) {
      Environments.enter(call, environment.get());
    } else {
      Environments.enterUnknown(call, 2, "it makes or finds an environment of its own");
    }
    if (!flags.has("--no-sync", "--no-project") && project(call, flags).isPresent()) {
      launches.install(call.with(List.of(call.program())));
    }
    List<String> rest = flags.rest();
    // Whether a word that is not known is an option or a Python, the file runs in this environment.
    if (rest.size() > 1 && Unknown.isIn(rest.getFirst()) && rest.get(1).endsWith(".py")) {
      rest = rest.subList(rest.getFirst().contains("/") ? 0 : 1, rest.size());
    }
    boolean bare =
        flags.has("-m", "--module") || (!rest.isEmpty() && rest.getFirst().endsWith(".py"));
    return Wrappers.start(
        call, bare ? Stream.concat(Stream.of("python"), rest.stream()).toList() : rest);
  }

  /** In a project, uv takes the project's environment, whichever is active. */
  private static Optional<Path> environment(Call call, Flags flags) {
    State state = call.state();
    Host host = call.shell().files().host();
    Optional<Path> active = FileView.resolve(state, state.value("VIRTUAL_ENV"));
    Optional<Path> project = project(call, flags);
    boolean uv = call.program().equals("uv");
    if (active.isPresent()
        && (flags.has("--active") || project.isEmpty() || call.program().equals("poetry"))) {
      return active;
    }
    String stated =
        state.variables().containsKey("UV_PROJECT_ENVIRONMENT")
            ? state.value("UV_PROJECT_ENVIRONMENT")
            : "";
    String name =
        call.program().equals("pixi")
            ? ".pixi/envs/" + flags.value("-e", "--environment").orElse("default")
            : uv && !stated.isEmpty() ? stated : ".venv";
    return Unknown.isIn(name)
        ? Optional.empty()
        : project
            .or(() -> upwards(call, ".", name))
            .map(folder -> folder.resolve(name).normalize())
            .filter(host::isDirectory);
  }

  private static Optional<Path> project(Call call, Flags flags) {
    return flags.has("--no-project")
        ? Optional.empty()
        : upwards(call, flags.value("--project").orElse("."), "pyproject.toml");
  }

  /** The nearest folder that has that file. */
  static Optional<Path> upwards(Call call, String start, String name) {
    Host host = call.shell().files().host();
    Path folder = FileView.resolve(call.state(), start).map(Path::normalize).orElse(null);
    for (; folder != null && !host.exists(folder.resolve(name)); folder = folder.getParent()) {
      call.shell().budget().spend(40);
    }
    return Optional.ofNullable(folder);
  }
}
