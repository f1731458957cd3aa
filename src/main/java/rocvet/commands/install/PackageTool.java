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
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.causes.remedies.Installer;
import rocvet.cli.Terminal;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.PythonSetup;
import rocvet.facts.Requirement;
import rocvet.facts.Secrets;
import rocvet.host.Host;
import rocvet.host.IoErrors;
import rocvet.host.process.AttachedProcess;
import rocvet.host.process.CapturedProcess;
import rocvet.host.process.StreamingProcess;
import rocvet.output.Screen;
import rocvet.repair.InstallFolder;
import rocvet.survey.python.PipConfig;
import rocvet.text.Shell;

/**
 * The environment's own pip or uv, which does all the fetching, with the user's proxies and
 * certificates. It installs only into a staging folder, and never removes anything.
 *
 * @param uv null for pip
 * @param pip the arguments with which Python starts pip
 */
record PackageTool(
    Terminal terminal, Path prefix, Path python, @Nullable Path uv, List<String> pip) {
  private static final Duration LISTING = Duration.ofMinutes(3);
  private static final Duration RESOLVING = Duration.ofHours(2);
  private static final int SHOWN_LINES = 40;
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

  /** What a run said that the user did not watch. */
  record Answer(boolean failed, List<String> lines) {
    boolean says(String pattern) {
      return lines.stream().anyMatch(Pattern.compile(pattern).asPredicate());
    }

    boolean lacksAccess() {
      return lines.stream().anyMatch(TROUBLE.asPredicate()) || says("(?i)no space left");
    }
  }

  static String spelled(Requirement requirement) {
    String name = requirement.name();
    return SPELLINGS.getOrDefault(name, name) + requirement.toString().substring(name.length());
  }

  static PackageTool of(Terminal terminal, PythonSetup setup) {
    Host host = terminal.host();
    PythonEnvironment environment = Objects.requireNonNull(setup.environment());
    Path python = environment.interpreter();
    Optional<Path> uv = findUv(host, python);
    boolean hasPip = setup.find("pip").isPresent();
    if (uv.isPresent() && (Installer.of(setup).uv() || !hasPip)) {
      return new PackageTool(terminal, environment.prefix(), python, uv.get(), List.of());
    }
    if (hasPip) {
      return new PackageTool(terminal, environment.prefix(), python, null, List.of("-m", "pip"));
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
                new PackageTool(
                    terminal,
                    environment.prefix(),
                    python,
                    null,
                    List.of(host.physical(wheel) + "/pip")))
        .orElseThrow(
            () ->
                Refusal.failed(
                    "This environment has no pip, and uv is not on PATH. Add pip first; on Debian"
                        + " and Ubuntu that needs the package python3-venv.",
                    Shell.quote(python) + " -m ensurepip"));
  }

  static Optional<Path> findUv(Host host, Path python) {
    Stream<Path> usual =
        Stream.concat(
            Stream.of(python.resolveSibling("uv")),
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
    List<String> words = new ArrayList<>();
    if (uv != null && !index.wheels().isEmpty()) {
      words.add("--no-index");
    }
    words.addAll(withoutExtras(wanted));
    Host child = child(index, scratchIn(folder));
    if (wanted.stream().anyMatch(each -> each.name().equals("triton"))) {
      // uv would heed the override by which a project keeps PyPI's out.
      child = child.as(child.variables(), Path.of("/"));
    }
    stage(
        child,
        words,
        folder,
        index.hasSecrets() ? index::hide : null,
        "the packages from " + index,
        " --index-url names a mirror.");
  }

  /** Likewise from the user's own indexes. */
  void fetchAsUsual(Requirement wanted, InstallFolder folder) {
    relay("Trying your usual index for " + wanted.name() + ".");
    fetch("torch", withoutExtras(List.of(wanted)), folder, Secrets::cut);
  }

  private static List<String> withoutExtras(List<Requirement> wanted) {
    return wanted.stream()
        .map(each -> spelled(new Requirement(each.name(), List.of(), each.clauses(), "")))
        .toList();
  }

  /** Likewise what those arguments name, from the user's own indexes. */
  void fetch(String label, List<String> words, InstallFolder folder, UnaryOperator<String> hide) {
    stage(usual(scratchIn(folder)), words, folder, hide, "the packages of " + label, "");
  }

  /** Has it say what it would install. */
  Answer dryRun(List<String> words, InstallFolder folder) throws IOException {
    List<String> all = new ArrayList<>(List.of("install", "--dry-run"));
    all.addAll(words);
    return answer(usual(scratchIn(folder)), program(), arguments(all));
  }

  /** With a pip that lies in the folder of this install alone; empty if it cannot be fetched. */
  Optional<PackageTool> withNewerPip(InstallFolder folder) throws IOException {
    Path target = terminal.host().physical(folder.scratch().resolve("pip"));
    List<String> words = List.of("install", "--target", target.toString(), "pip>=22.2");
    return Optional.of(answer(usual(scratchIn(folder)), python, arguments(words)))
        .filter(answer -> !answer.failed())
        .map(_ -> new PackageTool(terminal, prefix, python, null, List.of(target + "/pip")));
  }

  /** Has uv lock the project in that folder. It makes no environment for that. */
  Answer lock(Path project, PackageIndex index) throws IOException {
    Host host = terminal.host();
    Map<String, String> variables = new HashMap<>(host.variables());
    variables.keySet().removeAll(UNSET);
    variables.keySet().removeIf(name -> name.matches("UV_(FROZEN|LOCKED|PROJECT|WORKING_DIR.*)"));
    List<String> login = index.login();
    for (int at = 0; at < login.size(); at++) {
      variables.put("UV_INDEX_ROCM_" + (at == 0 ? "USERNAME" : "PASSWORD"), login.get(at));
    }
    return answer(
        host.as(variables, project),
        findUv(host, python).orElseThrow(() -> new IOException("uv is gone")),
        List.of("lock", "--python", host.physical(python).toString()));
  }

  /** The end of it, where an installer says why it failed. */
  void show(Answer answer, UnaryOperator<String> hide) {
    terminal.out().flush();
    List<String> lines = answer.lines().stream().filter(line -> !line.isBlank()).toList();
    lines.stream().skip(Math.max(0, lines.size() - SHOWN_LINES)).map(hide).forEach(this::relay);
  }

  private static Answer answer(Host child, Path program, List<String> arguments)
      throws IOException {
    CapturedProcess.Result result = CapturedProcess.run(child, program, arguments, RESOLVING);
    String said = (result.output() + "\n" + result.errors()).replaceAll("\\e\\[[0-9;]*m", "");
    return new Answer(result.status() != 0, said.lines().toList());
  }

  private Map<String, String> scratchIn(InstallFolder folder) {
    return Map.of("TMPDIR", terminal.host().physical(folder.scratch()).toString());
  }

  /** With nothing to hide, the installer may write to the terminal itself. */
  private void stage(
      Host child,
      List<String> wanted,
      InstallFolder folder,
      @Nullable UnaryOperator<String> hide,
      String what,
      String hint) {
    List<String> words = new ArrayList<>(List.of("install", "--no-deps", "--prefix"));
    words.add(child.physical(folder.staging()).toString());
    if (uv == null) {
      // Without the first, pip would remove the installed torch. Before 23.3 its cache cannot
      // hold a wheel over 4 GiB.
      words.addAll(List.of("--ignore-installed", "--no-warn-script-location"));
      words.addAll(wanted.contains("-r") ? List.of() : List.of("--no-cache-dir"));
    }
    words.addAll(wanted);
    List<String> output = new ArrayList<>();
    int status;
    try {
      terminal.out().flush();
      status =
          terminal.isTerminal(2) && hide == null
              ? AttachedProcess.run(child, program(), arguments(words))
              : relay(child, hide == null ? Secrets::cut : hide, words, output);
    } catch (IOException e) {
      throw Refusal.failed(name() + " could not be started: " + IoErrors.describe(e) + ".");
    }
    if (status != 0) {
      String said = String.join("\n", output).toLowerCase(Locale.ROOT);
      throw Refusal.failed(
          said.contains("no space left") || said.contains("quota exceeded")
              ? "The disk is full. Free some room, and run this again."
              : name()
                  + " could not fetch "
                  + what
                  + (said.matches("(?s).*(do not match the hashes|hash mismatch).*")
                      ? ": a file does not have the hash that is given for it."
                      : "; its own message is above. Check the network and the room on the disk,"
                          + " and run this again."
                          + hint));
    }
  }

  private void relay(String line) {
    terminal.printError("  " + Screen.printable(line.stripTrailing()) + "\n");
  }

  private int relay(Host child, UnaryOperator<String> hide, List<String> words, List<String> output)
      throws IOException {
    try (StreamingProcess process =
        new StreamingProcess(child, program(), arguments(words), () -> {})) {
      while (!process.isDone()) {
        process
            .nextLine()
            .map(hide)
            .ifPresent(
                line -> {
                  output.add(line);
                  relay(line);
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
    Map<String, String> variables = new HashMap<>(more);
    boolean flat = !index.wheels().isEmpty();
    if (uv != null) {
      variables.put(flat ? "UV_FIND_LINKS" : "UV_INDEX", index.url());
    } else {
      variables.put(flat ? "PIP_FIND_LINKS" : "PIP_INDEX_URL", index.url());
      variables.put("PIP_EXTRA_INDEX_URL", index.url());
      variables.put("PIP_NO_INDEX", flat ? "1" : "0");
    }
    return usual(variables);
  }

  /** As the user has set it up, but with no guard of an earlier install in its way. */
  private Host usual(Map<String, String> more) {
    Host host = terminal.host();
    Map<String, String> variables = new HashMap<>(host.variables());
    variables.keySet().removeAll(UNSET);
    variables.putAll(more);
    variables.put("PYTHONDONTWRITEBYTECODE", "1");
    if (uv != null) {
      variables.computeIfPresent("UV_CONSTRAINT", (_, list) -> unguarded(PipConfig.words(list)));
      return host.as(variables, host.workingDirectory());
    }
    Optional<String> stated = host.variable("PIP_CONSTRAINT");
    if (stated.isPresent() || PipConfig.guard(host, prefix).isPresent()) {
      variables.put(
          "PIP_CONSTRAINT",
          unguarded(
              stated
                  .map(PipConfig::words)
                  .orElseGet(() -> PipConfig.usersConstraints(host, prefix))));
    }
    variables.put("PIP_USER", "0");
    variables.put("PIP_NO_INPUT", "1");
    variables.put("PIP_DISABLE_PIP_VERSION_CHECK", "1");
    // python -m would take a pip.py of the current folder.
    return host.as(variables, Path.of("/"));
  }

  /** An empty value would leave pip.conf's in force. */
  private static String unguarded(List<String> files) {
    List<String> own = files.stream().filter(file -> !PipConfig.isGuard(file)).toList();
    return own.isEmpty() ? "/dev/null" : String.join(" ", own);
  }
}
