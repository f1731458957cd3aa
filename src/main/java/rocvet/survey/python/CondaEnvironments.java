package rocvet.survey.python;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rocvet.host.Host;

/** Finds the environments of conda, mamba and micromamba, and starts none of those programs. */
public final class CondaEnvironments {
  private static final List<String> USUAL_IN_HOME =
      List.of(
          "miniforge3",
          "miniconda3",
          "anaconda3",
          "mambaforge",
          "miniconda",
          "anaconda",
          "conda",
          "micromamba",
          ".local/share/mamba");
  private static final List<String> USUAL_IN_OPT =
      List.of("conda", "miniforge3", "miniconda3", "anaconda3");
  private static final Pattern ENVS_DIRS =
      Pattern.compile("envs_(?:dirs|path) *+:\\s*+(?:\\[([^\\]]*+)\\])?");
  private static final Pattern VARIABLE = Pattern.compile("\\$(?:\\{(\\w++)\\}|(\\w++))");

  private CondaEnvironments() {}

  /**
   * What {@code conda activate NAME} would activate. The conda in use gives one answer. If it has
   * none, or none is in use, every other install's environment of that name is returned.
   */
  public static List<Path> named(Host host, String name) {
    return named(host, name, rootsInUse(host));
  }

  /** Likewise for the conda that is installed in that folder, as when its conda.sh is sourced. */
  public static List<Path> named(Host host, String name, Path root) {
    return named(host, name, List.of(root));
  }

  private static List<Path> named(Host host, String name, List<Path> roots) {
    if (name.isEmpty() || name.contains("/") || name.contains("\0") || name.matches("\\.\\.?")) {
      return List.of();
    }
    Stream<Path> known =
        name.equals("base")
            ? roots.stream()
            : envsFolders(host, roots).stream().map(folder -> folder.resolve(name));
    return known
        .filter(prefix -> isEnvironment(host, prefix))
        .findFirst()
        .map(List::of)
        .orElseGet(
            () -> all(host).stream().filter(prefix -> nameOf(host, prefix).equals(name)).toList());
  }

  /** Those of conda's own list, and of every install that can be found. */
  public static List<Path> all(Host host) {
    List<Path> roots = new ArrayList<>(rootsInUse(host));
    host.home().ifPresent(home -> USUAL_IN_HOME.forEach(name -> roots.add(home.resolve(name))));
    USUAL_IN_OPT.forEach(name -> roots.add(Path.of("/opt", name)));
    Stream<Path> listed =
        host.home().flatMap(home -> host.value(home.resolve(".conda/environments.txt"))).stream()
            .flatMap(String::lines)
            .map(String::strip)
            .filter(line -> line.startsWith("/") && line.indexOf('\0') < 0)
            .map(Path::of);
    List<Path> found =
        Stream.of(host.children(envsFolders(host, roots), _ -> true), listed, roots.stream())
            .flatMap(paths -> paths)
            .distinct()
            .filter(prefix -> isEnvironment(host, prefix))
            .toList();
    return Folders.distinct(host, found);
  }

  /** "base" for the folder that conda itself is installed in. */
  public static String nameOf(Host host, Path prefix) {
    return host.exists(prefix.resolve("condabin")) ? "base" : String.valueOf(prefix.getFileName());
  }

  private static boolean isEnvironment(Host host, Path prefix) {
    return host.isDirectory(prefix.resolve("conda-meta"));
  }

  private static List<Path> rootsInUse(Host host) {
    Stream<Path> programs =
        Stream.of(
                host.variable("CONDA_EXE").map(host::absolute),
                host.which("conda").map(host::real),
                host.which("mamba").map(host::real))
            .flatMap(Optional::stream)
            .map(program -> program.resolve("../..").normalize());
    Stream<Path> stated =
        Stream.of("MAMBA_ROOT_PREFIX", "CONDA_ROOT")
            .flatMap(name -> host.variable(name).stream())
            .map(host::absolute);
    Stream<Path> active =
        host.variable("CONDA_PREFIX").map(host::absolute).stream()
            .flatMap(prefix -> Stream.of(prefix, prefix.resolve("../..").normalize()))
            .filter(root -> host.exists(root.resolve("condabin")));
    return Stream.of(programs, stated, active).flatMap(roots -> roots).distinct().toList();
  }

  /** In the order of conda's {@code context.envs_dirs}. */
  private static List<Path> envsFolders(Host host, List<Path> roots) {
    List<String> stated = new ArrayList<>(host.entries("CONDA_ENVS_PATH"));
    stated.addAll(host.entries("CONDA_ENVS_DIRS"));
    List<Path> files = new ArrayList<>();
    host.variable("CONDARC").map(host::absolute).ifPresent(files::add);
    host.home()
        .ifPresent(
            home ->
                Stream.of(".mambarc", ".condarc", ".conda/.condarc", ".config/conda/.condarc")
                    .forEach(name -> files.add(home.resolve(name))));
    roots.forEach(root -> files.add(root.resolve(".condarc")));
    files.add(Path.of("/etc/conda/.condarc"));
    files.forEach(file -> stated.addAll(envsDirs(host.value(file).orElse(""))));
    List<Path> folders = new ArrayList<>();
    stated.forEach(entry -> expanded(host, entry).ifPresent(folders::add));
    Optional<Path> users = host.home().map(home -> home.resolve(".conda/envs"));
    for (Path root : roots) {
      if (!host.isWritable(root)) {
        users.ifPresent(folders::add);
      }
      folders.add(root.resolve("envs"));
    }
    users.ifPresent(folders::add);
    return folders.stream().distinct().toList();
  }

  /** The one key of a .condarc that matters here, as a list in either of YAML's forms. */
  static List<String> envsDirs(String condarc) {
    List<String> items = new ArrayList<>();
    boolean inside = false;
    for (String line : condarc.lines().toList()) {
      int comment = line.indexOf(" #");
      String code = (comment < 0 ? line : line.substring(0, comment)).strip();
      Matcher key = ENVS_DIRS.matcher(code);
      if (key.matches()) {
        inside = key.group(1) == null;
        items.addAll(inside ? List.of() : List.of(key.group(1).split(",", -1)));
      } else if (inside && code.startsWith("- ")) {
        items.add(code.substring(2));
      } else if (!code.isEmpty() && !code.startsWith("#")) {
        inside = false;
      }
    }
    return items.stream().map(item -> item.strip().replaceAll("^['\"]|['\"]$", "")).toList();
  }

  private static Optional<Path> expanded(Host host, String entry) {
    String path =
        VARIABLE
            .matcher(entry.startsWith("~/") ? "$HOME" + entry.substring(1) : entry)
            .replaceAll(
                match ->
                    Matcher.quoteReplacement(
                        host.variable(match.group(match.group(1) == null ? 2 : 1))
                            .orElse(match.group())));
    return path.startsWith("/") && path.indexOf('\0') < 0
        ? Optional.of(Path.of(path))
        : Optional.empty();
  }
}
