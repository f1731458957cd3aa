package rocvet.causes.remedies;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import rocvet.facts.PythonEnvironment;
import rocvet.runtime.InstallPlan;
import rocvet.runtime.Pin;
import rocvet.text.Shell;

/**
 * Renders an install plan as shell lines. Nothing is removed before the new build has been fetched:
 * the steps are joined by {@code &&}, so that this holds when they are pasted together.
 */
final class InstallCommands {
  private InstallCommands() {}

  static List<String> arguments(InstallPlan plan) {
    List<String> words = new ArrayList<>(pins(plan));
    words.addAll(List.of("--index-url", plan.index()));
    return words;
  }

  /** The exact pins replace the installed torch, which the installer does once it has them all. */
  static String replace(Installer installer, InstallPlan plan, List<String> options) {
    String install =
        installer.install(Stream.concat(options.stream(), arguments(plan).stream()).toList());
    List<String> steps = new ArrayList<>(List.of(install));
    List<String> removed =
        Stream.of(plan.unavailable(), plan.stale(), plan.sharing()).flatMap(List::stream).toList();
    if (!removed.isEmpty()) {
      steps.add(installer.uninstall(removed));
    }
    if (!plan.sharing().isEmpty()) {
      steps.add(install);
    }
    return String.join(" && ", steps);
  }

  /**
   * The same torch again, whose files are damaged.
   *
   * @param bundled whether it has its ROCm inside, so that no other package needs fetching
   */
  static String again(
      Installer installer, InstallPlan plan, List<String> options, boolean bundled) {
    List<String> words = new ArrayList<>(options);
    words.add("--force-reinstall");
    if (bundled) {
      words.add("--no-deps");
    }
    words.addAll(List.of(plan.pins().getFirst().toString(), "--index-url", plan.index()));
    return installer.install(words);
  }

  /** conda deletes the files that it has on record, so its torch must go before pip's comes. */
  static String replaceCondas(
      Installer installer, InstallPlan plan, PythonEnvironment environment, List<String> condas) {
    Installer pip = new Installer(installer.python(), false, installer.pip());
    Path wheels = environment.prefix().resolve("rocvet-wheels");
    List<String> steps = new ArrayList<>();
    steps.add(pip.fetch(arguments(plan), wheels));
    steps.add(
        environment.conda()
            + " remove -y --force -p "
            + Shell.quote(environment.prefix())
            + " "
            + String.join(" ", condas));
    List<String> removed =
        Stream.concat(plan.unavailable().stream(), plan.stale().stream()).toList();
    if (!removed.isEmpty()) {
      steps.add(pip.uninstall(removed));
    }
    List<String> offline = new ArrayList<>(List.of("--no-index", "-f", wheels.toString()));
    offline.addAll(pins(plan));
    steps.add(pip.install(offline));
    steps.add("rm -r " + Shell.quote(wheels));
    return String.join(" && ", steps);
  }

  private static List<String> pins(InstallPlan plan) {
    return plan.pins().stream().map(Pin::toString).toList();
  }
}
