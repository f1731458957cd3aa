package rocvet.commands.install;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.causes.remedies.Installer;
import rocvet.cli.Terminal;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.PythonSetup;
import rocvet.facts.Requirement;
import rocvet.host.Host;
import rocvet.host.IoErrors;
import rocvet.host.process.AttachedProcess;
import rocvet.host.process.CapturedProcess;
import rocvet.host.process.StreamingProcess;
import rocvet.output.Screen;
import rocvet.repair.InstallFolder;
import rocvet.text.Shell;

/**
 * The environment's own pip or uv, which does all the fetching, with the user's proxies and
 * certificates. It installs only into a staging folder, and never removes anything.
 *
 * @param uv null for pip
 * @param pip the arguments with which Python starts pip
 */
record PackageTool(Terminal terminal, Path python, @Nullable Path uv, List<String> pip) {
  private static final Duration LISTING = Duration.ofMinutes(3);
  private static final Pattern ROCM_VERSION = Pattern.compile("[0-9][\\w.]*\\+rocm[\\w.]*\\w");
  private static final Pattern TROUBLE =
      Pattern.compile(
          "(?i)\\b40[13]\\b|unauthorized|forbidden|refused|timed out|certificate|proxy ?error"
              + "|name resolution|not known|unreachable|failed to fetch|cause:.*error");

  /** pip 22.3 to 23.1 reject a package that is not asked for in its own spelling. */
  private static final Map<String, String> SPELLINGS =
      Map.of(
          "typing-extensions", "typing_extensions", "jinja2", "Jinja2", "markupsafe", "MarkupSafe");

  /**
   * These would send files elsewhere, or choose another torch. A stale family fails rocm's build.
   */
  private static final List<String> UNSET =
      List.of("PIP_TARGET", "PIP_PREFIX", "PIP_ROOT", "UV_TORCH_BACKEND", "ROCM_SDK_TARGET_FAMILY");

  static PackageTool of(Terminal terminal, PythonSetup setup) {
    Host host = terminal.host();
    PythonEnvironment environment = Objects.requireNonNull(setup.environment());
    Path python = environment.interpreter();
    Optional<Path> uv = findUv(host, environment);
    boolean hasPip = setup.find("pip").isPresent();
    if (uv.isPresent() && (Installer.of(setup).uv() || !hasPip)) {
      return new PackageTool(terminal, python, uv.get(), List.of());
    }
    if (hasPip) {
      return new PackageTool(terminal, python, null, List.of("-m", "pip"));
    }
    // Python's own copy of pip runs from its wheel, and so adds nothing to the environment.
    List<Path> folders =
        Stream.concat(
                environment.searchPath().stream().map(each -> each.resolve("ensurepip/_bundled")),
                Stream.of(Path.of("/usr/share/python-wheels")))
            .toList();
    return host.children(folders, name -> name.matches("pip-.*\\.whl"))
        .findFirst()
        .map(
            wheel ->
                new PackageTool(terminal, python, null, List.of(host.physical(wheel) + "/pip")))
        .orElseThrow(
            () ->
                Refusal.failed(
                    "This environment has no pip, and uv is not on PATH. Add pip first; on Debian"
                        + " and Ubuntu that needs the package python3-venv.",
                    Shell.quote(python) + " -m ensurepip"));
  }

  static Optional<Path> findUv(Host host, PythonEnvironment environment) {
    Stream<Path> usual =
        Stream.concat(
            Stream.of(environment.interpreter().resolveSibling("uv")),
            host.home().stream()
                .flatMap(home -> Stream.of(".local/bin/uv", ".cargo/bin/uv").map(home::resolve)));
    return host.which("uv").or(() -> usual.filter(host::isExecutable).findFirst());
  }

  String name() {
    return uv == null ? "pip" : "uv";
  }

  /** The ROCm builds of a package that an index has. Nothing is downloaded but its list. */
  List<String> versions(PackageIndex index, String name) {
    List<String> lines;
    if (!index.wheels().isEmpty()) {
      lines =
          index.wheels().stream()
              .filter(file -> file.startsWith(name + "-"))
              .map(file -> file.replace("%2B", "+"))
              .toList();
    } else if (uv == null) {
      lines = ask(index, "Available versions:", List.of("index", "versions", "--pre", name));
    } else {
      // uv has no command for this. With wheels forbidden, its log names each version that it
      // tries but the newest, and a version that cannot exist makes it name that one.
      lines = new ArrayList<>();
      for (String range : List.of(">=0.15", ">9999")) {
        List<String> words = new ArrayList<>(List.of("install", "-v", "--dry-run", "--reinstall"));
        words.addAll(List.of("--break-system-packages", "--prerelease=allow", "--no-deps"));
        words.addAll(List.of("--no-binary", name, name + range));
        lines.addAll(ask(index, "compatible version of " + name + " |Because ", words));
      }
    }
    return lines.stream()
        .flatMap(line -> ROCM_VERSION.matcher(line).results())
        .map(MatchResult::group)
        .distinct()
        .toList();
  }

