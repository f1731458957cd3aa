package rocvet.survey.python;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rocvet.facts.Gap;
import rocvet.host.Host;
import rocvet.host.Permission;
import rocvet.survey.files.Gaps;
import rocvet.survey.system.AccessReader;
import rocvet.text.BadInputException;

/**
 * The Python to examine, and why.
 *
 * @param interpreter it may not exist, in an environment that has lost it
 */
public record PythonChoice(Path interpreter, String why, Trust trust) {
  private static final Pattern ASDF_FOLDER = Pattern.compile("(?m)^\\s{0,80}python\\s.*path:");
  private static final Pattern FOLDER = Pattern.compile("(?m)^[^#\\n]*\\.\\./|^/|^path:");

  /** Whether the interpreter may be started. One that may not is read from its folders. */
  public enum Trust {
    /** The user named or activated it. */
    CHOSEN,
    /** It lies in the current folder, which may just have been cloned. */
    FOUND,
    /** Another user's process runs it. */
    FOREIGN
  }

  /** The one that --python names: an interpreter, an environment's folder, or a command. */
  public static PythonChoice named(Host host, String argument, String why) {
    if (argument.isEmpty()) {
      throw new BadInputException("--python needs a path, and was given an empty one");
    }
    Path path =
        host.home()
            .filter(_ -> argument.startsWith("~/"))
            .map(home -> home.resolve(argument.substring(2)))
            .orElse(host.absolute(argument));
    if (host.isDirectory(path)) {
      return inFolder(host, path, why)
          .orElseThrow(
              () ->
                  new BadInputException(
                      "--python " + argument + ": that folder is not a Python environment"));
    }
    if (host.exists(path) || host.isLink(path)) {
      return new PythonChoice(tidy(host, path), why, Trust.CHOSEN);
    }
    Optional<Path> found = argument.contains("/") ? Optional.empty() : host.whichInShell(argument);
    if (found.isPresent()) {
      return new PythonChoice(found.get(), why, Trust.CHOSEN);
    }
    String reason =
        host.access(path) == Permission.DENIED ? "permission denied" : "no such file or folder";
    throw new BadInputException("--python " + argument + ": " + reason);
  }

  /** The one that the user most likely means. */
  public static Optional<PythonChoice> usual(Host host, Gaps gaps) {
    return byVariable(host, gaps, "VIRTUAL_ENV")
        .or(() -> isCondaBase(host) ? Optional.empty() : byVariable(host, gaps, "CONDA_PREFIX"))
        .or(() -> inCurrentFolder(host, ".venv"))
        .or(() -> inCurrentFolder(host, "venv"))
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
    return new PythonChoice(interpreter, why, other);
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
          Gap.minor("the environment that " + name + " names", "it holds no Python", folder.get()));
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

  private static Optional<PythonChoice> inCurrentFolder(Host host, String name) {
    return inFolder(host, host.absolute(name), "./" + name).map(choice -> choice.with(Trust.FOUND));
  }

  private static Optional<PythonChoice> inFolder(Host host, Path folder, String why) {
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
  private static Path tidy(Host host, Path path) {
    Path plain = path.normalize();
    return host.real(path.resolveSibling(".")).equals(host.real(plain.resolveSibling(".")))
        ? plain
        : path;
  }
}
