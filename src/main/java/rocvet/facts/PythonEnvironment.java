package rocvet.facts;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A Python environment.
 *
 * @param interpreter the path to run; it may not exist
 * @param chosenBy why this one was taken
 * @param site where an installer puts packages
 * @param writable whether this user can change that folder
 * @param managed whether the system's package manager forbids pip there
 * @param conda the program that manages a conda environment; null for other kinds
 * @param lockFile a uv project's lock, to which {@code uv sync} would return; null if there is none
 * @param kernel null unless it is examined as a Jupyter kernel
 * @param unfinishedInstall the folder of an install that was left half done; null if none was
 * @param guard null if pip has none here
 * @param locked null unless a project's lock would install a torch that is not for ROCm
 * @param tool null unless the files of a project give the environment to such a tool
 * @param siteOutside whether it is a venv, and a link leads to a site that is not in it
 */
public record PythonEnvironment(
    Path interpreter,
    Path prefix,
    String chosenBy,
    Kind kind,
    @Nullable Version version,
    List<Path> searchPath,
    @Nullable Path site,
    boolean writable,
    boolean managed,
    @Nullable String conda,
    @Nullable Path lockFile,
    @Nullable Kernel kernel,
    @Nullable Path unfinishedInstall,
    @Nullable PipGuard guard,
    @Nullable ProjectLock locked,
    @Nullable ProjectTool tool,
    boolean siteOutside) {

  /**
   * A Jupyter kernel.
   *
   * @param file its kernel.json; null if it is running and none was found
   * @param writable whether this user can change that file
   * @param running whether its process was examined, and not only its file
   */
  public record Kernel(@Nullable Path file, boolean writable, boolean running) {}

  /** What keeps an environment in step with a project, and is not uv. */
  public enum ProjectTool {
    POETRY,
    PIXI
  }

  /** What made the environment. */
  public enum Kind {
    VENV,
    UV,
    CONDA,
    PYENV,
    SYSTEM;

    public boolean isVirtual() {
      return this == VENV || this == UV;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  PythonEnvironment asWritable() {
    return with(true, unfinishedInstall);
  }

  PythonEnvironment withInstallFinished() {
    return with(writable, null);
  }

  private PythonEnvironment with(boolean canWrite, @Nullable Path unfinished) {
    return new PythonEnvironment(
        interpreter,
        prefix,
        chosenBy,
        kind,
        version,
        searchPath,
        site,
        canWrite,
        managed,
        conda,
        lockFile,
        kernel,
        unfinished,
        guard,
        locked,
        tool,
        siteOutside);
  }
}
