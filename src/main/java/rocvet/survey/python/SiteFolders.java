package rocvet.survey.python;

import java.nio.file.AccessMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rocvet.facts.Version;
import rocvet.host.Host;
import rocvet.host.Permission;
import rocvet.survey.files.KeyValueFile;

/** Works out a search path from the folders alone, as Python's site module would. */
public final class SiteFolders {
  private static final Pattern EDITABLE =
      Pattern.compile("['\"]torch['\"][:,] *['\"](/[^'\"\\x00]+?)(?:/__init__\\.py)?['\"]");
  private static final Pattern NUMBERED = Pattern.compile("python([0-9]\\.[0-9]+)t?");

  private SiteFolders() {}

  public static SearchPath guess(Host host, PythonChoice choice) {
    boolean venv = host.exists(choice.prefix().resolve("pyvenv.cfg"));
    Path real = host.real(choice.interpreter());
    Path installed = new PythonChoice(real, choice.why(), choice.trust()).prefix();
    Path prefix = venv ? choice.prefix() : installed;
    Map<String, String> config = venvConfig(host, prefix);
    Optional<Version> version = version(host, prefix, real, config);
    List<Path> own = sitesFor(host, prefix, version);
    List<Path> sites = new ArrayList<>(venv ? own : List.of());
    if (!venv || "true".equalsIgnoreCase(config.get("include-system-site-packages"))) {
      if (host.variable("PYTHONNOUSERSITE").isEmpty()) {
        userBase(host).ifPresent(base -> sites.addAll(sitesFor(host, base, version)));
      }
      // A venv that holds a copy of its interpreter names the original's folder.
      Optional<Path> base =
          venv && installed.equals(host.real(prefix))
              ? Optional.ofNullable(config.get("home"))
                  .map(home -> host.real(host.absolute(home)).getParent())
              : Optional.of(installed);
      base.ifPresent(folder -> sites.addAll(sitesFor(host, folder, version)));
    }
    SiteWalk walk = new SiteWalk(host, pythonPath(host), sites);
    List<Path> folders = walk.folders();
    boolean seen =
        !own.isEmpty()
            || (venv && host.access(prefix.resolve("lib"), AccessMode.READ) != Permission.DENIED);
    return new SearchPath(
        choice.interpreter(),
        prefix,
        version.orElse(null),
        folders,
        version.map(release -> prefix.resolve("lib/python" + release.series())).orElse(null),
        own.isEmpty() ? null : own.getFirst(),
        findTorch(host, folders).orElse(null),
        seen
            ? walk.opaque()
                .map(file -> file + " may add more, and this Python was not started")
                .orElse(null)
            : "this Python's own were not found, and it was not started");
  }

  /** The package folders of any Python under a prefix. conda's lib/python3.1 is a link to 3.1x. */
  public static List<Path> under(Host host, Path prefix) {
    List<Path> sites = new ArrayList<>();
    for (String lib : List.of("local/lib", "local/lib64", "lib", "lib64")) {
      for (Path python : host.children(prefix.resolve(lib), name -> name.startsWith("python"))) {
        Stream.of("site-packages", "dist-packages")
            .map(python::resolve)
            .filter(
                site ->
                    host.isDirectory(site)
                        && !host.isLink(python)
                        && !host.isLink(prefix.resolve(lib)))
            .forEach(sites::add);
      }
    }
    return sites;
  }

  /** A folder with no __init__.py is what an uninstall leaves behind, not a torch. */
  public static Optional<Path> findTorch(Host host, List<Path> folders) {
    Stream<Path> editable =
        host.children(
                folders,
                name -> name.contains("editable") && name.contains("torch") && name.endsWith(".py"))
            .flatMap(finder -> EDITABLE.matcher(host.value(finder).orElse("")).results())
            .map(match -> host.absolute(match.group(1)));
    return Stream.concat(folders.stream().map(folder -> folder.resolve("torch")), editable)
        .filter(
            torch ->
                host.exists(torch.resolve("__init__.py"))
                    || host.exists(torch.resolve("version.py")))
        .findFirst();
  }

  public static Map<String, String> venvConfig(Host host, Path prefix) {
    return KeyValueFile.parse(host.value(prefix.resolve("pyvenv.cfg")).orElse(""));
  }

  public static List<Path> pythonPath(Host host) {
    return host.entries("PYTHONPATH").stream()
        .map(entry -> host.absolute(entry).normalize())
        .toList();
  }

  public static Optional<Path> userBase(Host host) {
    return host.variable("PYTHONUSERBASE")
        .map(host::absolute)
        .or(() -> host.home().map(home -> home.resolve(".local")));
  }

  /** A venv's record is out of date once an upgrade has replaced the Python that it links to. */
  private static Optional<Version> version(
      Host host, Path prefix, Path interpreter, Map<String, String> config) {
    Optional<Version> named = versionIn(interpreter);
    return Version.parse(config.getOrDefault("version", config.get("version_info")))
        .or(() -> condaVersion(host, prefix))
        .filter(recorded -> named.isEmpty() || named.get().equals(recorded.series()))
        .or(() -> named)
        .or(
            () ->
                under(host, prefix).stream()
                    .flatMap(site -> versionIn(site).stream())
                    .max(Comparator.naturalOrder()));
  }

  private static Optional<Version> condaVersion(Host host, Path prefix) {
    String start = "python-";
    return host.children(prefix.resolve("conda-meta"), name -> name.startsWith(start)).stream()
        .flatMap(
            file ->
                Version.parse(String.valueOf(file.getFileName()).substring(start.length()))
                    .stream())
        .findFirst();
  }

  /** Debian's Python leaves /usr/local's site-packages to a Python that was built from source. */
  private static List<Path> sitesFor(Host host, Path prefix, Optional<Version> version) {
    List<Path> all = under(host, prefix);
    boolean debian = all.contains(prefix.resolve("lib/python3/dist-packages"));
    return all.stream()
        .filter(
            site ->
                versionIn(site).isEmpty() || versionIn(site).equals(version.map(Version::series)))
        .filter(
            site ->
                !(debian
                    && site.startsWith(prefix.resolve("local"))
                    && site.endsWith("site-packages")))
        .toList();
  }

  /** The version in an interpreter's name, or in that of a site folder's parent. */
  private static Optional<Version> versionIn(Path path) {
    Path named =
        path.toString().endsWith("-packages") ? Objects.requireNonNull(path.getParent()) : path;
    Matcher match = NUMBERED.matcher(String.valueOf(named.getFileName()));
    return match.matches() ? Version.parse(match.group(1)) : Optional.empty();
  }
}
