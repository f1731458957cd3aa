package rocvet.survey.python;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import rocvet.host.Host;
import rocvet.host.ImageHost;
import rocvet.host.IoErrors;
import rocvet.survey.files.Gaps;
import rocvet.survey.python.PythonChoice.Trust;
import rocvet.text.NotUtf8Exception;

/** Finds a user's environments and kernels from files alone. None of them may be started. */
public final class EnvironmentFinder {
  /** Folders in the home folder that tools fill with environments. */
  private static final List<String> COLLECTIONS =
      List.of(
          ".virtualenvs",
          ".venvs",
          ".envs",
          ".pyenv/versions",
          ".local/share/virtualenvs",
          ".cache/pypoetry/virtualenvs");

  private EnvironmentFinder() {}

  /** The environments, then the kernels. */
  public static List<KnownEnvironment> all(Host host, Gaps gaps) {
    List<Path> prefixes = prefixes(host, gaps);
    List<KnownEnvironment> found = new ArrayList<>();
    for (Path prefix : prefixes) {
      PythonChoice.inFolder(host, prefix, "--python")
          .map(python -> python.with(Trust.FOUND))
          .map(python -> new KnownEnvironment(nameOf(host, prefix), prefix, false, python, ""))
          .ifPresent(found::add);
    }
    List<Path> files = new ArrayList<>(JupyterKernels.files(host));
    prefixes.forEach(prefix -> files.addAll(JupyterKernels.filesOf(host, prefix)));
    Folders.distinct(host, files).forEach(file -> kernel(host, file).ifPresent(found::add));
    return found;
  }

  /** The folder of each environment, the nearest first. */
  private static List<Path> prefixes(Host host, Gaps gaps) {
    List<Path> folders = new ArrayList<>();
    RunningKernel.ancestor(host).ifPresent(kernel -> folders.add(kernel.prefix()));
    Stream.of("VIRTUAL_ENV", "CONDA_PREFIX")
        .forEach(name -> host.variable(name).map(host::absolute).ifPresent(folders::add));
    folders.addAll(ProjectFolders.environmentsAround(host, host.workingDirectory()));
    folders.addAll(CondaEnvironments.all(host));
    List<Path> collections = new ArrayList<>();
    host.variable("WORKON_HOME").map(host::absolute).ifPresent(collections::add);
    host.variable("PYENV_ROOT")
        .ifPresent(root -> collections.add(host.absolute(root + "/versions")));
    host.home().ifPresent(home -> COLLECTIONS.forEach(name -> collections.add(home.resolve(name))));
    host.children(collections, _ -> true).forEach(folders::add);
    folders.add(Path.of("/opt/venv"));
    if (host.installation().equals(ImageHost.INSTALLATION)) {
      // An image's entrypoint often activates an environment that is not on its PATH.
      for (Path top : host.children(Path.of("/"), name -> !name.matches("proc|sys|dev"))) {
        folders.add(top);
        folders.addAll(host.children(top, name -> top.endsWith("opt") || name.endsWith("env")));
      }
    }
    folders.removeIf(folder -> !Folders.isEnvironment(host, folder));
    host.home().ifPresent(home -> folders.addAll(HomeFolders.environments(host, home, gaps)));
    folders.addAll(onPath(host));
    folders.removeIf(folder -> NotUtf8Exception.affects(host.real(folder)));
    return Folders.distinct(host, folders);
  }

  /** A version manager's shim is left out, as its versions are listed themselves. */
  private static List<Path> onPath(Host host) {
    return host.entries("PATH").stream()
        .filter(folder -> folder.startsWith("/") && !Path.of(folder).endsWith("shims"))
        .map(folder -> Path.of(folder, "python3"))
        .filter(host::isExecutable)
        .map(python -> SiteFolders.guess(host, new PythonChoice(python, "PATH", Trust.FOUND)))
        .filter(path -> path.version() != null)
        .map(SearchPath::prefix)
        .toList();
  }

  /** A project's venv goes by the name of its project. */
  private static String nameOf(Host host, Path prefix) {
    Path parent = prefix.resolveSibling("");
    String own = CondaEnvironments.nameOf(host, prefix);
    if (prefix.equals(Path.of("/usr"))) {
      return "system";
    }
    boolean ofProject =
        own.matches("\\.?v?env|\\.conda")
            && parent.getFileName() != null
            && !parent.endsWith("envs")
            && !parent.equals(Path.of("/opt"))
            && !host.home().equals(Optional.of(parent));
    return ofProject ? String.valueOf(parent.getFileName()) : own;
  }

  /** Not one for another language, nor the plain one that ipykernel puts in each environment. */
  private static Optional<KnownEnvironment> kernel(Host host, Path file) {
    String name = KernelSpec.nameOf(file);
    Path folder = file.resolveSibling("");
    try {
      KernelSpec spec = KernelSpec.read(host, file);
      boolean plain =
          name.equals("python3")
              && spec.env().isEmpty()
              && JupyterKernels.interpreter(host, spec)
                  .filter(python -> file.startsWith(python.resolve("../..").normalize()))
                  .isPresent();
      return plain || !spec.isPython()
          ? Optional.empty()
          : Optional.of(
              new KnownEnvironment(
                  name, folder, true, JupyterKernels.choice(host, spec, Trust.FOUND), ""));
    } catch (IOException e) {
      return Optional.of(new KnownEnvironment(name, folder, true, null, IoErrors.describe(e)));
    }
  }
}
