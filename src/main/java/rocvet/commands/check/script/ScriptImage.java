package rocvet.commands.check.script;

import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import rocvet.cli.Invocation;
import rocvet.cli.Release;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.facts.Facts;
import rocvet.facts.Gap;
import rocvet.facts.Origin;
import rocvet.facts.TargetId;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.image.Images;
import rocvet.survey.ScriptSurvey;
import rocvet.survey.Survey;
import rocvet.survey.script.Container;
import rocvet.survey.script.Launch;
import rocvet.survey.script.Script;
import rocvet.text.BadInputException;

/**
 * The image that --image gives for a script's containers. A script's own word is not enough to open
 * one, because an engine runs its code.
 *
 * @param launches the commands that it stands for
 */
record ScriptImage(Facts image, List<Launch> launches) {
  /** It stands for the containers that have its name, or failing that for all. */
  static ScriptImage open(Invocation call, String name, Script script, List<TargetId> assumed) {
    List<Launch> contained =
        script.launches().stream().filter(launch -> launch.container() != null).toList();
    if (contained.isEmpty()) {
      throw new BadInputException(
          "--image: no container was found in "
              + script.file().getFileName()
              + "; check the script and the image apart");
    }
    List<Launch> named = contained.stream().filter(launch -> runs(launch, name)).toList();
    Survey.Request request = call.request().assuming(assumed);
    Facts image = Images.take(call.host(), name, request, Release.version(), call::debug).facts();
    // The script's reader knows which of this shell's variables get in.
    List<Gap> gaps =
        image.gaps().stream().filter(gap -> !gap.what().startsWith(Images.PASSED_ON)).toList();
    return new ScriptImage(
        image.with(image.build(), gaps),
        (named.isEmpty() ? contained : named)
            .stream()
                .filter(launch -> launch.python().doubt() == null || request.python() != null)
                .toList());
  }

  ScriptCheck judge(LaunchJudge outside, ScriptSurvey survey, UnaryOperator<Facts> where) {
    Launch launch = outside.launch().inImage(image.variables().values().keySet());
    Facts facts = where.apply(survey.of(launch, image));
    Origin origin = facts.origin().withImage(Objects.requireNonNull(image.origin().image()));
    LaunchJudge inside =
        new LaunchJudge(outside.host(), outside.script(), launch, outside.ignored());
    return new ScriptCheck(outside.script(), launch, inside.judge(facts.with(origin)));
  }

  /** What the script can mend by a variable is left for it to mend, and not for the recipe. */
  static List<Finding> findings(Diagnosis whole, Launch launch, IgnoredCauses ignored) {
    Facts facts = whole.facts();
    Origin origin = facts.origin();
    if (origin.image() == null) {
      return whole.findings();
    }
    List<Finding> plain =
        Diagnosis.of(facts.with(new Origin(null, origin.nodeFile(), origin.site())), ignored)
            .findings()
            .stream()
            .filter(finding -> isTheScripts(finding.remedy(), launch, facts))
            .map(finding -> finding.withRemedies(List.of(finding.remedy())))
            .toList();
    return whole.findings().stream()
        .map(
            finding ->
                plain.stream()
                    .filter(same -> same.summary().equals(finding.summary()))
                    .findFirst()
                    .orElse(finding))
        .toList();
  }

  private static boolean isTheScripts(Remedy remedy, Launch launch, Facts facts) {
    List<String> names = remedy.variables();
    return !names.isEmpty()
        && names.size() == remedy.commands().size()
        && names.stream()
            .allMatch(name -> launch.variables().containsKey(name) || !facts.variables().has(name));
  }

  private static boolean runs(Launch launch, String image) {
    Container container = launch.container();
    return container != null && image.equals(container.image());
  }
}
