package rocvet.commands.check.script;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import rocvet.cli.Invocation;
import rocvet.diagnosis.Catalog;
import rocvet.diagnosis.Diagnosis;
import rocvet.findings.Finding;
import rocvet.host.BackgroundTask;
import rocvet.host.Host;
import rocvet.survey.ScriptSurvey;
import rocvet.survey.script.Launch;
import rocvet.survey.script.Script;
import rocvet.survey.script.ScriptReader;

/** The scripts of the current folder, which are read while the machine is. */
public final class FolderScripts {
  private static final int MOST = 40;
  private static final Duration LIMIT = Duration.ofSeconds(5);

  private final Invocation call;
  private final BackgroundTask<List<Script>> reading;

  public FolderScripts(Invocation call) {
    this.call = call;
    reading = new BackgroundTask<>(() -> read(call.host()));
  }

  private static List<Script> read(Host host) {
    List<Path> files =
        host.children(
            host.workingDirectory(),
            name -> name.endsWith(".sh") || name.endsWith(".sbatch") || name.endsWith(".slurm"));
    List<Script> scripts = new ArrayList<>();
    for (Path file : files.subList(0, Math.min(files.size(), MOST))) {
      try {
        scripts.add(ScriptReader.read(host, file));
      } catch (IOException e) {
        // Nobody asked about it. `rocvet check SCRIPT` says why it cannot be read.
      }
    }
    return scripts;
  }

  /** Each with only the findings that this shell does not have too. */
  public List<ScriptCheck> judge(Diagnosis shell) {
    List<Script> scripts;
    try {
      scripts = reading.await(LIMIT);
    } catch (IOException e) {
      call.debug(e);
      return List.of();
    }
    List<ScriptCheck> checks = new ArrayList<>();
    ScriptSurvey survey = null;
    for (Script script : scripts) {
      survey =
          survey == null ? ScriptSurvey.beside(call.host(), shell.facts(), call::debug) : survey;
      if (bearsOnTorch(script, shell) && survey.readings() < ScriptCheck.MOST_PYTHONS) {
        ScriptCheck check =
            ScriptCheck.judge(
                call.host(), script, survey, UnaryOperator.identity(), call.ignored());
        checks.add(
            check.with(
                check.diagnosis().findings().stream()
                    .filter(finding -> isNews(finding, shell))
                    .toList()));
      }
    }
    return checks;
  }

  private static boolean bearsOnTorch(Script script, Diagnosis shell) {
    if (script.launches().getFirst().wantsNoGpu()) {
      return false;
    }
    return script.launches().getFirst().rank() == Launch.Rank.MAIN
        || (script.launches().getFirst().container() == null
            && shell.facts().variables().scripts().stream()
                .anyMatch(line -> line.file().equals(script.file())));
  }

  /** Many a script's Python is not there for torch. */
  private static boolean isNews(Finding finding, Diagnosis shell) {
    return !Catalog.TORCH_MISSING.is(finding)
        && shell.findings().stream()
            .noneMatch(
                known ->
                    known.id().equals(finding.id()) && known.summary().equals(finding.summary()));
  }
}
