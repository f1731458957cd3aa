package rocvet.survey.python;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import rocvet.host.Host;
import rocvet.host.IoErrors;
import rocvet.host.Permission;
import rocvet.survey.files.Gaps;
import rocvet.survey.python.PythonChoice.Trust;
import rocvet.text.BadInputException;
import rocvet.text.Shell;

/** Works out what the argument of --python means. */
record NamedPython(Host host, String argument, String why) {

  /**
   * A path that leads to a Python wins, then a Python on PATH, then a name. Environments have names
   * such as "test" and "vllm", so any other file or command comes last.
   */
  PythonChoice choice() {
    if (argument.isEmpty()) {
      throw new BadInputException("--python needs a path or a name, and was given an empty one");
    }
    Path path = host.expanded(argument);
    boolean bare = !argument.contains("/") && !argument.matches("\\.\\.?");
    if (host.isDirectory(path)) {
      return inFolder(path)
          .or(() -> bare ? byName() : Optional.empty())
          .or(() -> above(path))
          .orElseThrow(() -> refusal("that folder is not a Python environment, and holds none"));
    }
    if (path.endsWith(KernelSpec.FILE) && host.exists(path)) {
      return kernel(path.normalize());
    }
    Optional<PythonChoice> program =
        (host.exists(path) || host.isLink(path)
                ? Optional.of(PythonChoice.tidy(host, path))
                : bare ? host.whichInShell(argument) : Optional.<Path>empty())
            .map(file -> new PythonChoice(file, why, Trust.CHOSEN));
    if (program.isPresent() && (!bare || PythonChoice.isInterpreterName(path))) {
      return program.get();
    }
    if (bare) {
      return byName()
          .or(() -> program)
          .orElseThrow(
              () ->
                  refusal("no such file, folder, environment or kernel; `rocvet envs` lists them"));
    }
    throw refusal(
        host.access(path) == Permission.DENIED ? "permission denied" : "no such file or folder");
  }

  /** Whoever names a project has not named the code in it, which may just have been cloned. */
  private Optional<PythonChoice> inFolder(Path folder) {
    if (host.isFile(folder.resolve(KernelSpec.FILE)) && !Folders.isEnvironment(host, folder)) {
      return Optional.of(kernel(folder.resolve(KernelSpec.FILE).normalize()));
    }
    return PythonChoice.inFolder(host, folder, why)
        .or(() -> ofProject(folder).map(found -> found.with(Trust.FOUND)));
  }

  private Optional<PythonChoice> ofProject(Path folder) {
    List<Path> inside = ProjectFolders.environmentsIn(host, folder);
    return ProjectFolders.VENV_NAMES.stream()
        .map(folder::resolve)
        .filter(inside::contains)
        .findFirst()
        .or(() -> only(inside))
        .flatMap(prefix -> PythonChoice.inFolder(host, prefix, why));
  }

  /**
   * An empty folder is more likely an environment that is yet to be made than part of a project.
   */
  private Optional<PythonChoice> above(Path folder) {
    return host.children(folder, _ -> true).isEmpty()
        ? Optional.empty()
        : ProjectFolders.venv(host, folder).map(found -> found.because(why));
  }

  private Optional<PythonChoice> byName() {
    Optional<PythonChoice> conda =
        only(CondaEnvironments.named(host, argument))
            .map(
                prefix ->
                    PythonChoice.inFolder(host, prefix, why)
                        .orElseThrow(
                            () -> refusal("the conda environment " + prefix + " has no Python")));
    Optional<Path> file = kernelFile();
    if (conda.isEmpty() || file.isEmpty()) {
      return conda.or(() -> file.map(this::kernel)).or(this::listed);
    }
    // People give a kernel the name of its environment, and mostly the two are the same thing.
    if (!startsAsItIs(file.get(), conda.get())) {
      throw ambiguous(List.of(conda.get().prefix(), file.get().resolveSibling("")));
    }
    return conda;
  }

  private boolean startsAsItIs(Path file, PythonChoice python) {
    return spec(file)
        .filter(spec -> spec.env().isEmpty())
        .flatMap(spec -> JupyterKernels.interpreter(host, spec))
        .filter(other -> PythonChoice.isSameEnvironment(host, python.interpreter(), other))
        .isPresent();
  }

  /** By its name, in any case as for Jupyter, or else by the name that a notebook shows. */
  private Optional<Path> kernelFile() {
    List<Path> files = JupyterKernels.files(host);
    return files.stream()
        .filter(file -> KernelSpec.nameOf(file).equalsIgnoreCase(argument))
        .findFirst()
        .or(
            () ->
                only(files.stream()
                        .filter(
                            file ->
                                spec(file)
                                    .filter(s -> s.displayName().equals(argument))
                                    .isPresent())
                        .map(file -> file.resolveSibling(""))
                        .toList())
                    .map(folder -> folder.resolve(KernelSpec.FILE)));
  }

  /** Any other name that {@code rocvet envs} shows. */
  private Optional<PythonChoice> listed() {
    List<KnownEnvironment> named = new ArrayList<>(EnvironmentFinder.all(host, new Gaps()));
    named.removeIf(known -> !known.name().equals(argument));
    return only(named.stream().map(KnownEnvironment::path).toList())
        .flatMap(this::inFolder)
        .map(found -> found.with(Trust.FOUND));
  }

  private Optional<KernelSpec> spec(Path file) {
    try {
      return Optional.of(KernelSpec.read(host, file));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  private PythonChoice kernel(Path file) {
    try {
      return JupyterKernels.choice(host, KernelSpec.read(host, file), Trust.CHOSEN);
    } catch (IOException e) {
      throw refusal(file + ": " + IoErrors.describe(e));
    }
  }

  private Optional<Path> only(List<Path> meanings) {
    if (meanings.size() > 1) {
      throw ambiguous(meanings);
    }
    return meanings.stream().findFirst();
  }

  private BadInputException ambiguous(List<Path> meanings) {
    return refusal(
        "that could mean several; choose one with "
            + meanings.stream()
                .map(path -> "--python " + Shell.quote(path))
                .collect(Collectors.joining(" or ")));
  }

  private BadInputException refusal(String reason) {
    return new BadInputException("--python " + argument + ": " + reason);
  }
}
