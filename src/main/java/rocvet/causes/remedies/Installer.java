package rocvet.causes.remedies;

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
import rocvet.findings.Finding;
import rocvet.findings.Install;
import rocvet.findings.Remedy;
import rocvet.runtime.InstallPlan;
import rocvet.text.Shell;

/**
 * Writes the commands of the installer that an environment uses: pip or uv. Nothing is removed
 * before the new packages have been fetched: the steps are joined by {@code &&}, so that this holds
 * when they are pasted together.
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

  private String uninstall(List<String> names) {
    return (uv ? "uv pip uninstall --python " + python : python + " -m pip uninstall -y")
        + words(names);
  }

  /** The exact pins replace the installed torch, which the installer does once it has them all. */
  String replace(InstallPlan plan, List<String> options) {
    List<String> removed = Stream.concat(plan.removed().stream(), plan.sharing().stream()).toList();
    return thenRemove(
        List.of(install(plan.arguments(options))), removed, !plan.sharing().isEmpty());
  }

  /** The same torch again. One that has its ROCm bundled needs no other package. */
  String reinstall(InstallPlan plan, List<String> options, boolean bundled) {
    List<String> words = new ArrayList<>(options);
    words.add("--force-reinstall");
    if (bundled) {
      words.add("--no-deps");
    }
    words.addAll(List.of(plan.requirements().getFirst(), "--index-url", plan.index()));
    return install(words);
  }

  /** conda deletes the files that it has on record, so its torch must go before pip's comes. */
  String replaceCondaTorch(InstallPlan plan, PythonEnvironment environment, List<String> condas) {
    List<String> all = plan.arguments(List.of());
    String wheels = environment.prefix().resolve("rocvet-wheels").toString();
    String fetch = python + " -m pip wheel" + words(List.of("-w", wheels)) + words(forIndex(all));
    String remove = " remove -y --force -p " + Shell.quote(environment.prefix()) + words(condas);
    List<String> offline = new ArrayList<>(List.of("--no-index", "-f", wheels));
    offline.addAll(plan.requirements());
    return String.join(
        " && ",
        thenRemove(List.of(fetch, environment.conda() + remove), plan.removed(), false),
        install(offline),
        "rm -r " + Shell.quote(wheels));
  }

  /** With again, the last step is repeated, since the removal takes files of the new packages. */
  public String thenRemove(List<String> first, List<String> removed, boolean again) {
    List<String> steps = new ArrayList<>(first);
    if (!removed.isEmpty()) {
      steps.add(uninstall(removed));
    }
    if (again) {
      steps.add(first.getLast());
    }
    return String.join(" && ", steps);
  }

  /** A remedy whose commands call this installer in the examined environment. */
  public Remedy remedy(String text, Install install, String... commands) {
    return new Remedy(text, List.of(commands), List.of(), null, null, !uv).installing(install);
  }

  public Remedy removal(String text, List<String> names) {
    return new Remedy(text, List.of(uninstall(names)), List.of(), null, null, !uv);
  }

  /** Each remedy that calls a pip that is not there first adds it. */
  public Finding withPip(Finding finding) {
    return finding.withRemedies(finding.remedies().stream().map(this::withPip).toList());
  }

  private Remedy withPip(Remedy remedy) {
    String why =
        " This Python seems to have no pip, so the first command adds it. On Debian and Ubuntu that"
            + " needs the package python3-venv.";
    return pip != null || !remedy.runsPip()
        ? remedy
        : remedy.after(List.of(python + " -m ensurepip")).withText(remedy.text() + why);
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
