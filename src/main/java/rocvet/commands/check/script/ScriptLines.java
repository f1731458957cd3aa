package rocvet.commands.check.script;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import rocvet.diagnosis.Diagnosis;
import rocvet.facts.Variables;
import rocvet.findings.Finding;
import rocvet.findings.Verdict;
import rocvet.host.Host;
import rocvet.output.FindingsJson;
import rocvet.output.Json;
import rocvet.output.Mark;
import rocvet.output.Screen;
import rocvet.shell.eval.Place;
import rocvet.survey.script.Container;
import rocvet.survey.script.JobRequest;
import rocvet.survey.script.Launch;
import rocvet.text.Shell;
import rocvet.text.Words;

/**
 * What the screen and the JSON say of scripts.
 *
 * @param unchecked the folder's scripts that are past a limit, or cannot be read
 */
public record ScriptLines(Host host, List<ScriptCheck> checks, List<Path> unchecked) {
  private static final int MOST_LINES = 5;

  static String command(Host host, Path file) {
    Path folder = host.workingDirectory();
    String name = (file.startsWith(folder) ? folder.relativize(file) : file).toString();
    return "rocvet check " + Shell.quote(name.startsWith("-") ? "./" + name : name);
  }

  /** The first lines of the screen for one script. */
  public static void heading(Screen screen, ScriptCheck check) {
    Launch launch = check.launch();
    String line = line(launch.place(), check.file());
    Container container = launch.container();
    String what =
        launch.rank() == Launch.Rank.END
            ? "the shell is after " + line
            : (container == null ? launch.program() : "the container")
                + " on "
                + line
                + " would see this machine";
    screen.status(
        "Script",
        Mark.NEUTRAL,
        check.file().getFileName()
            + ", as "
            + (launch.job() == null ? what : what.replace("this machine", "its node")));
    JobRequest job = launch.job();
    if (job != null) {
      screen.status(
          "Job",
          Mark.NEUTRAL,
          describe(job, check.file()) + "; the node's driver cannot be checked from here");
    }
  }

  private static String line(Place place, Path script) {
    return "line "
        + place.line()
        + (place.file().equals(script) ? "" : " of " + place.file().getFileName());
  }

  private static String describe(JobRequest job, Path script) {
    Place place = job.place();
    if (place == null) {
      return "no line asks for a GPU, which most clusters need (#SBATCH --gpus=1)";
    }
    String kind = job.type() == null ? "GPU" : job.type() + " GPU";
    return line(place, script)
        + " asks for "
        + (job.most() == null ? kind + "s" : Words.count(job.most(), kind));
  }

  /** A line for each of the folder's scripts that has a fault, and one for all the others. */
  public void write(Screen screen) {
    String label = "Scripts";
    List<ScriptCheck> faulty = faulty();
    for (ScriptCheck check : faulty.subList(0, Math.min(faulty.size(), MOST_LINES))) {
      Finding worst = check.faults().getFirst();
      String outcome = worst.isError() ? " would fail: " : " may fail: ";
      screen.status(
          label,
          Mark.of(worst.severity()),
          check.file().getFileName()
              + outcome
              + worst.summary()
              + ". See: "
              + command(host, check.file()));
      label = "";
    }
    if (faulty.size() > MOST_LINES) {
      screen.status(
          label, Mark.NEUTRAL, "and " + (faulty.size() - MOST_LINES) + " more, which --json lists");
    }
    List<ScriptCheck> rest = checks.stream().filter(check -> check.faults().isEmpty()).toList();
    if (!rest.isEmpty()) {

      boolean sure = rest.stream().allMatch(check -> check.diagnosis().verdict() == Verdict.OK);
      screen.status(
          label,
          Mark.NEUTRAL,
          "no fault of "
              + (rest.size() == 1 ? "its" : "their")
              + " own found in "
              + names(rest.stream().map(ScriptCheck::file).toList())
              + (sure ? "" : ", as far as rocvet can tell"));
      label = "";
    }
    if (!unchecked.isEmpty()) {
      screen.status(
          label,
          Mark.UNKNOWN,
          "not checked: " + names(unchecked) + ". Try: " + command(host, unchecked.getFirst()));
    }
  }

  private static String names(List<Path> files) {
    return Words.list(files.stream().limit(3).map(file -> "" + file.getFileName()).toList())
        + (files.size() > 3 ? " and " + (files.size() - 3) + " more" : "");
  }

  /** The shell's diagnosis, less its bare mentions of the scripts that were judged. */
  public Diagnosis unmentionedIn(Diagnosis shell) {
    Variables variables = shell.facts().variables();
    List<Variables.Assignment> unjudged =
        variables.scripts().stream()
            .filter(line -> checks.stream().noneMatch(check -> check.file().equals(line.file())))
            .toList();
    return new Diagnosis(
        shell.facts().with(variables.withScripts(unjudged)),
        shell.prediction(),
        shell.verdict(),
        shell.findings(),
        shell.unknown(),
        shell.outcomes());
  }

  /** The last line for a shell that has no fault, if a script has one. */
  public Optional<String> closing() {
    return faulty().stream()
        .findFirst()
        .map(
            check ->
                "This shell has no fault, but "
                    + check.file().getFileName()
                    + " has. Next: "
                    + command(host, check.file()));
  }

  public void write(Json json) {
    if (!unchecked.isEmpty()) {
      json.objects("unchecked_scripts", unchecked, (each, file) -> each.put("script", file));
    }
    if (checks.isEmpty()) {
      return;
    }
    json.objects(
        "launches",
        checks,
        (each, check) ->
            each.put("script", check.file())
                .put("source", check.launch().place())
                .put("verdict", check.diagnosis().verdict())
                .objects("findings", check.diagnosis().findings(), FindingsJson::finding));
  }

  private List<ScriptCheck> faulty() {
    return checks.stream()
        .filter(check -> !check.faults().isEmpty())
        .sorted(Comparator.comparing(check -> check.faults().getFirst().severity()))
        .toList();
  }
}
