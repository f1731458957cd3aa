package rocvet.survey.python;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Gap;
import rocvet.host.Host;
import rocvet.survey.files.Gaps;
import rocvet.survey.system.AccessReader;

/**
 * The Python to examine, and why.
 *
 * @param interpreter it may not exist, in an environment that has lost it
 * @param notebook null unless it is examined as a Jupyter kernel
 */
public record PythonChoice(Path interpreter, String why, Trust trust, @Nullable Notebook notebook) {
  private static final Pattern ASDF_FOLDER = Pattern.compile("(?m)^\\s{0,80}python\\s.*path:");
  private static final Pattern FOLDER = Pattern.compile("(?m)^[^#\\n]*\\.\\./|^/|^path:");

  /** Whether the interpreter may be started. One that may not is read from its folders. */
  public enum Trust {
    /** The user named or activated it. */
    CHOSEN,
    /** A search found it, as in the current folder, which may just have been cloned. */
    FOUND,
    /** Another user's process runs it. */
    FOREIGN
  }

  public PythonChoice(Path interpreter, String why, Trust trust) {
    this(interpreter, why, trust, null);
  }

  /**
   * The one that --python names: an interpreter or a command, the folder of an environment, a
   * project or a kernel, or the name of an environment or a kernel.
   */
  public static PythonChoice named(Host host, String argument, String why) {
    return new NamedPython(host, argument, why).choice();
  }

  /** For this process: the one that --python names, or for null the one that the user means. */
  public static Optional<PythonChoice> meant(Host host, @Nullable String argument, Gaps gaps) {
    Optional<PythonChoice> kernel = RunningKernel.ancestor(host);
    if (argument == null) {
      return kernel.or(() -> usual(host, gaps));
    }
    PythonChoice named = named(host, argument, "--python");
    return kernel
        .filter(own -> named.notebook == null)
        .filter(own -> isSameEnvironment(host, own.interpreter, named.interpreter))
        .map(own -> named.in(own.notebook))
        .or(() -> Optional.of(named));
  }

  /** The host with the variables of the kernel that --python names, if it names one. */
  public static Host hostFor(Host host, @Nullable String argument) {
    return argument == null ? host : named(host, argument, "--python").asStarted(host);
  }

  /** The one that a shell with these variables, in this folder, most likely means. */
  public static Optional<PythonChoice> usual(Host host, Gaps gaps) {
    return byVariable(host, gaps, "VIRTUAL_ENV")
        .or(() -> isCondaBase(host) ? Optional.empty() : byVariable(host, gaps, "CONDA_PREFIX"))
        .or(() -> ProjectFolders.venv(host, host.workingDirectory()))
        .or(() -> own(host))
        .or(() -> onPath(host, "python3"))
        .or(() -> onPath(host, "python"));
  }

  static boolean isInterpreterName(Path path) {
    return String.valueOf(path.getFileName()).matches("(python|pypy)[0-9.]*t?");
  }

  /** The environment's folder, as the interpreter's place suggests it. */
  public Path prefix() {
    return Optional.ofNullable(interpreter.getParent()).map(Path::getParent).orElse(Path.of("/"));
  }

  public PythonChoice with(Trust other) {
    return new PythonChoice(interpreter, why, other, notebook);
  }

  public PythonChoice in(@Nullable Notebook kernel) {
    return new PythonChoice(interpreter, why, trust, kernel);
  }

  PythonChoice because(String other) {
    return new PythonChoice(interpreter, other, trust, notebook);
  }

  /** What its kernel.json adds to the host's variables; nothing if it is no kernel, or running. */
  public Map<String, String> additions(Host host) {
    return notebook == null ? Map.of() : notebook.additions(host.variables());
  }

  /** The host with those additions. */
  public Host asStarted(Host host) {
    Map<String, String> variables = new HashMap<>(host.variables());
    variables.putAll(additions(host));
    return notebook == null ? host : host.as(variables, host.workingDirectory());
  }

  /** Venvs share their real interpreter, and /usr/bin holds several. */
  static boolean isSameEnvironment(Host host, Path interpreter, Path other) {
    return host.real(interpreter.resolveSibling(".")).equals(host.real(other.resolveSibling(".")))
        && host.real(interpreter).equals(host.real(other));
  }

