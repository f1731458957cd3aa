package rocvet.survey.python;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Version;
import rocvet.host.Host;
import rocvet.host.Resources;
import rocvet.host.process.CapturedProcess;
import rocvet.text.NotUtf8Exception;

/**
 * Where an interpreter looks for packages.
 *
 * @param library the standard library's folder; null if it is not known
 * @param site where an installer puts packages; null if it is not known
 * @param torch the package's folder; null if there is none
 * @param doubt why the folders may be more than these; null if they are known to be all
 */
public record SearchPath(
    Path interpreter,
    Path prefix,
    @Nullable Version version,
    List<Path> folders,
    @Nullable Path library,
    @Nullable Path site,
    @Nullable Path torch,
    @Nullable String doubt) {

  private static final Duration LIMIT = Duration.ofSeconds(5);
  private static final String START = "\0rocvet\0";

  /** Asks the interpreter itself, which alone knows of import hooks and shims. */
  public static SearchPath ask(Host host, PythonChoice choice) throws IOException {
    Map<String, String> variables = new HashMap<>(host.variables());
    // From 3.13, -c itself imports linecache, and would take the current folder's.
    variables.put("PYTHONSAFEPATH", "1");
    CapturedProcess.Result result =
        CapturedProcess.run(
            host.as(variables, host.workingDirectory()),
            choice.interpreter(),
            List.of("-B", "-c", Resources.text("python/search_path.py")),
            LIMIT);
    int start = result.output().lastIndexOf(START);
    if (start < 0 || !result.output().contains("\0end\0")) {
      String last = result.errors().strip().lines().reduce("", (_, line) -> line);
      throw new IOException(
          (result.status() == 0
                  ? "it did not answer as Python does"
                  : "it exited with status " + result.status())
              + (last.isEmpty() ? "" : ": " + last.substring(0, Math.min(last.length(), 200))));
    }
    Map<String, String> fields = new HashMap<>();
    // It was started without PYTHONPATH's relative entries, which the user's Python has.
    List<Path> withheld =
        host.entries("PYTHONPATH").stream().allMatch(entry -> entry.startsWith("/"))
            ? List.of()
            : SiteFolders.pythonPath(host);
    List<Path> folders = new ArrayList<>(withheld);
    for (String field : result.output().substring(start + START.length()).split("\0", -1)) {
      String[] pair = field.split("=", 2);
      if (pair.length == 2 && pair[0].equals("path")) {
        folders.add(host.absolute(pair[1]));
      } else if (pair.length == 2) {
        fields.put(pair[0], pair[1]);
      }
    }
    Function<String, Optional<Path>> path =
        key ->
            Optional.ofNullable(fields.get(key))
                .filter(text -> !text.isEmpty())
                .map(host::absolute);
    Optional<Path> torch =
        fields.containsKey("torch")
            ? path.apply("torch")
                .filter(origin -> origin.endsWith("__init__.py"))
                .map(Path::getParent)
            : SiteFolders.findTorch(host, folders);
    return new SearchPath(
        path.apply("executable").orElse(choice.interpreter()),
        path.apply("prefix").orElse(choice.prefix()),
        Version.parse(fields.get("version")).orElse(null),
        folders.stream().distinct().toList(),
        path.apply("library").orElse(null),
        path.apply("site").orElse(null),
        withheld.stream()
            .map(folder -> folder.resolve("torch"))
            .filter(folder -> host.exists(folder.resolve("__init__.py")))
            .findFirst()
            .or(() -> torch)
            .orElse(null),
        folders.stream()
            .filter(folder -> NotUtf8Exception.affects(folder) && !host.exists(folder))
            .findFirst()
            .map(folder -> "the name of " + folder + " is not valid UTF-8, so it was not read")
            .orElse(null));
  }
}
