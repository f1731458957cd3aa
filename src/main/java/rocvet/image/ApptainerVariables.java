package rocvet.image;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import rocvet.facts.Gap;
import rocvet.facts.Variables;
import rocvet.host.Host;
import rocvet.host.IoErrors;
import rocvet.shell.eval.Doubt;
import rocvet.survey.script.Launch;
import rocvet.survey.script.ScriptReader;
import rocvet.tables.KnownVariable;
import rocvet.text.Shell;

/** The variables that Apptainer gives a program in an image, whose scripts are read and not run. */
final class ApptainerVariables {
  static final Path SCRIPTS = Path.of("/.singularity.d/env");

  private static final String PATH = "PATH";
  private static final String RUN_IT = "; to have that run, give the image as a .sif";

  private ApptainerVariables() {}

  /** The user's APPTAINERENV_ variables, among those outside, win over the image's. */
  static Map<String, String> read(Host image, Map<String, String> outside, List<Gap> gaps) {
    Map<String, String> passed = passedIn(outside);
    Map<String, String> variables = new HashMap<>(image.variables());
    String sources =
        image.children(SCRIPTS, name -> name.endsWith(".sh")).stream()
            .map(file -> ". " + Shell.quote(file) + "\n")
            .collect(Collectors.joining());
    boolean known;
    try {
      Launch launch =
          ScriptReader.read(image, SCRIPTS, sources + "python3 program.py\n").launches().getFirst();
      variables = launch.knownValues();
      gaps.addAll(unknown(launch, passed));
      Doubt doubt = launch.unread();
      if (doubt != null) {
        gaps.add(Gap.decisive(doubt.what(), doubt.why() + RUN_IT, doubt.place()));
      }
      known =
          !(launch.isUnknown(PATH) && launch.python().interpreter() == null)
              && (!launch.isUnknown(Variables.OVERRIDE) || passed.containsKey(Variables.OVERRIDE));
    } catch (IOException e) {
      gaps.add(Gap.decisive("the image's variables", IoErrors.describe(e) + RUN_IT, SCRIPTS));
      known = false;
    }
    // A guess at the Python, or at its override, would end in a false alarm.
    if (!known) {
      variables.keySet().removeAll(List.of("VIRTUAL_ENV", "CONDA_PREFIX"));
      variables.put(PATH, SCRIPTS.toString());
    }
    variables.putAll(passed);
    if (passed.containsKey("PREPEND_PATH")) {
      variables.merge(PATH, passed.get("PREPEND_PATH"), (rest, first) -> first + ":" + rest);
    }
    if (passed.containsKey("APPEND_PATH")) {
      variables.merge(PATH, passed.get("APPEND_PATH"), (rest, last) -> rest + ":" + last);
    }
    return variables;
  }

  private static List<Gap> unknown(Launch launch, Map<String, String> passed) {
    return launch.variables().keySet().stream()
        .sorted()
        .filter(name -> launch.isUnknown(name) && !passed.containsKey(name))
        .filter(name -> KnownVariable.isKept(name, ""))
        .map(
            name ->
                new Gap(
                    name,
                    "it depends on what a command does" + RUN_IT,
                    launch.placeOf(name).map(Object::toString).orElse(null),
                    name.equals(Variables.OVERRIDE),
                    null))
        .toList();
  }

  private static Map<String, String> passedIn(Map<String, String> outside) {
    Map<String, String> passed = new HashMap<>();
    for (String prefix : List.of("SINGULARITYENV_", "APPTAINERENV_")) {
      outside.forEach(
          (name, value) -> {
            if (name.startsWith(prefix)) {
              passed.put(name.substring(prefix.length()), value);
            }
          });
    }
    return passed;
  }
}
