package rocvet.repair;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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

  /** A path, in quotes if it has a comma, and then its hash. */
  private static final Pattern ROW = Pattern.compile("(?:\"(.*)\"|([^,]+)),([^,]*),[^,]*");

  /** The packages in a folder. Two of one name are both listed. */
  public static List<Distribution> in(Host host, Path site) {
    List<Distribution> found = new ArrayList<>();
    for (DistInfo info : DistInfo.in(host, site, _ -> true)) {
      List<Requirement> requires =
          host.value(info.path().resolve("METADATA"))
              .orElse("")
              .lines()
              .takeWhile(line -> !line.isEmpty())
              .filter(line -> line.startsWith(REQUIRES))
              .flatMap(line -> Requirement.parse(line.substring(REQUIRES.length())).stream())
              .toList();
      found.add(new Distribution(info.name(), info.version(), info.path(), requires));
    }
    return found;
  }

  /** Whether a package is made for one build of torch, and so comes and goes with that. */
  public static boolean isOfTheStack(String name) {
    return name.matches(
        "torch(vision|audio)?|(pytorch-)?triton(-rocm)?|rocm(-sdk-.+)?|amd-torch(vision)?-.+");
  }

  /** The files that its RECORD lists, each with its hash or an empty text. */
  Map<Path, String> files(Host host) throws IOException {
    Map<Path, String> files = new LinkedHashMap<>();
    Path record = info.resolve("RECORD");
    for (String line :
        host.isFile(record) ? host.text(record).lines().toList() : List.<String>of()) {
      Matcher row = ROW.matcher(line);
      try {
        if (row.matches()) {
          String path = row.group(1) == null ? row.group(2) : row.group(1).replace("\"\"", "\"");
          files.put(info.resolveSibling(path).normalize(), row.group(3));
        }
      } catch (InvalidPathException e) {
        // No file has that name.
      }
    }
    return files;
  }

  @Override
  public String toString() {
    return name + " " + version;
  }
}
