package rocvet.survey.files;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rocvet.facts.PythonPackage;
import rocvet.host.Host;

/**
 * A dist-info or egg-info, and what its name says of the package.
 *
 * @param name in the normal form
 */
public record DistInfo(String name, String version, Path path) {
  private static final Pattern NAME =
      Pattern.compile("([\\w.]+)-([0-9][^-]*)(?:-py[0-9].*)?\\.(?:dist|egg)-info");

  /** Those in a folder of packages whose file names pass a test. */
  public static List<DistInfo> in(Host host, Path site, Predicate<String> wanted) {
    List<DistInfo> found = new ArrayList<>();
    for (Path entry : host.children(site, name -> name.endsWith("-info") && wanted.test(name))) {
      Matcher match = NAME.matcher(String.valueOf(entry.getFileName()));
      if (match.matches()) {
        found.add(new DistInfo(PythonPackage.normalName(match.group(1)), match.group(2), entry));
      }
    }
    return found;
  }
}
