package rocvet.survey.python;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import rocvet.host.Host;
import rocvet.survey.python.PythonChoice.Trust;
import rocvet.text.Shell;

/** Finds the installed Jupyter kernels, and the Python that each would start. */
final class JupyterKernels {
  private static final String IN_PREFIX = "share/jupyter/kernels";

  private JupyterKernels() {}

  /** Each kernel.json on Jupyter's search path, in its order. */
  static List<Path> files(Host host) {
    List<Path> folders = new ArrayList<>();
    host.entries("JUPYTER_PATH").stream()
        .filter(entry -> entry.startsWith("/"))
        .forEach(entry -> folders.add(Path.of(entry, "kernels")));
    Stream.of("VIRTUAL_ENV", "CONDA_PREFIX")
        .flatMap(name -> host.variable(name).stream())
        .forEach(prefix -> folders.add(host.absolute(prefix).resolve(IN_PREFIX)));
    host.variable("JUPYTER_DATA_DIR")
        .map(host::absolute)
        .or(() -> host.variable("XDG_DATA_HOME").map(data -> host.absolute(data + "/jupyter")))
        .ifPresent(data -> folders.add(data.resolve("kernels")));
    SiteFolders.userBase(host).ifPresent(base -> folders.add(base.resolve(IN_PREFIX)));
    jupytersPrefix(host).ifPresent(prefix -> folders.add(prefix.resolve(IN_PREFIX)));
    Stream.of("/usr/local", "/usr").forEach(prefix -> folders.add(Path.of(prefix, IN_PREFIX)));
    host.home().ifPresent(home -> folders.add(home.resolve(".ipython/kernels")));
    return filesIn(host, Folders.distinct(host, folders));
  }

  /** Those that an environment holds, for a Jupyter that is started from it. */
  static List<Path> filesOf(Host host, Path prefix) {
    return filesIn(host, List.of(prefix.resolve(IN_PREFIX)));
  }

  /** The Python that the kernel starts, with its variables. Fails if its file does not tell. */
  static PythonChoice choice(Host host, KernelSpec spec, Trust trust) throws IOException {
    if (!spec.isPython()) {
      throw new IOException("it is a kernel for " + spec.language() + ", and not for Python");
    }
    Path interpreter =
        interpreter(host, spec)
            .orElseThrow(
                () ->
                    new IOException(
                        "its command, "
                            + spec.argv().getFirst()
                            + ", does not tell which Python it starts; run `!rocvet` in a"
                            + " notebook with this kernel"));
    if (host.isAbsent(interpreter) && !host.isLink(interpreter)) {
      throw new IOException(
          "its Python, "
              + interpreter
              + ", is gone; to remove the kernel: jupyter kernelspec remove "
              + Shell.quote(spec.name()));
    }
    return new PythonChoice(
        interpreter, "the Jupyter kernel " + spec.name(), trust, new Notebook(spec, false));
  }

  static Optional<Path> interpreter(Host host, KernelSpec spec) {
    List<String> argv = spec.argv();
    Path folder = spec.file().resolveSibling("");
    Path program = Path.of(argv.getFirst().replace("{resource_dir}", folder.toString()));
    if (PythonChoice.isInterpreterName(program)) {
      return program.isAbsolute()
          ? Optional.of(program)
          : program.getNameCount() == 1 ? jupytersPython(host, folder, program) : Optional.empty();
    }
    if (!argv.contains("run")) {
      return Optional.empty();
    }
    Optional<Path> prefix =
        switch (String.valueOf(program.getFileName())) {
          case "conda", "mamba", "micromamba" -> condaPrefix(host, program, argv);
          case "uv" ->
              option(argv, "--project", "--directory")
                  .filter(project -> project.startsWith("/"))
                  .map(project -> Path.of(project, ".venv"));
          default -> Optional.empty();
        };
    return prefix.map(found -> found.resolve("bin/python"));
  }

  private static Optional<Path> condaPrefix(Host host, Path conda, List<String> argv) {
    return option(argv, "-p", "--prefix")
        .map(host::absolute)
        .or(
            () ->
                option(argv, "-n", "--name")
                    .map(
                        name ->
                            conda.isAbsolute()
                                ? CondaEnvironments.named(
                                    host, name, conda.resolve("../..").normalize())
                                : CondaEnvironments.named(host, name))
                    .filter(found -> found.size() == 1)
                    .map(List::getFirst));
  }

  private static Optional<String> option(List<String> argv, String... names) {
    for (int at = 1; at < argv.size(); at++) {
      for (String name : names) {
        if (argv.get(at).startsWith(name + "=")) {
          return Optional.of(argv.get(at).substring(name.length() + 1));
        }
        if (argv.get(at).equals(name) && at + 1 < argv.size()) {
          return Optional.of(argv.get(at + 1));
        }
      }
    }
    return Optional.empty();
  }

  /** Jupyter puts its own interpreter in the place of a bare "python". */
  private static Optional<Path> jupytersPython(Host host, Path folder, Path name) {
    Path kernels = folder.resolveSibling("");
    Optional<Path> holder =
        Optional.of(kernels.resolve("../../..").normalize())
            .filter(_ -> kernels.endsWith(IN_PREFIX));
    return Stream.of(holder, jupytersPrefix(host))
        .flatMap(Optional::stream)
        .flatMap(
            prefix -> Stream.of(name.toString(), "python3").map(prefix.resolve("bin")::resolve))
        .filter(host::isFile)
        .findFirst()
        .or(() -> host.which(name.toString()))
        .or(() -> host.which("python3"));
  }

  private static Optional<Path> jupytersPrefix(Host host) {
    return host.which("jupyter").map(program -> host.real(program).resolve("../..").normalize());
  }

  private static List<Path> filesIn(Host host, List<Path> folders) {
    return host.children(folders, _ -> true)
        .map(folder -> folder.resolve(KernelSpec.FILE))
        .filter(host::isFile)
        .toList();
  }
}
