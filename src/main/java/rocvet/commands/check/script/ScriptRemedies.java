package rocvet.commands.check.script;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.causes.CauseContext;
import rocvet.facts.Facts;
import rocvet.findings.Evidence;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.host.Host;
import rocvet.shell.eval.Place;
import rocvet.survey.script.Launch;

/**
 * Turns remedies for a shell into remedies for a script. A variable that is exported in the
 * terminal would be overruled by the script's own line, or never reach its job.
 */
record ScriptRemedies(Host host, Launch launch, Facts facts) {
  private static final Pattern CHANGE = Pattern.compile("(?s)export (\\w+)=.*|unset (\\w+)");

  static List<String> variablesOf(Remedy remedy) {
    return remedy.commands().stream().flatMap(command -> variableOf(command).stream()).toList();
  }

  private static Optional<String> variableOf(String command) {
    Matcher change = CHANGE.matcher(command);
    return change.matches()
        ? Optional.of(change.group(change.group(1) == null ? 2 : 1))
        : Optional.empty();
  }

  static Finding with(Finding finding, String fact, @Nullable Place place) {
    Evidence more = new Evidence(fact, String.valueOf(place));
    return finding.withEvidence(
        Stream.concat(finding.evidence().stream(), Stream.of(more)).toList());
  }

  Finding reword(Finding finding) {
    Finding shown = finding;
    for (String name :
        finding.remedies().stream()
            .flatMap(remedy -> variablesOf(remedy).stream())
            .distinct()
            .toList()) {
      if (launch.isUnexported(name)) {
        shown =
            with(
                shown,
                name + " is set without `export`, so Python does not get it",
                launch.placeOf(name).orElse(null));
      }
    }
    return shown.withRemedies(finding.remedies().stream().map(this::reword).toList());
  }

  private Remedy reword(Remedy remedy) {
    String text = remedy.text();
    List<String> commands = new ArrayList<>();
    List<String> steps = new ArrayList<>();
    CauseContext context = CauseContext.of(facts);
    for (String command : remedy.commands()) {
      String name = variableOf(command).orElse(null);
      // What comes from the terminal is changed there.
      if (name == null
          || (facts.variables().has(name)
              && launch.placeOf(name).isEmpty()
              && !facts.variables().hook().owns(name))) {
        commands.add(command);
      } else {
        text = text.replace(context.whereSet(name), "");
        ScriptEdit edit = ScriptEdit.of(host, launch, name, command);
        steps.add(edit.words());
        edit.command().ifPresent(commands::add);
      }
    }
    return steps.isEmpty()
        ? remedy
        : new Remedy(
            text.replaceFirst(":$", ".") + " " + String.join(" ", steps),
            List.copyOf(commands),
            List.of(),
            null,
            remedy.install(),
            remedy.runsPip());
  }
}
