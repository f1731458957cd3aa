package rocvet.survey.python;

import java.nio.file.Path;
import java.util.Optional;
import rocvet.facts.PythonEnvironment.ProjectTool;
import rocvet.host.Host;

/** pip may have installed a torch that the next run of a project's own tool would replace. */
public final class ProjectTools {
  private ProjectTools() {}

  /** The one whose files claim that environment. A project that has moved to uv is uv's. */
  public static Optional<ProjectTool> of(Host host, Path prefix) {
    if (host.exists(prefix.resolve("conda-meta/pixi"))) {
      return Optional.of(ProjectTool.PIXI);
    }
    if (!prefix.endsWith(".venv") || host.exists(prefix.resolveSibling(UvLock.FILE))) {
      return Optional.empty();
    }
    return host.value(prefix.resolveSibling("poetry.lock"))
        .filter(lock -> lock.contains("\nname = \"torch\""))
        .map(_ -> ProjectTool.POETRY);
  }
}
