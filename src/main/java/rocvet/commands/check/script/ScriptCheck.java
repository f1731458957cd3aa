package rocvet.commands.check.script;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.cli.Invocation;
import rocvet.cli.SnapshotOptions;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.facts.Facts;
import rocvet.facts.Gap;
import rocvet.facts.TargetId;
import rocvet.findings.Finding;
import rocvet.findings.Severity;
import rocvet.findings.Verdict;
import rocvet.host.BackgroundTask;
import rocvet.host.Host;
import rocvet.host.IoErrors;
import rocvet.survey.NodeSurvey;
import rocvet.survey.ScriptSurvey;
import rocvet.survey.Survey;
import rocvet.survey.python.PythonChoice;
import rocvet.survey.script.Launch;
import rocvet.survey.script.Script;
import rocvet.survey.script.ScriptReader;
import rocvet.text.BadInputException;

/**
 * The verdict on a script, which is that on the worst of its commands.
 *
 * @param launch that command
 */
public record ScriptCheck(Script script, Launch launch, Diagnosis diagnosis) {
  private static final Duration LIMIT = Duration.ofSeconds(60);

  /** Reading a Python is what takes time, and few scripts start more. */
  static final int MOST_PYTHONS = 5;

  /** For {@code rocvet check SCRIPT}. */
  public static ScriptCheck of(Invocation call, String name) {
    call.refuse(List.of("--pid", "--build"), "cannot be used with a script");
    Host host = call.host();
    Survey.Request request = call.request();
    IgnoredCauses ignored = call.ignored();
    Optional<String> nodeFile = call.value(SnapshotOptions.FROM);
    Optional<Facts> node =
        nodeFile
            .map(file -> SnapshotOptions.read(call, file).facts())
            .map(facts -> request.assumed().isEmpty() ? facts : facts.assuming(request.assumed()));
    List<TargetId> assumed = node.map(Facts::targets).orElse(request.assumed());
    BackgroundTask<Facts> machine =
        new BackgroundTask<>(() -> Survey.ofMachine(host, assumed, call::debug));
    Optional<String> imageName = call.value("--image");
    PythonChoice named =
        request.python() == null || imageName.isPresent()
            ? null
            : PythonChoice.named(host, request.python(), "--python");
    try {
      Script script = ScriptReader.read(host, host.absolute(name).normalize());
      ScriptSurvey survey = new ScriptSurvey(host, machine.await(LIMIT), named, call::debug);
      UnaryOperator<Facts> where =
          here ->
              node.map(there -> NodeSurvey.combine(host, here, there, nodeFile.orElseThrow()))
                  .orElse(here);
      ScriptImage image =
          imageName.map(given -> ScriptImage.open(call, given, script, assumed)).orElse(null);
      return judge(host, script, survey, image, where, ignored);
    } catch (IOException e) {
      throw new BadInputException(name + ": " + IoErrors.describe(e) + hint(host, name));
    }
  }

  private static String hint(Host host, String name) {
    if (name.endsWith(".py")) {
      return "; name the shell script that starts it, or run `rocvet check` alone";
    }
    return host.isDirectory(host.absolute(name)) ? "; for an environment, use --python" : "";
  }

  static ScriptCheck judge(
      Host host,
      Script script,
      ScriptSurvey survey,
      @Nullable ScriptImage image,
      UnaryOperator<Facts> where,
      IgnoredCauses ignored) {
    List<ScriptCheck> all = new ArrayList<>();
    List<Gap> skipped = new ArrayList<>();
    int before = survey.readings();
    for (Launch launch :
        Stream.concat(script.launches().stream(), script.oneLiners().stream()).toList()) {
      if (script.oneLiners().contains(launch)
          && all.stream()
              .anyMatch(each -> each.mayHaveTorch() && each.launch.rank() == Launch.Rank.MAIN)) {
        break;
      }
      LaunchJudge judge = new LaunchJudge(host, script, launch, ignored);
      if (image != null && image.launches().contains(launch)) {
        all.add(image.judge(judge, survey, where));
      } else if (survey.readings() - before < MOST_PYTHONS) {
        all.add(new ScriptCheck(script, launch, judge.judge(where.apply(survey.of(launch)))));
      } else if (skipped.isEmpty()) {
        String why = "rocvet reads only " + MOST_PYTHONS + " Pythons, so they were not checked";
        skipped.add(Gap.decisive(Doubts.LATER_COMMANDS, why, launch.place()));
      }
    }
    // A Python with no torch, beside one that may have it, is there for something else.
    boolean torch = all.stream().anyMatch(ScriptCheck::mayHaveTorch);
    return all.stream()
        .filter(each -> !torch || each.mayHaveTorch())
        .min(Comparator.comparingInt(ScriptCheck::standing))
        .orElseThrow()
        .withUnknown(skipped);
  }

  private boolean mayHaveTorch() {
    return !diagnosis.facts().python().torchAbsent();
  }

  private ScriptCheck withUnknown(List<Gap> more) {
    List<Gap> unknown = Stream.concat(diagnosis.unknown().stream(), more.stream()).toList();
    return new ScriptCheck(script, launch, diagnosis.with(diagnosis.findings(), unknown));
  }

  public Path file() {
    return script.file();
  }

  /** The errors and warnings. */
  public List<Finding> faults() {
    return diagnosis.findings().stream()
        .filter(finding -> finding.severity() != Severity.NOTE)
        .toList();
  }

  private int standing() {
    if (!faults().isEmpty()) {
      return diagnosis.verdict() == Verdict.BROKEN ? 0 : 1;
    }
    return diagnosis.verdict() == Verdict.UNKNOWN ? 2 : 3;
  }

  ScriptCheck with(List<Finding> findings) {
    return new ScriptCheck(script, launch, diagnosis.with(findings, diagnosis.unknown()));
  }
}
