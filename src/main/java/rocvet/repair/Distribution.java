package rocvet.repair;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import rocvet.facts.Requirement;
import rocvet.host.Host;
import rocvet.survey.files.DistInfo;

/**
 * An installed package, with what an installer must know of it.
 *
 * @param info its dist-info or egg-info
 */
public record Distribution(String name, String version, Path info, List<Requirement> requires) {
  private static final String REQUIRES = "Requires-Dist:";

  /** The packages in a folder. Two of one name are both listed. */
  public static List<Distribution> in(Host host, Path site) {
    List<Distribution> found = new ArrayList<>();
    for (DistInfo info : DistInfo.in(host, site, _ -> true)) {
      List<Requirement> requires =
          requirements(host, info.path())
              .flatMap(text -> Requirement.parse(text).stream())
              .toList();
      found.add(new Distribution(info.name(), info.version(), info.path(), requires));
    }
    return found;
  }

  /** An egg-info, as conda and old pips leave, lists what always applies before any section. */
  private static Stream<String> requirements(Host host, Path info) {
    if (info.toString().endsWith(".egg-info")) {
      return host.value(info.resolve("requires.txt"))
          .orElse("")
          .lines()
          .takeWhile(line -> !line.startsWith("["));
    }
    return host.value(info.resolve("METADATA"))
        .orElse("")
        .lines()
        .takeWhile(line -> !line.isEmpty())
        .filter(line -> line.startsWith(REQUIRES))
        .map(line -> line.substring(REQUIRES.length()));
  }

  /** Whether a package is made for one build of torch, and so comes and goes with that. */
  public static boolean isOfTheStack(String name) {
    return name.matches(
        "torch(vision|audio)?|(pytorch-)?triton(-rocm)?|rocm(-sdk-.+)?|amd-torch(vision)?-.+");
  }

  /** The files that its RECORD or an old pip's list names, each with its hash or an empty text. */
  Map<Path, String> files(Host host) throws IOException {
    Map<Path, String> files = new LinkedHashMap<>();
    Path site = info.resolveSibling("");
    for (String line : lines(host, "RECORD")) {
      // A path, in quotes if it has a comma, and then its hash and its size.
      int size = line.lastIndexOf(',');
      int hash = line.lastIndexOf(',', size - 1);
      if (hash > 0) {
        String path =
            hash > 2 && line.startsWith("\"")
                ? line.substring(1, hash - 1).replace("\"\"", "\"")
                : line.substring(0, hash);
        put(files, site, path, line.substring(hash + 1, size));
      }
    }
    if (files.isEmpty()) {
      lines(host, "installed-files.txt").forEach(line -> put(files, info, line, ""));
    }
    return files;
  }

  private List<String> lines(Host host, String name) throws IOException {
    Path file = info.resolve(name);
    return host.isFile(file) ? host.text(file).lines().toList() : List.of();
  }

  private static void put(Map<Path, String> files, Path start, String path, String hash) {
    try {
      Path file = start.resolve(path);
      files.put(path.contains("./") || path.endsWith(".") ? file.normalize() : file, hash);
    } catch (InvalidPathException e) {
      // No file has that name.
    }
  }

  @Override
  public String toString() {
    return name + " " + version;
  }
}
