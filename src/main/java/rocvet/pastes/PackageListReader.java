package rocvet.pastes;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import rocvet.facts.PythonPackage;

/** Reads lists of installed packages, as pip, uv, conda and collect_env print them. */
final class PackageListReader {
  /** All its numbers must be there, or a text that is cut short would give another release. */
  static final String VERSION =
      "\\d{1,4}\\.\\d{1,3}\\.\\d{1,3}[\\w.]{0,40}(?:\\+(?!rocm\\d*\\.?$)[\\w.]{1,80})?";

  private static final String NAME = "([A-Za-z][\\w.-]{0,60})";
  private static final int MOST = 2000;

  /** Each has the name, the version and, perhaps, conda's build. */
  private static final List<Pattern> FORMS =
      List.of(
          // list, freeze, conda list and export, uv's tree and its report of an install
          Pattern.compile(
              "^(?:\\[(?:pip3?|conda)\\] |[-+*] |[├└─│ ]+)?"
                  + NAME
                  + "(?:==?| v?)("
                  + VERSION
                  + ")(?:[ =](\\w[\\w.]*_[\\w.]+)(?: \\S+)?| /\\S+| \\(from \\S+)?$"),
          // freeze, for a wheel that was installed from a file or an address
          Pattern.compile("^" + NAME + " @ \\S+/\\w+-(" + VERSION + ")-()\\S+\\.whl"),
          Pattern.compile("\"name\": ?\"" + NAME + "\", ?\"version\": ?\"(" + VERSION + ")\"()"),
          // pip show, with its first two lines joined
          Pattern.compile("^Name: " + NAME + " Version: (" + VERSION + ")()$"));

  private static final Pattern INSTALLED = Pattern.compile(" " + NAME + "-(" + VERSION + ")()");

  private PackageListReader() {}

  /** The build is conda's, such as py3.12_cuda12.4_cudnn9.1.0_0, or else empty. */
  record Listed(String version, String build, Line line) {}

  /** By normal name. The first list counts, unless an installer then reports a change. */
  static Map<String, Listed> in(PastedText text) {
    Map<String, Listed> packages = new LinkedHashMap<>();
    String above = "";
    for (Line line : text.lines()) {
      String whole = line.text().replace("%2B", "+");
      String entry = whole.startsWith("Version: ") ? above + " " + whole : whole;
      above = whole.startsWith("\"name\"") || whole.startsWith("Name: ") ? whole : "";
      if (whole.startsWith("Successfully installed ")) {
        INSTALLED.matcher(whole).results().forEach(match -> add(packages, match, line, true));
      } else if (entry.indexOf('.') > 0) {
        FORMS.stream()
            .map(form -> form.matcher(entry))
            .filter(match -> match.find())
            .findFirst()
            .ifPresent(match -> add(packages, match, line, entry.startsWith("+ ")));
      }
    }
    return packages;
  }

  private static void add(
      Map<String, Listed> packages, MatchResult match, Line line, boolean news) {
    String build = match.group(3) == null ? "" : match.group(3);
    String name = PythonPackage.normalName(match.group(1));
    // "PyTorch 2.4.0" with no build of conda's is a person's spelling, which is no list.
    String key = name.equals("pytorch") && !build.isEmpty() ? "torch" : name;
    if (packages.size() < MOST && (news || !packages.containsKey(key))) {
      packages.put(key, new Listed(match.group(2), build, line));
    }
  }
}
