package rocvet.commands.check.script;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.causes.CauseContext;
import rocvet.facts.Facts;
import rocvet.findings.Evidence;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.VariableLine;
import rocvet.host.Host;
import rocvet.shell.eval.Place;
import rocvet.survey.script.Launch;

/**
 * Turns remedies for a shell into remedies for a script. A variable that is exported in the
 * terminal would be overruled by the script's own line, or never reach its job.
 */
record ScriptRemedies(Host host, Launch launch, Facts facts) {
  static Finding with(Finding finding, String fact, @Nullable Place place) {
    Evidence more = new Evidence(fact, String.valueOf(place));
    return finding.withEvidence(
        Stream.concat(finding.evidence().stream(), Stream.of(more)).toList());
  }

  Finding reword(Finding finding) {
    Finding shown = finding;
    for (String name :
        finding.remedies().stream()
            .flatMap(remedy -> remedy.variables().stream())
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

  /** What the script only inherits is changed where it comes from. */
  private boolean isFromOutside(String name) {
    return facts.variables().has(name)
        && launch.placeOf(name).isEmpty()
        && !facts.variables().hook().owns(name);
  }

  private Remedy reword(Remedy remedy) {
    String text = remedy.text();
    List<String> commands = new ArrayList<>();
    List<String> steps = new ArrayList<>();
    CauseContext context = CauseContext.of(facts);
    for (String command : remedy.commands()) {
      VariableLine change = VariableLine.of(command).orElse(null);
      if (change == null || isFromOutside(change.name())) {
        commands.add(command);
      } else {
        text = text.replace(context.whereSet(change.name()), "");
        ScriptEdit edit = ScriptEdit.of(host, launch, change);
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
