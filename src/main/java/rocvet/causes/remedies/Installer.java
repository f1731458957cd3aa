package rocvet.causes.remedies;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.PythonPackage;
import rocvet.facts.PythonSetup;
import rocvet.facts.Version;
import rocvet.findings.Remedy;
import rocvet.text.Shell;

/**
 * Writes the commands of the installer that an environment uses: pip or uv.
 *
 * @param python the interpreter, as a shell word
 * @param pip the release of the environment's pip; null if it has none, or that is not known
 */
public record Installer(String python, boolean uv, @Nullable Version pip) {
  private static final String NO_CACHE = "--no-cache-dir";

  /**
   * With --index-url, uv puts any extra index that is configured first, which hides this one's
   * torch.
   */
  private static final Map<String, String> FOR_UV =
      Map.of("--index-url", "--index", "--ignore-installed", "--reinstall");

  public static Installer of(PythonSetup setup) {
    PythonEnvironment environment = setup.environment();
    Version pip = setup.find("pip").flatMap(found -> Version.parse(found.version())).orElse(null);
    boolean uv =
        (environment != null && environment.kind() == PythonEnvironment.Kind.UV)
            || (pip == null
                && setup.find("torch").map(PythonPackage::installer).equals(Optional.of("uv")));
    return new Installer(
        environment == null ? "python3" : Shell.quote(environment.interpreter()), uv, pip);
  }

  /** The arguments are pip's. */
  public String install(List<String> arguments) {
    if (uv) {
      return "uv pip install --python "
          + python
          + words(arguments.stream().map(word -> FOR_UV.getOrDefault(word, word)).toList());
    }
    return python + " -m pip install" + words(forIndex(arguments));
  }

  public String uninstall(List<String> names) {
    return (uv ? "uv pip uninstall --python " + python : python + " -m pip uninstall -y")
        + words(names);
  }

  /** Puts the wheels into a folder, and changes nothing. Only pip can. */
  public String fetch(List<String> arguments, Path folder) {
    return python + " -m pip wheel -w " + Shell.quote(folder) + words(forIndex(arguments));
  }

  /** The remedy, after a line that adds pip where it calls for one that is not there. */
  public Remedy withPip(Remedy remedy) {
    if (pip != null
        || remedy.automatic()
        || remedy.commands().stream().noneMatch(line -> line.contains(python + " -m pip "))) {
      return remedy;
    }
    return Remedy.of(
        remedy.text()
            + " rocvet saw no pip here, so the first line adds it; on Debian and Ubuntu that needs"
            + " the package python3-venv.",
        Stream.concat(Stream.of(python + " -m ensurepip"), remedy.commands().stream()).toList());
  }

  /** What the pips that distributions ship need in order to get torch from an index. */
  private List<String> forIndex(List<String> arguments) {
    if (!arguments.contains("--index-url")) {
      return arguments;
    }
    List<String> all = new ArrayList<>(arguments);
    // pip 22.3 to 23.1 reject a dependency whose metadata spells its name in another way than the
    // package that asks for it, unless it was first asked for in its own spelling.
    boolean minded = pip == null || (pip.atLeast(22, 3) && !pip.atLeast(23, 2));
    if (minded && !all.contains("--no-deps") && all.stream().anyMatch(Installer::isTorch)) {
      all.addAll(0, List.of("typing_extensions", "Jinja2"));
    }
    // Before 23.3 pip's cache cannot hold a wheel over 4 GiB, and later ones would keep a copy.
    if (!all.contains(NO_CACHE)) {
      all.addFirst(NO_CACHE);
    }
    return all;
  }

  private static boolean isTorch(String requirement) {
    return requirement.startsWith("torch==") || requirement.startsWith("torch[");
  }

  private static String words(List<String> arguments) {
    return arguments.stream().map(word -> " " + Shell.quote(word)).collect(Collectors.joining());
  }
}