  /** A relative value of these variables would make it run start-up code of the current folder. */
  public boolean mayBeAsked(Host host) {
    return trust == Trust.CHOSEN
        && Stream.of("PYTHONHOME", "PYTHONUSERBASE")
            .flatMap(name -> host.variable(name).stream())
            .allMatch(folder -> folder.startsWith("/"));
  }

  /** Whether a user other than this one and root owns a part of what it would run. */
  public boolean isAnotherUsers(Host host) {
    Optional<Long> self = owner(host, AccessReader.SELF);
    // The Python that a venv links to may well belong to the account that installs software.
    Stream<Path> parts =
        Stream.of(prefix(), interpreter.resolveSibling("."), prefix().resolve("pyvenv.cfg"));
    return Stream.of(
            parts,
            Stream.of(interpreter).filter(file -> !host.isLink(file)),
            SiteFolders.under(host, prefix()).stream())
        .flatMap(paths -> paths)
        .flatMap(path -> owner(host, path).stream())
        .anyMatch(uid -> uid != 0 && !self.equals(Optional.of(uid)));
  }

  private static Optional<Long> owner(Host host, Path path) {
    try {
      return Optional.of(host.ownership(path).uid());
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  private static Optional<PythonChoice> byVariable(Host host, Gaps gaps, String name) {
    Optional<Path> folder = host.variable(name).map(host::absolute);
    Optional<PythonChoice> choice = folder.flatMap(path -> inFolder(host, path, name));
    if (folder.isPresent() && choice.isEmpty()) {
      gaps.add(
          Gap.minor("the environment that " + name + " names", "it has no Python", folder.get()));
    }
    return choice;
  }

  private static boolean isCondaBase(Host host) {
    return host.variable("CONDA_DEFAULT_ENV").equals(Optional.of("base"))
        || host.variable("CONDA_PREFIX")
            .filter(prefix -> host.exists(host.absolute(prefix).resolve("condabin")))
            .isPresent();
  }

  /**
   * A wheel puts rocvet's image in the libexec folder of the environment that it is installed in.
   */
  private static Optional<PythonChoice> own(Host host) {
    return Optional.ofNullable(host.installation().getParent())
        .map(Path::getParent)
        .filter(
            prefix ->
                SiteFolders.under(host, prefix).stream()
                    .anyMatch(site -> host.exists(site.resolve("torch"))))
        .flatMap(prefix -> inFolder(host, prefix, "rocvet's own environment"));
  }

  private static Optional<PythonChoice> onPath(Host host, String name) {
    return host.whichInShell(name)
        .map(
            path ->
                new PythonChoice(
                    tidy(host, path),
                    name + " on PATH",
                    host.which(name).equals(Optional.of(path)) && !isSteered(host, path)
                        ? Trust.CHOSEN
                        : Trust.FOUND));
  }

  /** Whether it is a version manager's shim, and a project's file sends it to a folder. */
  private static boolean isSteered(Host host, Path program) {
    Path shims = program.resolveSibling(".").normalize();
    for (Path up = shims.endsWith("shims") ? host.workingDirectory() : null;
        up != null;
        up = up.getParent()) {
      if (host.value(up.resolve(".tool-versions")).filter(ASDF_FOLDER.asPredicate()).isPresent()
          || host.value(up.resolve(".python-version")).filter(FOLDER.asPredicate()).isPresent()) {
        return true;
      }
    }
    return false;
  }

  static Optional<PythonChoice> inFolder(Host host, Path folder, String why) {
    Path prefix =
        host.real(folder).equals(host.real(folder.normalize())) ? folder.normalize() : folder;
    Path usual = prefix.resolve("bin/python");
    boolean environment =
        host.exists(prefix.resolve("pyvenv.cfg")) || !SiteFolders.under(host, prefix).isEmpty();
    return Stream.of(usual, prefix.resolve("bin/python3"))
        .filter(host::isFile)
        .findFirst()
        .or(() -> environment ? Optional.of(usual) : Optional.empty())
        .map(interpreter -> new PythonChoice(interpreter, why, Trust.CHOSEN));
  }

  /**
   * Without "..", where that names the same folder. The last link stays: it is what makes a venv.
   */
  static Path tidy(Host host, Path path) {
    Path plain = path.normalize();
    return host.real(path.resolveSibling(".")).equals(host.real(plain.resolveSibling(".")))
        ? plain
        : path;
  }
}
