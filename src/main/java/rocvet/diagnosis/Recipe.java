package rocvet.diagnosis;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rocvet.facts.Origin.Engine;
import rocvet.findings.VariableLine;
import rocvet.text.Shell;

/** A remedy's shell commands, as lines of a Dockerfile or of Apptainer's definition file. */
final class Recipe {
  private static final Pattern ACTIVATE =
      Pattern.compile("source (\\S+)/bin/activate|\\w*(?:conda|mamba) activate (/\\S+)");

  /** Commands that only tell something, and so have no place in a build. */
  private static final Pattern QUESTION =
      Pattern.compile(
          "(.* )?rocvet .*|(apt-file|module|ldd|ls) .*|dnf provides .*|pacman -F .*|zypper search"
              + " .*");

  private final Engine engine;
  private final List<String> steps = new ArrayList<>();
  private final List<VariableLine> settings = new ArrayList<>();

  Recipe(Engine engine) {
    this.engine = engine;
  }

  /**
   * Takes a command, if it belongs in a recipe.
   *
   * @param software whether the remedy changes what is installed, and not the machine
   */
  boolean add(String command, boolean software) {
    // An engine mounts the user's own home over the image's.
    String line = command.replace("~/venvs/rocm", "/opt/rocm-venv");
    Optional<VariableLine> variable = VariableLine.of(line);
    Matcher activate = ACTIVATE.matcher(line);
    if (variable.isPresent() && Shell.lines(line).size() == 1) {
      settings.add(variable.get());
    } else if (activate.matches()) {
      String prefix = activate.group(activate.group(1) == null ? 2 : 1);
      settings.add(new VariableLine("PATH", prefix + "/bin:$PATH"));
    } else if (software && !QUESTION.matcher(line).matches()) {
      steps.add(unattended(line));
    } else {
      return false;
    }
    return true;
  }

  boolean isEmpty() {
    return steps.isEmpty() && settings.isEmpty();
  }

  /** Whether the command line can do the same, on which no variable of the image is expanded. */
  boolean isOnlyVariables() {
    return steps.isEmpty() && settings.stream().noneMatch(each -> each.assignment().contains("$"));
  }

  List<String> names() {
    return settings.stream().map(VariableLine::name).toList();
  }

  String name() {
    return engine.isLikeDocker() ? "Dockerfile" : ".def file";
  }

  /** A build stops at the first step that fails, so each of a chain's has a line of its own. */
  List<String> lines() {
    List<String> single =
        steps.stream()
            .flatMap(step -> Shell.lines(step).stream())
            .map(step -> step.replaceFirst(" &&$", ""))
            .toList();
    if (engine.isLikeDocker()) {
      // A Dockerfile cannot unset a variable, and an empty one is still set.
      Stream<String> variables =
          settings.stream()
              .map(
                  each ->
                      each.sets()
                          ? "ENV " + each.assignment()
                          : "# Delete the ENV line that sets " + each.name() + ".");
      return Stream.concat(single.stream().map(step -> "RUN " + step), variables).toList();
    }
    List<String> variables = settings.stream().map(VariableLine::command).toList();
    return Stream.concat(section("%post", single), section("%environment", variables)).toList();
  }

  /** The line that starts the image with the variables changed. */
  String commandLine(String image) {
    StringBuilder flags = new StringBuilder();
    StringBuilder inside = new StringBuilder();
    for (VariableLine each : settings) {
      if (!each.sets()) {
        inside.insert(0, " -u " + each.name());
      } else if (!engine.isLikeDocker() && each.assignment().contains(",")) {
        // Apptainer's --env takes a comma to start the next variable.
        inside.append(' ').append(each.assignment());
      } else {
        flags.append(" --env ").append(each.assignment());
      }
    }
    return (engine == Engine.OCI ? Engine.DOCKER : engine)
        + (engine.isLikeDocker() ? " run --device /dev/kfd --device /dev/dri" : " exec --rocm")
        + (engine == Engine.PODMAN ? " --group-add keep-groups" : "")
        + flags
        + " "
        + image
        + (inside.isEmpty() ? "" : " env" + inside)
        + " COMMAND";
  }

  private static Stream<String> section(String title, List<String> lines) {
    return lines.isEmpty()
        ? Stream.empty()
        : Stream.concat(Stream.of(title), lines.stream().map(line -> "    " + line));
  }

  /** A build runs as root, with nobody to answer a question, and often with no package lists. */
  private static String unattended(String line) {
    return line.replaceFirst("^sudo ", "")
        .replaceFirst("^apt install", "apt-get update && apt-get install -y")
        .replaceFirst("^(dnf|zypper) install", "$0 -y")
        .replaceFirst("^pacman -S", "pacman -Syu --noconfirm");
  }
}
