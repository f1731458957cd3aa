package rocvet.commands.install;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import rocvet.facts.PythonEnvironment;
import rocvet.host.FileTree;
import rocvet.host.Host;
import rocvet.host.IoErrors;
import rocvet.host.process.CapturedProcess;

/** The environment that --venv asks for, where there is none yet. */
final class NewVenv {
  private static final Duration LIMIT = Duration.ofMinutes(5);

  private final Host host;
  private final Path folder;
  private final boolean existed;
  private volatile boolean made;

  NewVenv(Host host, Path folder) {
    this.host = host;
    this.folder = folder;
    existed = host.exists(folder) || host.isLink(folder);
    if (existed && !isEmpty()) {
      throw Refusal.failed(
          "--venv " + folder + ": that is neither a venv nor an empty folder. Name a new folder.");
    }
  }

  Path folder() {
    return folder;
  }

  /** Debian's Python cannot give a venv its pip without python3-venv, and uv needs none. */
  void make(PythonEnvironment from) {
    if (host.exists(folder) != existed || (existed && !isEmpty())) {
      throw Refusal.failed(folder + " was changed by another program just now.");
    }
    made = true;
    String target = host.physical(folder).toString();
    Optional<String> failure = run(from.interpreter(), List.of("-I", "-m", "venv", target));
    Optional<Path> uv = PackageTool.findUv(host, from.interpreter());
    if (failure.isPresent() && uv.isPresent()) {
      remove();
      String python = host.physical(from.interpreter()).toString();
      failure = run(uv.get(), List.of("venv", "--no-project", "--python", python, target));
    }
    if (failure.isPresent()) {
      throw Refusal.failed(
          "The environment could not be made: "
              + failure.get()
              + ". On Debian and Ubuntu that needs the package python3-venv, or uv.");
    }
  }

  /** Only what {@link #make} has put in a folder that was empty or not there. */
  void remove() {
    try {
      FileTree tree = new FileTree(host);
      for (Path each : made ? host.children(folder, _ -> true) : List.<Path>of()) {
        tree.remove(each);
      }
      if (made && !existed) {
        tree.delete(folder);
      }
    } catch (IOException e) {
      // An environment with nothing in it is left, and the next run can use it.
    }
  }

  private boolean isEmpty() {
    try {
      return host.list(folder).isEmpty();
    } catch (IOException e) {
      return false;
    }
  }

  /** Why it failed, if it did. */
  private Optional<String> run(Path program, List<String> arguments) {
    try {
      CapturedProcess.Result result = CapturedProcess.run(host, program, arguments, LIMIT);
      return result.status() == 0
          ? Optional.empty()
          : Optional.of(
              (result.errors() + result.output()).strip().lines().findFirst().orElse("it failed"));
    } catch (IOException e) {
      return Optional.of(IoErrors.describe(e));
    }
  }
}