  /** Puts these packages in the folder's staging prefix, without what they require. */
  void fetch(PackageIndex index, List<Requirement> wanted, InstallFolder folder) {
    Host host = terminal.host();
    List<String> words = new ArrayList<>(List.of("install", "--no-deps", "--prefix"));
    words.add(host.physical(folder.staging()).toString());
    if (uv == null) {
      // Without the first, pip would remove the installed torch. Before 23.3 its cache cannot
      // hold a wheel over 4 GiB.
      words.addAll(List.of("--ignore-installed", "--no-cache-dir", "--no-warn-script-location"));
    } else if (!index.wheels().isEmpty()) {
      words.add("--no-index");
    }
    for (Requirement each : wanted) {
      words.add(
          SPELLINGS.getOrDefault(each.name(), each.name()) + String.join(",", each.clauses()));
    }
    Host child = child(index, Map.of("TMPDIR", host.physical(folder.scratch()).toString()));
    List<String> output = new ArrayList<>();
    int status;
    try {
      terminal.out().flush();
      status =
          terminal.isTerminal(2) && !index.hasSecrets()
              ? AttachedProcess.run(child, program(), arguments(words))
              : relay(child, index, words, output);
    } catch (IOException e) {
      throw Refusal.failed(name() + " could not be started: " + IoErrors.describe(e) + ".");
    }
    if (status != 0) {
      String said = String.join("\n", output).toLowerCase(Locale.ROOT);
      throw Refusal.failed(
          said.contains("no space left") || said.contains("quota exceeded")
              ? "The disk is full. Free some room, and run this again."
              : name()
                  + " could not fetch the packages from "
                  + index
                  + "; its own message is above. Check the network and the room on the disk, and"
                  + " run this again. --index-url names a mirror.");
    }
  }

  private int relay(Host child, PackageIndex index, List<String> words, List<String> output)
      throws IOException {
    try (StreamingProcess process =
        new StreamingProcess(child, program(), arguments(words), () -> {})) {
      while (!process.isDone()) {
        process
            .nextLine()
            .map(index::hide)
            .ifPresent(
                line -> {
                  output.add(line);
                  terminal.printError("  " + Screen.printable(line.stripTrailing()) + "\n");
                });
      }
      return process.status();
    }
  }

  /** The lines of the answer that have a match. Fails if they name nothing for want of access. */
  private List<String> ask(PackageIndex index, String wanted, List<String> words) {
    try {
      CapturedProcess.Result result =
          CapturedProcess.run(child(index, Map.of()), program(), arguments(words), LISTING);
      List<String> all = (result.output() + "\n" + result.errors()).lines().toList();
      List<String> lines = all.stream().filter(Pattern.compile(wanted).asPredicate()).toList();
      Optional<String> trouble =
          all.stream()
              .filter(line -> !line.startsWith("DEBUG") && TROUBLE.matcher(line).find())
              .reduce((_, last) -> last);
      if (trouble.isPresent() && lines.stream().noneMatch(ROCM_VERSION.asPredicate())) {
        throw Refusal.failed(
            name()
                + " could not read "
                + index
                + ". It said: "
                + index.hide(trouble.get().strip()));
      }
      return lines;
    } catch (IOException e) {
      throw Refusal.failed(name() + " could not read " + index + ": " + IoErrors.describe(e) + ".");
    }
  }

  private Path program() {
    return uv == null ? python : uv;
  }

  private List<String> arguments(List<String> words) {
    List<String> all = new ArrayList<>(uv == null ? pip : List.of("pip"));
    all.addAll(words);
    if (uv != null) {
      all.addAll(List.of("--python", terminal.host().physical(python).toString()));
    }
    return all;
  }

  /** Each index that the user has set up gives way to this one, lest its CUDA torch win. */
  private Host child(PackageIndex index, Map<String, String> more) {
    Host host = terminal.host();
    Map<String, String> variables = new HashMap<>(host.variables());
    variables.keySet().removeAll(UNSET);
    variables.putAll(more);
    variables.put("PYTHONDONTWRITEBYTECODE", "1");
    boolean flat = !index.wheels().isEmpty();
    if (uv != null) {
      variables.put(flat ? "UV_FIND_LINKS" : "UV_INDEX", index.url());
      return host.as(variables, host.workingDirectory());
    }
    variables.put(flat ? "PIP_FIND_LINKS" : "PIP_INDEX_URL", index.url());
    variables.put("PIP_EXTRA_INDEX_URL", index.url());
    variables.put("PIP_NO_INDEX", flat ? "1" : "0");
    variables.put("PIP_USER", "0");
    variables.put("PIP_NO_INPUT", "1");
    variables.put("PIP_DISABLE_PIP_VERSION_CHECK", "1");
    // python -m would take a pip.py of the current folder.
    return host.as(variables, Path.of("/"));
  }
}
