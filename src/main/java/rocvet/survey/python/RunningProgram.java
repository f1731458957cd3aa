package rocvet.survey.python;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.host.Host;
import rocvet.host.IoErrors;
import rocvet.survey.system.AccessReader;
import rocvet.survey.system.PlatformReader;
import rocvet.text.BadInputException;

/**
 * Another process, such as a notebook's kernel.
 *
 * @param host the machine with that process's variables and working directory
 * @param interpreter null if it is not Python
 * @param ours whether it runs as this user, so that its interpreter may be started
 */
public record RunningProgram(Path folder, Host host, @Nullable Path interpreter, boolean ours) {

  public static RunningProgram find(Host host, long pid) {
    Path folder = Path.of("/proc", Long.toString(pid));
    Map<String, String> variables = new HashMap<>();
    List<String> arguments;
    boolean ours;
    try {
      for (String entry : host.text(folder.resolve("environ")).split("\0", -1)) {
        int equals = entry.indexOf('=');
        if (equals > 0) {
          variables.putIfAbsent(entry.substring(0, equals), entry.substring(equals + 1));
        }
      }
      arguments = List.of(host.text(folder.resolve("cmdline")).split("\0", -1));
      ours = host.ownership(folder).uid() == host.ownership(AccessReader.SELF).uid();
    } catch (IOException e) {
      throw new BadInputException(
          "--pid "
              + pid
              + ": "
              + (host.exists(folder)
                  ? "its variables cannot be read: " + IoErrors.describe(e)
                  : "no such process"));
    }
    Host theirs =
        host.as(variables, host.linkTarget(folder.resolve("cwd")).orElse(host.workingDirectory()));
    if (PlatformReader.container(theirs, folder.resolve("root")).isPresent()
        && PlatformReader.container(host, Path.of("/")).isEmpty()) {
      throw new BadInputException(
          "--pid " + pid + ": it runs in a container; run rocvet inside that container");
    }
    return new RunningProgram(
        folder, theirs, interpreter(theirs, folder, arguments.getFirst()), ours);
  }

  /** The machine as a process of this user's sees it, to start other programs in its place. */
  public static Host ownHost(Host host, long pid) {
    RunningProgram program = find(host, pid);
    if (!program.ours()) {
      throw new BadInputException(
          "--pid " + pid + ": it is another user's, and rocvet does not run another user's code");
    }
    return program.host();
  }

  /** The executable is the base Python. Only the name that it was started by shows its venv. */
  private static @Nullable Path interpreter(Host host, Path folder, String name) {
    Optional<Path> executable = host.linkTarget(folder.resolve("exe"));
    Optional<Path> started =
        name.contains("/") ? Optional.of(host.absolute(name)) : host.whichInShell(name);
    // Programs such as Ray and vLLM overwrite that name.
    Optional<Path> active =
        host.variable("VIRTUAL_ENV").map(venv -> host.absolute(venv).resolve("bin/python"));
    return Stream.of(started, active)
        .flatMap(Optional::stream)
        .filter(path -> executable.isEmpty() || host.real(path).equals(executable.get()))
        .findFirst()
        .or(() -> executable)
        .filter(
            path ->
                PythonChoice.isInterpreterName(host.real(path))
                    || PythonChoice.isInterpreterName(path))
        .orElse(null);
  }
}
